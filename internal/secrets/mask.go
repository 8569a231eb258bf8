package secrets

import "strings"

const masked = "[masked]"

// Mask hides credentials in a message, a log record or a command that is sent elsewhere. Beyond
// the built-in rules it hides any value that is given as a password, however plain: --password x,
// NAME_TOKEN=x, an Authorization header. Variable references and substitutions stay readable.
func Mask(text string) string { return Scanner{}.Mask(text) }

// Mask is the package's [Mask] with the scanner's additions, such as the values from [FromEnv].
func (s Scanner) Mask(text string) string {
	s.eager = true
	s.Extra = append(s.Extra[:len(s.Extra):len(s.Extra)], optionPasswords, placedPasswords)
	return replace(text, s.Scan(text), func(f Finding, written string) string {
		if f.Rule == privateKeyRule || strings.Contains(written, "\n") {
			return maskKeyLines(written)
		}
		return masked
	})
}

// maskKeyLines keeps what stands between a key's lines: a reader must see a command that hides there.
func maskKeyLines(block string) string {
	const shortest = 12
	var lines []Finding
	for start := 0; start < len(block); start++ {
		end := classNamed("base64").runEnd(block, start, unbounded)
		if end-start >= shortest || end > start && block[end-1] == '=' {
			lines = append(lines, Finding{Start: start, End: end})
		}
		start = end
	}
	return replace(block, lines, func(Finding, string) string { return masked })
}
