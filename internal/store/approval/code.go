package approval

import (
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
)

// A code is a digit, a letter and four of either, so that no word or number looks like one.
// The alphabet leaves out what is easily misread.
const (
	digits     = "23456789"
	letters    = "ABCDEFGHJKMNPQRSTUVWXYZ"
	codeLength = 6

	// maxReply is room for dozens of codes. Longer prompts are not even split.
	maxReply = 2048
)

func alphabetAt(position int) string {
	switch position {
	case 0:
		return digits
	case 1:
		return letters
	}
	return digits + letters
}

// codeOf derives a code from a call's key, so that guards in parallel agree without talking.
func codeOf(key string) string {
	sum, _ := hex.DecodeString(key)
	var number uint64
	for _, b := range sum {
		number = number*257 + uint64(b)
	}
	code := make([]byte, codeLength)
	for i := range code {
		alphabet := alphabetAt(i)
		code[i] = alphabet[number%uint64(len(alphabet))]
		number /= uint64(len(alphabet))
	}
	return string(code)
}

// ParseCode returns the code that word spells, in either case.
func ParseCode(word string) (code string, ok bool) {
	if len(word) != codeLength {
		return "", false
	}
	code = strings.ToUpper(word)
	for i := range len(code) {
		if strings.IndexByte(alphabetAt(i), code[i]) < 0 {
			return "", false
		}
	}
	return code, len(code) == codeLength
}

// ParseReply returns the codes of a prompt that is nothing but approvals, such as
// "approve 2ABCDE 3FGHJK" or "approve 2ABCDE, approve 3FGHJK", and nil for any other.
func ParseReply(prompt string) []string {
	if len(prompt) > maxReply {
		return nil
	}
	var codes []string
	started, wantCode := false, false
	for word := range strings.FieldsFuncSeq(prompt, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		code, isCode := ParseCode(word)
		switch {
		case strings.EqualFold(word, "approve") && !wantCode:
			started, wantCode = true, true
		case !isCode || !started:
			return nil
		default:
			if wantCode = false; !slices.Contains(codes, code) {
				codes = append(codes, code)
			}
		}
	}
	if wantCode {
		return nil
	}
	return codes
}

// Mentioned returns the codes that stand anywhere in a short prompt.
func Mentioned(prompt string) []string {
	if len(prompt) > maxReply {
		return nil
	}
	var codes []string
	for word := range strings.FieldsFuncSeq(prompt, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if code, ok := ParseCode(word); ok {
			codes = append(codes, code)
		}
	}
	return codes
}
