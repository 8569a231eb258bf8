package child

import (
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// keptBytes is far more than is shown, so that a credential is masked whole before the cut.
	keptBytes = 64 << 10

	shownBytes     = 4000
	shownLines     = 60
	shownLineBytes = 500
)

// tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	if t.data = append(t.data, p...); len(t.data) > 2*keptBytes {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-keptBytes:])]
	}
	return len(p), nil
}

func (t *tail) String() string { return string(t.data) }

// Excerpt returns the last lines of a program's output as plain text, with credentials masked.
func Excerpt(output string) string {
	lines := strings.Split(secrets.Mask(strings.Trim(withoutEscapes(output), "\r\n")), "\n")
	first, size := len(lines), 0
	for first > 0 && len(lines)-first < shownLines && size < shownBytes {
		first--
		line := strings.TrimRight(lines[first], "\r")
		line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar's last state
		lines[first] = shorten(utils.Printable(strings.ReplaceAll(line, "\t", "    ")))
		size += len(lines[first]) + 1
	}
	if first > 0 {
		first--
		lines[first] = "..."
	}
	return strings.Join(lines[first:], "\n")
}

// shorten drops the middle of a long line, since either end may hold the error.
func shorten(line string) string {
	if len(line) <= shownLineBytes {
		return line
	}
	return utils.Truncate(line, shownLineBytes/2) + strings.ToValidUTF8(line[len(line)-shownLineBytes/2:], "")
}

// withoutEscapes drops the terminal's colour and cursor sequences.
func withoutEscapes(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text = strings.TrimLeft(after, "0123456789;:?")
		if text != "" && '@' <= text[0] && text[0] <= '~' {
			text = text[1:]
		}
	}
}
