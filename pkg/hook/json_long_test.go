package hook

import (
	"strings"
	"testing"
)

// longString is the size from which the JSON reader skips a string when it validates.
const longString = 64 << 10

func TestLongStrings(t *testing.T) {
	text := strings.Repeat("a \"[\\\n", longString)
	long := string(Quote(text))
	for input, valid := range map[string]bool{
		`{"a":` + long + `,"b":[` + long + `]}`: true,
		`{"a":` + long:                          false,
		`{"a":` + long[:len(long)-1]:            false,
		`{"a":` + long + long + `}`:             false,
		`{"a":` + long + `,"b":"\x"}`:           false,
	} {
		read, err := readAll(strings.NewReader(input))
		if read != input || err != nil {
			t.Fatalf("read %d of %d bytes: %v", len(read), len(input), err)
		}
		if object, err := ParseJSON(read); (err == nil) != valid || valid && object.Field("a").Text() != text {
			t.Errorf("the input that ends in %q gave %v", input[len(input)-12:], err)
		}
	}
}
