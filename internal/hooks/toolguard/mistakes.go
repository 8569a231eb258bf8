package toolguard

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/lang/typo"
	"github.com/hookrail/hookrail/pkg/hook"
)

// checkForMistakes refuses a rule that is valid, but could never match what its author meant.
func checkForMistakes(text string) error {
	if err := typo.Check(text); err != nil {
		return err
	}
	for _, part := range typo.BareWords(text) {
		_, value, _ := strings.Cut(part, "=")
		first, _ := utf8.DecodeRuneInString(value)
		switch {
		case strings.ContainsAny(part[:1], "`#"):
			return fmt.Errorf("%q is markup or a comment; remove it", part)
		case strings.ContainsRune("“”‘’", first) || strings.TrimLeft(part, "“”‘’") != part:
			return errors.New(`the rule has typographic quotes; use ' or "`)
		case typo.IsDash(first):
			return fmt.Errorf("%q has a typographic dash; write - or --, or quote the value if the dash is meant", part)
		case first == '=':
			return fmt.Errorf("%q compares with a value that starts with =; write one =, or quote the value", part)
		}
	}
	return nil
}

// fieldNamed returns an object's field, also for a rule that writes Branch where the tool has branch.
func fieldNamed(object hook.JSON, name string) hook.JSON {
	return cmp.Or(object.Field(name), object.Field(strings.ToLower(name)))
}
