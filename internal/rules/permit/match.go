package permit

import "strings"

// match reports whether all of text matches pattern, in which * stops at a slash, ** crosses it and
// all else is plain. It is not utils.Glob, which backtracks: the text may be a command of any length.
func match(pattern, text string) bool {
	head, _, wild := strings.Cut(pattern, "*")
	if !wild || !strings.HasPrefix(text, head) {
		return pattern == text
	}
	pattern, text = pattern[len(head):], text[len(head):]
	if !strings.HasSuffix(text, pattern[strings.LastIndexByte(pattern, '*')+1:]) {
		return false
	}
	// reached[i] says that pattern[:i] matches the text read so far.
	reached := make([]bool, len(pattern)+1)
	reached[0] = true
	for i := 0; i < len(pattern) && pattern[i] == '*'; i++ {
		reached[i+1] = true
	}
	for at := range len(text) {
		before := reached[0]
		reached[0] = false
		for i := range len(pattern) {
			was := reached[i+1]
			if pattern[i] == '*' {
				crossesSlashes := i > 0 && pattern[i-1] == '*'
				reached[i+1] = reached[i] || was && (text[at] != '/' || crossesSlashes)
			} else {
				reached[i+1] = before && pattern[i] == text[at]
			}
			before = was
		}
	}
	return reached[len(pattern)]
}
