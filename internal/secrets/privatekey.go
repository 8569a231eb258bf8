package secrets

import (
	"iter"
	"strings"
)

const (
	// minKeyLine is the shortest run of base64 that counts as a line of a key.
	minKeyLine = 40
	// maxKeyHeaders is the room for Proc-Type, Version and Comment lines before the first line of a key.
	maxKeyHeaders = 400
	// maxKeyGap is the room between two lines for quotes, escapes, and the prefixes that grep, diff and loggers add.
	maxKeyGap = 160
)

// privateKey checks the BEGIN or END line whose "PRIVATE KEY" is at offset. The line alone is
// no secret: parsers and manuals are full of them.
func (s *search) privateKey(offset int) {
	text := s.text
	if offset < s.keysFrom || !strings.HasPrefix(text[offset:], keyKeyword) {
		return
	}
	label := class{upper | digit, " "}.runStart(text, offset, len(" BEGIN SSH2 ENCRYPTED "))
	labelEnd := class{upper, " "}.runEnd(text, offset, len("PRIVATE KEY BLOCK "))
	start, end := class{0, "-"}.runStart(text, label, 5), class{0, "-"}.runEnd(text, labelEnd, 5)
	if start == label || end == labelEnd {
		return
	}
	if strings.Contains(text[label:offset], "BEGIN") {
		s.keyLinesAfter(privateKeyRule, start, end)
		return
	}
	// The output of tail, or of a read from an offset.
	if first := keyLinesStart(text, s.keysFrom, start); first < start {
		s.add(privateKeyRule, Certain, first, end)
	}
	s.keysFrom = end
}

func (s *search) puttyKey(offset int) {
	if offset >= s.keysFrom {
		s.keyLinesAfter(puttyKeyRule, offset, offset+len(puttyKeyword))
	}
}

func (s *search) keyLinesAfter(rule string, start, headerEnd int) {
	first, _ := nextKeyLine(s.text, headerEnd, maxKeyHeaders)
	if first < 0 {
		return
	}
	end := keyLinesEnd(s.text, first)
	s.add(rule, Certain, start, end)
	s.keysFrom, s.tokensFrom = end, end
}

// nextKeyLine returns the first run of random base64 that starts within gap bytes and before a line of dashes, or -1.
func nextKeyLine(text string, from, gap int) (start, end int) {
	chars := classNamed("base64")
	for start = from; start < len(text) && start-from <= gap && !strings.HasPrefix(text[start:], "----"); start = max(end, start+1) {
		if end = chars.runEnd(text, start, unbounded); end-start >= minKeyLine && isKeyLine(text[start:end]) {
			return start, end
		}
	}
	return -1, -1
}

// isKeyLine allows for the runs of zeros in a key's structure, and refuses paths, hex and filler.
func isKeyLine(line string) bool {
	t := textureOf(line)
	isVaried := t.distinct >= 12 && t.kinds&upper != 0 && t.kinds&lower != 0
	readsAsWords := t.wordlike*100 > t.pairs*70
	return isVaried && !readsAsWords && !isPlaceholder(line)
}

// keyLinesEnd returns the end of the key whose first line starts at from, with its END line if it has one.
func keyLinesEnd(text string, from int) int {
	chars := classNamed("base64")
	end := chars.runEnd(text, from, unbounded)
	for {
		_, next := nextKeyLine(text, end, maxKeyGap)
		if next < 0 {
			break
		}
		end = next
	}
	// The last line is short, and PGP adds a checksum.
	rest := text[end:min(len(text), end+3*maxKeyGap)]
	if footer := strings.Index(rest, "---END "); footer >= 0 && strings.Count(rest[:footer], "\n") <= 4 {
		return class{0, "-"}.runEnd(text, class{upper | digit, " "}.runEnd(text, end+footer+len("---"), maxName), 5)
	}
	if last := (class{0, "\r\n"}).runEnd(text, end, 2); last > end {
		if lastEnd := chars.runEnd(text, last, minKeyLine); lastEnd > last && (lastEnd-last)%4 == 0 && text[lastEnd-1] == '=' {
			return lastEnd
		}
	}
	return end
}

// keyLinesStart returns the start of the key lines that end just before to, or to if there are none.
func keyLinesStart(text string, floor, to int) int {
	chars, first := classNamed("base64"), to
	for end, lines := to, 0; end > floor && first-end <= maxKeyGap && lines <= 2; {
		start := chars.runStart(text, end, end-floor)
		if end-start >= minKeyLine && isKeyLine(text[start:end]) {
			first, lines = start, 0
		} else if start == end && text[end-1] == '\n' {
			lines++
		}
		end = min(start, end-1)
	}
	return first
}

// minKnownKeyLine is the shortest run of base64 that is recognised as a line of a known key.
const minKnownKeyLine = 16

// keyLines yields the runs of base64 in text that could be lines of a key.
func keyLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		chars := classNamed("base64")
		for start, end := 0, 0; start < len(text); start = end + 1 {
			// Most text has no long run, and nextRun passes over it quickly. It does not count padding.
			candidate, _ := nextRun(text, start, minKnownKeyLine-len("=="))
			if candidate < 0 {
				return
			}
			start = chars.runStart(text, candidate, candidate-start)
			if strings.HasPrefix(text[start:], "n") && strings.HasSuffix(text[:start], `\`) {
				start++ // an escaped line break, as in a service account's JSON
			}
			end = chars.runEnd(text, start, unbounded)
			if end-start >= minKnownKeyLine && isKeyLine(text[start:end]) && !yield(text[start:end]) {
				return
			}
		}
	}
}

// MayHoldKeyLine reports whether text could hold a value from [KeyLinesIn].
func MayHoldKeyLine(text string) bool {
	for range keyLines(text) {
		return true
	}
	return false
}

// KeyLinesIn returns each line of the private keys in a file's text. Apart from
// their first and last lines, nothing else tells them from any other base64.
func KeyLinesIn(text string) (known []Known) {
	if !strings.Contains(text, keyKeyword) && !strings.Contains(text, puttyKeyword) {
		return nil
	}
	for _, f := range (Scanner{}).Scan(text) {
		if f.Rule == privateKeyRule || f.Rule == puttyKeyRule {
			for line := range keyLines(text[f.Start:f.End]) {
				known = append(known, Known{Rule: f.Rule, Level: Certain, Value: strings.Clone(line)})
			}
		}
	}
	return known
}

// FullKeyLines returns the runs of base64 in text that are as wide as a line of a PEM or OpenSSH key.
// It is for text whose source could not be searched for keys, and takes a certificate's lines too.
func FullKeyLines(text string) (known []Known) {
	const pemWidth, openSSHWidth = 64, 70
	for line := range keyLines(text) {
		if len(line) == pemWidth || len(line) == openSSHWidth {
			known = append(known, Known{Rule: privateKeyRule, Level: Certain, Value: line})
		}
	}
	return known
}
