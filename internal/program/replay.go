package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Replay is a text filter that can be worked out without running it.
type Replay struct {
	// Apply returns what the filter makes of its input. label is the file's name if a search prints it, or else "".
	Apply func(text, label string) string
	// PerLine is set if what becomes of a line does not depend on the other lines.
	PerLine bool
	// PerFile is set if each of several files is filtered on its own.
	PerFile bool
}

// MaxReplayed is the size of the largest text that is worth replaying, and of what a replay may make of it.
const MaxReplayed = 256 << 10

// ReplayOf returns the filter that a call is, or nil if it is none or uses something that is not followed.
func ReplayOf(inv *Invocation) *Replay {
	if inv.Name == "sed" || inv.Name == "perl" {
		return replayEditor(inv)
	}
	if slices.ContainsFunc(inv.Options, func(o Option) bool { return !o.Value.Known() }) {
		return nil
	}
	switch inv.Name {
	case "grep", "rg":
		return replaySearch(inv)
	case "awk":
		return replayAwk(inv)
	case "head", "tail":
		return replayEnds(inv)
	case "cut":
		return replayCut(inv)
	case "cat":
		if OnlyOf(inv.Options, "-n") {
			return &Replay{Apply: numberLines}
		}
	}
	return nil
}

// filterKnownInput works out what a filter prints of known standard input, such as a list of files.
func (e *Effects) filterKnownInput() {
	input, connected := e.Stdin()
	if !connected || !word.IsPlain(input.Raw()) || len(input.Text) > MaxReplayed || len(e.Files) > 0 {
		return
	}
	if replay := ReplayOf(e.Invocation); replay != nil && e.Spend(8*len(input.Text)) {
		e.Print(word.Plain(replay.Apply(input.Text, "")))
		e.Sure = e.Output.Text != "" // grep fails only when it finds nothing
	}
}

// linesOf splits text into lines without their ends.
func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func numberLines(text, _ string) string {
	var out strings.Builder
	for i, line := range linesOf(text) {
		number := strconv.Itoa(i + 1)
		out.WriteString(strings.Repeat(" ", max(6-len(number), 0)) + number + "\t" + line + "\n")
	}
	return out.String()
}

func replayEnds(inv *Invocation) *Replay {
	given, ok := inv.Value("-n -NUM")
	count, err := strconv.Atoi(given.Text)
	if !ok {
		count, err = 10, nil
	}
	if err != nil || count < 0 || inv.Has("-c -z -v -r") {
		return nil
	}
	return &Replay{PerFile: true, Apply: func(text, _ string) string {
		lines := slices.Collect(strings.Lines(text))
		switch {
		case inv.Name == "head":
			lines = lines[:min(count, len(lines))]
		case strings.HasPrefix(given.Text, "+"):
			lines = lines[min(max(count-1, 0), len(lines)):]
		default:
			lines = lines[max(len(lines)-count, 0):]
		}
		return strings.Join(lines, "")
	}}
}

// replayCut works out one field or one range of them.
func replayCut(inv *Invocation) *Replay {
	list, _ := inv.Value("-f -c -b")
	from, to, isRange := strings.Cut(list.Text, "-")
	first, err := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	delimiter, given := inv.Value("-d")
	isOneRange := err == nil && first >= 1 && (to == "" || lastErr == nil)
	switch {
	case !isOneRange || inv.Has("-s -w -z --complement --output-delimiter"):
		return nil
	case !isRange:
		last = first
	case to == "":
		last = 1 << 30
	}
	if !given && inv.Has("-f") {
		delimiter = word.Plain("\t")
	}
	return &Replay{PerLine: true, PerFile: true, Apply: func(text, _ string) string {
		var out strings.Builder
		for _, line := range linesOf(text) {
			fields := strings.Split(line, delimiter.Text)
			if len(fields) > 1 || delimiter.Text == "" {
				fields = fields[min(first-1, len(fields)):min(max(last, first-1), len(fields))]
			}
			out.WriteString(strings.Join(fields, delimiter.Text) + "\n")
		}
		return out.String()
	}}
}

// Options that change nothing about which lines a search prints, or that replaySearch follows.
const (
	replayedSearchOptions = "--ignore-case --invert-match --word-regexp --line-regexp --only-matching --max-count --after-context --before-context " +
		"--context --quiet --regexp --fixed-strings --line-number --with-filename --no-filename --no-messages --color --text --line-buffered "
	replayedGrepOptions = replayedSearchOptions + "-E -G -P -NUM -r -R -I --include --exclude --exclude-dir --binary-files"
	replayedRgOptions   = replayedSearchOptions + "-P -S -s -N -g --iglob -t -T -u -L --hidden --no-ignore --no-ignore-vcs --no-heading --max-depth"
)

func replaySearch(inv *Invocation) *Replay {
	search, followed := searchOf(inv), replayedGrepOptions
	if inv.Name == "rg" {
		followed = replayedRgOptions
	}
	if !OnlyOf(inv.Options, followed) || slices.ContainsFunc(search.Patterns, word.Word.IsGlob) {
		return nil
	}
	counts := true
	count := func(options string) (most int) {
		for _, value := range inv.Values(options) {
			n, err := strconv.Atoi(value.Text)
			most, counts = max(most, n), counts && err == nil && n >= 0
		}
		return most
	}
	layout := searchLayout{limit: count("-m"), onlyMatches: inv.Has("-o"), numbers: inv.Has("-n"), noLabel: inv.Has("--no-filename")}
	search.Before, search.After = count("-B -C -NUM"), count("-A -C -NUM")
	printsOtherParts := search.Inverted || search.WholeWords || search.Before+search.After > 0
	// Smart case depends on the pattern, and folding it would drop too many lines here.
	dependsOnCase := search.Inverted && inv.Has("--smart-case")
	if !counts || dependsOnCase || layout.onlyMatches && printsOtherParts {
		return nil
	}
	return search.replay(layout)
}

// searchLayout is how a search prints what it finds.
type searchLayout struct {
	limit                         int // of matching lines, or 0
	onlyMatches, numbers, noLabel bool
}

// Replay returns the search as a filter that prints whole lines, or nil if its patterns are not understood.
func (s *Search) Replay() *Replay { return s.replay(searchLayout{}) }

func (s *Search) replay(layout searchLayout) *Replay {
	pattern := s.compile()
	if pattern == nil {
		return nil
	}
	if !s.IsPerl {
		pattern.Longest()
	}
	apply := func(text, label string) string {
		lines := linesOf(text)
		marks := s.mark(lines, pattern.MatchString, layout.limit)
		var out strings.Builder
		for i, line := range lines {
			if marks[i] == "" {
				continue
			}
			if s.Before+s.After > 0 && out.Len() > 0 && marks[i-1] == "" {
				out.WriteString("--\n")
			}
			prefix, parts := "", []string{line}
			if label != "" && !layout.noLabel {
				prefix = label + marks[i]
			}
			if layout.numbers {
				prefix += strconv.Itoa(i+1) + marks[i]
			}
			if layout.onlyMatches {
				parts = slices.DeleteFunc(pattern.FindAllString(line, -1), func(part string) bool { return part == "" })
			}
			for _, part := range parts {
				out.WriteString(prefix + part + "\n")
			}
		}
		return out.String()
	}
	return &Replay{Apply: apply, PerFile: true, PerLine: s.Before+s.After+layout.limit == 0}
}

// mark returns grep's sign for each line: ":" if it is selected, "-" if it is context, and "" if it is left out.
func (s *Search) mark(lines []string, matches func(string) bool, limit int) []string {
	marks := make([]string, len(lines))
	selected, last := 0, -1
	for i, line := range lines {
		if isOpen := limit == 0 || selected < limit; isOpen && matches(line) != s.Inverted {
			for before := max(i-s.Before, last+1); before < i; before++ {
				marks[before] = "-"
			}
			marks[i], selected, last = ":", selected+1, i
		} else if last >= 0 && i-last <= s.After {
			marks[i] = "-"
		}
	}
	return marks
}
