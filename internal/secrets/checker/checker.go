package checker

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/rulefile"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Source is a text to check, and where it comes from.
type Source struct {
	Text   string
	Path   string // absolute, or "" if it is no file's
	Commit string

	// A hunk of a diff starts after Skipped lines of its file, and has lines that are only context.
	Skipped   int
	Unchanged []int
}

// Hit is a finding in a source.
type Hit struct {
	secrets.Finding
	Line   int
	Marked bool // a comment on its line says that it is no secret
}

// Checker finds secrets for one project. It is safe for concurrent use.
type Checker struct {
	options   *Options
	allowed   *place.Matcher
	env       utils.Env
	root      string
	own       func() []secrets.Known  // the project's values, read on first use
	ignored   func() rulefile.Ignored // its .gitleaksignore, likewise
	consulted []secrets.Known
	more      func(text string) []secrets.Known
}

// For returns a checker that knows the secrets in env, and in the .env files from dir up to root.
func (o *Options) For(env utils.Env, root, dir string) Checker {
	return Checker{
		options: o, allowed: o.paths.In(place.At(env, root)), env: env, root: root,
		own:     sync.OnceValue(func() []secrets.Known { return secrets.Around(env, root, dir) }),
		ignored: sync.OnceValue(func() rulefile.Ignored { return rulefile.ReadIgnored(root) }),
	}
}

// Consult runs the other scanner, if there is one, once over all the sources. The checker
// that it returns knows what that found; after an error it still has its own rules.
func (c Checker) Consult(ctx context.Context, sources ...Source) (Checker, error) {
	if c.options.Scanner == "" {
		return c, nil
	}
	var all strings.Builder
	for _, source := range sources {
		all.WriteString(source.Text)
		all.WriteString("\n\n")
	}
	known, err := c.options.Scanner.Scan(ctx, c.env, all.String())
	c.consulted = known
	return c, err
}

// Knowing returns a checker that also asks more for the values that a text may hold.
// It is safe for concurrent use only if more is.
func (c Checker) Knowing(more func(text string) []secrets.Known) Checker {
	c.more = more
	return c
}

// Consults reports whether [Checker.Consult] does anything.
func (c Checker) Consults() bool { return c.options.Scanner != "" }

// Find returns the secrets in a source that no flag excuses.
func (c Checker) Find(source Source) (hits []Hit) {
	if c.skips(source.Path) {
		return nil
	}
	text := source.Text
	if f, ok := c.options.rules.FindPath(c.place(source)); ok && !c.options.IsOff(f.Rule) {
		hits = append(hits, Hit{Finding: f, Line: source.Skipped + 1})
	}
	line, counted, marked, markedLine := source.Skipped+1, 0, false, 0
	for _, f := range c.scanner(source).Scan(text) {
		line, counted = line+strings.Count(text[counted:f.Start], "\n"), f.Start
		if markedLine != line {
			marked, markedLine = isMarked(text, f), line
		}
		if source.changes(line, line+strings.Count(text[f.Start:f.End], "\n")) {
			hits = append(hits, Hit{Finding: f, Line: line, Marked: marked})
		}
	}
	return hits
}

// Unmarked is [Checker.Find] for a text whose markers count, as do the lines in .gitleaksignore.
func (c Checker) Unmarked(source Source) []Hit {
	return slices.DeleteFunc(c.Find(source), func(hit Hit) bool {
		line := hit.Line
		if hit.End == 0 {
			line = 0 // a rule for paths alone
		}
		return hit.Marked || c.options.readsIgnoreFile() && c.ignored().Has(c.place(source), line, hit.Finding)
	})
}

// Redact replaces the secrets in a source, marked or not.
func (c Checker) Redact(source Source) (redacted, rule string) {
	if c.skips(source.Path) {
		return source.Text, ""
	}
	return c.scanner(source).Redact(source.Text)
}

func (s Source) changes(first, last int) bool {
	for line := first; line <= last; line++ {
		if _, unchanged := slices.BinarySearch(s.Unchanged, line); !unchanged {
			return true
		}
	}
	return false
}

func (c Checker) scanner(source Source) secrets.Scanner {
	o, place := c.options, c.place(source)
	scanner := secrets.Scanner{Known: c.consulted, Extra: o.Extra}
	if secrets.MayHoldKnown(source.Text) {
		scanner.Known = slices.Concat(c.own(), c.consulted)
		if c.more != nil {
			scanner.Known = append(scanner.Known, c.more(source.Text)...)
		}
	}
	if !o.rules.Empty() {
		scanner.Extra = append(slices.Clip(o.Extra), func(text string) []secrets.Finding { return o.rules.Find(place, text) })
	}
	scanner.Keep = func(text string, f secrets.Finding) bool {
		isValue := func(glob utils.Glob) bool { return glob.String() == f.Value || glob.Match(f.Value) }
		isNoise := isLockfile(source.Path) && secrets.LevelOf(f.Rule) == secrets.Likely
		return !o.IsOff(f.Rule) && !isNoise && !slices.ContainsFunc(o.values, isValue) && !o.rules.Allows(place, text, f)
	}
	return scanner
}

func (c Checker) place(source Source) rulefile.Place {
	return rulefile.Place{Path: c.Relative(source.Path), Commit: source.Commit}
}

// Relative spells a path from the project's root, if it lies there.
func (c Checker) Relative(path string) string { return utils.Relative(path, c.root) }

// skips reports whether -allow-path names the file or a folder above it.
func (c Checker) skips(path string) bool { return c.allowed.Covers(path, false) }

func isLockfile(path string) bool {
	return strings.HasSuffix(path, ".lock") || strings.HasSuffix(path, ".lockfile") || utils.HasField(
		"package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum go.work.sum .terraform.lock.hcl", filepath.Base(path))
}

const nextLineMarker = "pragma: allowlist nextline secret"

// CountMarkers counts the comments in text that say that a line holds no secret.
func CountMarkers(text string) int {
	return strings.Count(text, "gitleaks:allow") + strings.Count(text, "pragma: allowlist secret") + strings.Count(text, nextLineMarker)
}

// isMarked looks at the finding's first and last line, and at the line before for a marker that says so.
func isMarked(text string, f secrets.Finding) bool {
	for _, offset := range [...]int{f.Start, f.End} {
		start, end := secrets.LineAt(text, offset)
		if line := text[start:end]; CountMarkers(line) > strings.Count(line, nextLineMarker) {
			return true
		}
	}
	start, _ := secrets.LineAt(text, f.Start)
	before, _ := secrets.LineAt(text, max(start-1, 0))
	return strings.Contains(text[before:start], nextLineMarker)
}
