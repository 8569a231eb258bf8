package checker

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// MaxFile is the size of the largest text file that is scanned.
	MaxFile = 512 << 20

	// sniffed is how far git, too, looks for the NUL that makes a file binary.
	sniffed = 8000
)

// ReadFile returns the text of a file, or "" for a binary one.
func ReadFile(path string) (string, error) {
	file, size, err := utils.OpenRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	head := make([]byte, min(size, sniffed))
	n, err := file.ReadAt(head, 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return "", err
	case IsBinary(string(head[:n])):
		return "", nil
	case size > MaxFile:
		return "", &os.PathError{Op: "scan", Path: path, Err: utils.ErrTooLarge}
	}
	var text strings.Builder
	text.Grow(int(size))
	_, err = io.CopyBuffer(&text, io.LimitReader(file, MaxFile), make([]byte, min(size+1, 64<<10)))
	if isUTF16(text.String()) {
		// The engine sees through NULs, so a damaged file can be scanned as it is.
		if decoded, err := utils.DecodeText([]byte(text.String())); err == nil {
			return decoded, nil
		}
	}
	return text.String(), err
}

// IsBinary judges a file by its first bytes. Unlike git it takes more than a stray NUL, which logs and dumps often have:
// a binary file is also rich in runs of NULs or in other control bytes, of which compressed data has one in ten.
// Single NULs between letters are UTF-16 without a byte order mark.
func IsBinary(head string) bool {
	head = head[:min(len(head), sniffed)]
	if !strings.Contains(head, "\x00") || isUTF16(head) {
		return false
	}
	padding, controls := 2*strings.Count(head, "\x00\x00"), 0
	for _, c := range []byte(head) {
		if 0 < c && c < ' ' && strings.IndexByte("\a\b\t\n\v\f\r\x1b", c) < 0 {
			controls++
		}
	}
	return controls > len(head)/50 || padding > 1+len(head)/8
}

func isUTF16(head string) bool {
	return strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff")
}
