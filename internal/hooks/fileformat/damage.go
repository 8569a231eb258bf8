package fileformat

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/pkg/utils"
)

// checkSymbols is for biome, whose version 1 prints ✔ as √, and the like, as it would for a simple terminal.
func checkSymbols(before, after []byte) error {
	if !maps.Equal(countSymbols(before), countSymbols(after)) {
		return errors.New("this version would replace some of the file's symbols; a later one keeps them")
	}
	return nil
}

// countSymbols counts each character outside ASCII, except the spaces and the byte order mark that a formatter may drop.
func countSymbols(text []byte) map[rune]int {
	counts := map[rune]int{}
	for _, r := range string(text) {
		if r > unicode.MaxASCII && !unicode.IsSpace(r) && r != '\ufeff' {
			counts[r]++
		}
	}
	return counts
}

// checkArrayKeys is for shfmt, which takes every subscript for arithmetic. It turns ports[web-1] into
// ports[web - 1], which in an associative array is another key.
func checkArrayKeys(before, after []byte) error {
	arrays := associativeArrays(string(before))
	if len(arrays) == 0 {
		return nil
	}
	for rest := string(before); strings.Contains(rest, "["); {
		var lead string
		lead, rest, _ = strings.Cut(rest, "[")
		key, next, _ := strings.Cut(rest, "]")
		array := lead[len(strings.TrimRightFunc(lead, isNameCharacter)):]
		isElement := array == "" && strings.HasPrefix(next, "=") // as in ports=([web-1]=80)
		if !isElement && !slices.Contains(arrays, array) || strings.ContainsAny(key, "\"'\n") {
			continue
		}
		if subscript := array + "[" + key + "]"; !bytes.Contains(after, []byte(subscript)) {
			return fmt.Errorf("it would change the key in %s; put the key in quotes", subscript)
		}
	}
	return nil
}

// associativeArrays returns the names on the lines that declare with -A.
func associativeArrays(script string) (names []string) {
	declares := func(word string) bool { return utils.HasField("declare typeset local readonly", word) }
	hasOptionA := func(word string) bool { return strings.HasPrefix(word, "-") && strings.Contains(word, "A") }
	for line := range strings.Lines(script) {
		if words := strings.Fields(line); slices.ContainsFunc(words, declares) && slices.ContainsFunc(words, hasOptionA) {
			names = append(names, strings.FieldsFunc(line, func(r rune) bool { return !isNameCharacter(r) })...)
		}
	}
	return names
}

func isNameCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
