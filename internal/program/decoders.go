package program

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// decode sets the output to a function of the input, when the input is known and the function
// accepts it. Otherwise the output stays a hole.
func (e *Effects) decode(files []word.Word, decode func(input string) (output string, ok bool)) {
	input := e.Input(files)
	// A wildcard stands for file names, which are not known here.
	if !word.IsPlain(input.Raw()) || !e.Spend(8*len(input.Text)) {
		return
	}
	text, ok := decode(input.Text)
	if !ok {
		return
	}
	output := word.Plain(text)
	e.Decodes, e.Sure = true, true
	e.Print(output)
	for i := range e.Files {
		if e.Files[i].Role == Write {
			e.Files[i].Content = &output
			e.Print(word.Word{})
		}
	}
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func fromBase64(text string) (string, bool) {
	text = strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(withoutSpace(text), "="))
	data, err := base64.RawStdEncoding.DecodeString(text)
	return string(data), err == nil
}

func toBase64(text string) (string, bool) {
	return base64.StdEncoding.EncodeToString([]byte(text)) + "\n", true
}

func fromHex(text string) (string, bool) {
	data, err := hex.DecodeString(withoutSpace(text))
	return string(data), err == nil
}

func refineBase64(e *Effects) {
	files := append(e.Values("--input"), e.Operands...)
	in32 := e.Name == "base32" || e.Has("--base32")
	in64 := e.Name == "base64" || e.Has("--base64 --base64url")
	switch decodes := e.Has("-d"); {
	case in64 && decodes:
		e.decode(files, fromBase64)
	case in64:
		e.decode(files, toBase64)
	case in32 && decodes:
		e.decode(files, func(text string) (string, bool) {
			data, err := base32.StdEncoding.DecodeString(withoutSpace(text))
			return string(data), err == nil
		})
	case e.Has("--base16") && decodes:
		e.decode(files, fromHex)
	}
}

func refineOpenSSL(e *Effects) {
	encrypts := !OnlyOf(e.Options, "-d -e -a -A -in -out")
	switch {
	case encrypts || e.Sub() == "enc" && !e.Has("-a"):
	case e.Has("-d"):
		e.decode(e.Values("-in"), fromBase64)
	default:
		e.decode(e.Values("-in"), toBase64)
	}
}

func refineXxd(e *Effects) {
	files := e.Operands[:min(1, len(e.Operands))]
	switch {
	case !e.Has("-p") || e.Has("-s -l"):
	case e.Has("-r"):
		e.decode(files, fromHex)
	default:
		e.decode(files, func(text string) (string, bool) { return hex.EncodeToString([]byte(text)) + "\n", true })
	}
}

func refineRev(e *Effects) {
	e.decode(e.Operands, func(text string) (string, bool) {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			runes := []rune(line)
			slices.Reverse(runes)
			lines[i] = string(runes)
		}
		return strings.Join(lines, "\n"), true
	})
}

func refineTr(e *Effects) {
	from, fromKnown := characterSet(e.Operand(0))
	to, toKnown := characterSet(e.Operand(1))
	deletes := e.Has("-d")
	lacksSecondSet := !deletes && len(to) == 0
	if !fromKnown || !toKnown || lacksSecondSet || e.Has("-c -s -t") {
		return
	}
	mapped := make(map[rune]rune, len(from))
	for i, r := range from {
		if mapped[r] = -1; !deletes {
			mapped[r] = to[min(i, len(to)-1)]
		}
	}
	e.decode(nil, func(text string) (string, bool) {
		return strings.Map(func(r rune) rune {
			if other, ok := mapped[r]; ok {
				return other
			}
			return r
		}, text), true
	})
}

// characterSet spells out one of tr's sets, if it is plain ASCII.
func characterSet(set word.Word) (runes []rune, ok bool) {
	const maxSet = 1024
	text := word.Unescape(set.Text, word.PrintfFormat)
	if len(text) > maxSet || strings.Contains(text, "*") || strings.Contains(text, "[=") || strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return nil, false
	}
	for text != "" {
		class, afterClass, isClass := strings.Cut(strings.TrimPrefix(text, "[:"), ":]")
		switch {
		case isClass && strings.HasPrefix(text, "[:"):
			for r := range rune(128) {
				if word.InClass(class, r) {
					runes = append(runes, r)
				}
			}
			text = afterClass
		case len(text) > 2 && text[1] == '-':
			for r := rune(text[0]); r <= rune(text[2]); r++ {
				runes = append(runes, r)
			}
			text = text[3:]
		default:
			runes, text = append(runes, rune(text[0])), text[1:]
		}
	}
	return runes, true
}
