package fileformat

import (
	"cmp"
	"errors"
	"flag"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// selection is what -ext, -glob and -exclude say.
type selection struct {
	extensions      []string
	globs, excluded []pattern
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
	flags.Func("glob", "also select files that match `PATTERN`; repeatable", addPattern(&s.globs))
	flags.Func("exclude", "leave alone files that match `PATTERN`; repeatable", addPattern(&s.excluded))
}

func (s *selection) selects(path, project string) bool {
	hasExtension := func(extension string) bool { return strings.HasSuffix(strings.ToLower(path), extension) }
	return len(s.extensions)+len(s.globs) == 0 || slices.ContainsFunc(s.extensions, hasExtension) || matchesAny(s.globs, path, project)
}

func (s *selection) excludes(path, project string) bool {
	return matchesAny(s.excluded, path, project) || len(s.excluded) > 0 && matchesAny(s.excluded, utils.Resolve(path), utils.Resolve(project))
}

func (s *selection) String() string {
	words := slices.Clone(s.extensions)
	for _, glob := range s.globs {
		words = append(words, glob.text)
	}
	for i, glob := range s.excluded {
		if i == 0 {
			words = []string{cmp.Or(strings.Join(words, " "), "every file"), "except"}
		}
		words = append(words, glob.text)
	}
	return cmp.Or(strings.Join(words, " "), "every file")
}

// pattern matches a file or any folder above it. Without a slash it matches a name at any depth.
type pattern struct {
	text     string
	glob     utils.Glob
	anchored bool
}

func addPattern(list *[]pattern) func(string) error {
	return func(text string) error {
		source := strings.TrimSuffix(text, "/")
		anchored := strings.Contains(source, "/")
		if source = strings.TrimPrefix(strings.TrimPrefix(source, "./"), "/"); strings.TrimSpace(source) == "" {
			return errors.New("the pattern is empty")
		}
		glob, err := utils.PathGlob(source)
		if err == nil {
			*list = append(*list, pattern{text, glob, anchored})
		}
		return err
	}
}

func matchesAny(patterns []pattern, path, project string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool {
		return p.matches(utils.Relative(path, project)) || strings.HasPrefix(p.text, "/") && p.matches(path)
	})
}

func (p pattern) matches(path string) bool {
	for path = strings.TrimPrefix(path, "/"); path != "."; path = filepath.Dir(path) {
		if p.anchored && p.glob.Match(path) || !p.anchored && p.glob.Match(filepath.Base(path)) {
			return true
		}
	}
	return false
}
