package fileformat

import (
	"cmp"
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// selection is what -ext, -glob and -exclude say.
type selection struct {
	extensions      []string
	globs, excluded place.Patterns
}

func (s *selection) define(flags *flag.FlagSet) {
	flags.Func("ext", "select files that end in `EXT`; repeatable, or comma-separated", func(list string) error {
		for item := range strings.SplitSeq(strings.ToLower(list), ",") {
			if item = strings.TrimLeft(strings.TrimSpace(item), "*."); item == "" || utils.HasGlob(item) || strings.ContainsAny(item, "/ ") {
				return errors.New("write extensions as .go or .js,.ts, and patterns with -glob")
			}
			s.extensions = append(s.extensions, "."+item)
		}
		return nil
	})
	flags.Func("glob", "also select files that match `PATTERN`; repeatable", s.globs.Set)
	flags.Func("exclude", "leave alone files that match `PATTERN`; repeatable", s.excluded.Set)
}

func (s *selection) selects(path string, places *place.Map) bool {
	hasExtension := func(extension string) bool { return strings.HasSuffix(strings.ToLower(path), extension) }
	selectsAll := len(s.extensions) == 0 && s.globs.Empty()
	return selectsAll || slices.ContainsFunc(s.extensions, hasExtension) || s.globs.In(places).Covers(path, false)
}

func (s *selection) excludes(path string, places *place.Map) bool {
	excluded := s.excluded.In(places)
	return !s.excluded.Empty() && slices.ContainsFunc(places.Spellings(path), func(path string) bool { return excluded.Covers(path, false) })
}

func (s *selection) String() string {
	selected := cmp.Or(strings.TrimSpace(strings.Join(s.extensions, " ")+" "+s.globs.String()), "every file")
	if s.excluded.Empty() {
		return selected
	}
	return selected + " except " + s.excluded.String()
}
