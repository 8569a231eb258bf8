package utils

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookrail/hookrail/internal/sys"
)

// Errors of [ReadFile].
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("file is too large")
)

// OpenRegular opens a regular file for reading. It never blocks on a FIFO or a device.
func OpenRegular(path string) (file *os.File, size int64, err error) {
	// Opening a device can itself have effects, so look first; look again in case of a swap.
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		if file, err = sys.OpenNonblocking(path); err != nil {
			return nil, 0, err
		}
		if info, err = file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
		_ = file.Close()
	}
	if err == nil {
		err = fmt.Errorf("%s: %w", path, ErrNotRegular)
	}
	return nil, 0, err
}

// ReadFile reads a regular file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, size, err := OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var data []byte
	if size <= limit {
		// The size can be out of date, so read past the limit rather than cut the file short.
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
		size = int64(len(data))
	}
	if size > limit {
		return nil, fmt.Errorf("%s: %w (the limit is %d bytes)", path, ErrTooLarge, limit)
	}
	return data, err
}

// MayHold reports whether a file's text passes a test. One that is unreadable or over 1 MB may.
func MayHold(path string, test func(text string) bool) bool {
	data, err := ReadFile(path, 1<<20)
	return err != nil || test(string(data))
}

// ReadText reads a file that a person may have saved. See [DecodeText].
func ReadText(path string, limit int64) (string, error) {
	data, err := ReadFile(path, limit)
	if err != nil {
		return "", err
	}
	text, err := DecodeText(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// DecodeText returns UTF-8 with \n line ends from UTF-8, or from UTF-16 with a byte order mark.
func DecodeText(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := string(data)
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", errors.New("the text is not UTF-8; save it as UTF-8")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// Truncate cuts text to at most limit bytes, between characters, and ends a cut text with "...".
func Truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(limit-len("..."), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}

// Printable escapes line breaks and control characters, so that text stays text on one line.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Plural returns "1 call" or "2 calls".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// ShellQuote quotes word for a POSIX shell, if it needs it.
func ShellQuote(word string) string {
	special := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:,=@%+", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// HasField reports whether name is one of the space-separated words in list.
// Static tables keep their sets as such strings, which cost nothing at start-up.
func HasField(list, name string) bool {
	if name == "" || len(name) > len(list) {
		return false
	}
	for from := 0; ; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(name, " ")
		}
		from = end
	}
}

// AnyInFields reports whether one of words is in a list that spaces separate, as for [HasField].
func AnyInFields(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return HasField(list, word) })
}
