package personal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

const maxTermsSize = 1 << 20

// Terms returns a finder for the words and phrases in a file, one a line. They match in any case,
// as whole words or as parts of a name such as acme_client and AcmeClient.
func Terms(path string) (func(text string) []secrets.Finding, error) {
	list, err := utils.ReadText(path, maxTermsSize)
	if err != nil {
		return nil, err
	}
	var terms []string
	for line := range strings.Lines(list) {
		if term := strings.Join(strings.Fields(line), " "); term != "" && term[0] != '#' {
			terms = append(terms, fold(term))
		}
	}
	if len(terms) == 0 {
		return nil, fmt.Errorf("%s has no terms; write one a line", path)
	}
	return func(text string) (found []secrets.Finding) {
		folded := fold(text)
		for _, term := range terms {
			for _, f := range (secrets.Known{Rule: TermRule, Value: term}).AppendAll(nil, folded) {
				if isBoundary(text, f.Start) && isBoundary(text, f.End) {
					found = append(found, f)
				}
			}
		}
		return found
	}, nil
}

// fold lowers the case without moving any byte.
func fold(text string) string {
	folded := []byte(text)
	for at, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(folded[at:], lower)
		}
	}
	return string(folded)
}

// isBoundary is also true between letters that have no case, since those scripts put no space between words.
func isBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	isHump := unicode.IsLower(before) && unicode.IsUpper(after)
	return !hasCase(before) || !hasCase(after) || isHump
}

func hasCase(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) }
