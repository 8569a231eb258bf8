package program

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const searchOptions = "-i|--ignore-case -v|--invert-match -w|--word-regexp -c|--count -l|--files-with-matches -o|--only-matching -m|--max-count= " +
	"-A|--after-context= -B|--before-context= -C|--context= -V|--version --help "

const rgOptions = searchOptions + "-e|--regexp= -f|--file=load -F|--fixed-strings -P|--pcre2 " +
	"-S|--smart-case -s|--case-sensitive -x|--line-regexp -U|--multiline " +
	"--multiline-dotall --engine= -E|--encoding= --crlf --no-unicode -a|--text --binary -j|--threads= --mmap --no-mmap -L|--follow -g|--glob= --iglob= " +
	"--glob-case-insensitive -.|--hidden --no-hidden --ignore-file=load " +
	"-d|--max-depth|--maxdepth= --max-filesize= --no-ignore --no-ignore-vcs --no-ignore-dot " +
	"--no-ignore-parent --no-ignore-global --no-require-git --one-file-system -t|--type= " +
	"-T|--type-not= --type-add= --type-list -u|--unrestricted -b|--byte-offset " +
	"--color= --colors= --column --context-separator= --no-context-separator --heading --no-heading --line-buffered -n|--line-number -N|--no-line-number " +
	"-M|--max-columns= --max-columns-preview -0|--null --null-data --passthru|--passthrough -p|--pretty " +
	"-q|--quiet -r|--replace= --sort= --sortr= --sort-files --trim --vimgrep " +
	"-H|--with-filename -I|--no-filename --count-matches --files-without-match --json --no-messages --stats --files --no-config -h " +
	"-z|--search-zip! --pre=code! --pre-glob= --hostname-bin=code!"

const agOptions = "-i|--ignore-case -v|--invert-match -w|--word-regexp -c|--count " +
	"-l|--files-with-matches -L|--files-without-matches -o|--only-matching -m|--max-count= " +
	"-A|--after=? -B|--before=? -C|--context=? -Q|-F|--literal -s|--case-sensitive -S|--smart-case " +
	"-G|--file-search-regex= --hidden -u|--unrestricted -a|--all-types " +
	"-t|--all-text -U|--skip-vcs-ignores -f|--follow --depth= --ignore|--ignore-dir= --nocolor " +
	"--nogroup --noheading --column --numbers -0|--null --passthru --pager=code!"

// searchers print the lines of files that match a pattern.
var searchers = []Spec{
	{
		Names: "grep|egrep|fgrep|ggrep|rgrep zgrep|zegrep|bzgrep|xzgrep", Proof: Proof{Words: AnyFiles, Aliases: "egrep fgrep", Check: checkGrep},
		Options: grepOptions, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineGrep,
	},
	{Names: "ugrep|ug", Options: ugrepOptions, Prints: ItsInput, Refine: refineUgrep}, // ug takes options from a project's .ugrep
	{Names: "rg|ripgrep", Proof: Proof{Words: ManyFiles}, Options: rgOptions, Effect: ReadOnly, Prints: ItsInput, Refine: refineRipgrep},
	{Names: "ag", Proof: Proof{Words: ManyFiles}, Options: agOptions, Effect: ReadOnly, Prints: ItsInput, Refine: refineAg},
	{Names: "ack", Options: agOptions, Prints: ItsInput, Refine: refineAg}, // a project's .ackrc gives it options
}

// search reads the patterns of a search, and returns the operands that are left.
func (e *Effects) search(syntax Syntax) (search *Search, files []word.Word) {
	search = &Search{Patterns: e.Values("-e"), Syntax: syntax, Inverted: e.Has("-v --passthru --files-without-match")}
	switch {
	case e.Has("-F"):
		search.Syntax = Fixed
	case e.Has("--extended-regexp -P"):
		search.Syntax = Extended
	}
	if !e.Has("-i -y --smart-case") && e.Name != "ag" {
		search.MatchCase = true
	}
	search.IsPerl = e.Has("-P") || e.Name == "rg"
	search.WholeWords, search.WholeLine = e.Has("--word-regexp"), e.Has("--line-regexp")
	files = e.Operands
	if e.Has("-f") && e.Name != "ag" && e.Name != "ack" {
		search.Patterns = nil
	} else if len(search.Patterns) == 0 && len(files) > 0 {
		search.Patterns, files = files[:1], files[1:]
	}
	// The shell expands a pattern that is not quoted, and all names but the first become files.
	for _, pattern := range search.Patterns {
		if pattern.IsGlob() && e.World != nil && len(e.Matches(pattern)) > 1 {
			return &Search{Inverted: true}, append(slices.Clip(files), pattern)
		}
	}
	return search, files
}

// SearchOf returns what a call of grep or one of its kin looks for, or nil.
func SearchOf(inv *Invocation) *Search {
	if spec, _ := findSpec(searchers, inv.Name); spec == nil {
		return nil
	}
	return searchOf(inv)
}

func searchOf(inv *Invocation) *Search {
	syntax := Extended
	if strings.HasSuffix(inv.Name, "grep") && inv.Name != "ugrep" {
		syntax = grepSyntax(inv)
	}
	search, _ := (&Effects{Invocation: inv}).search(syntax)
	return search
}

// SearchedFiles returns the operands of a search that are no patterns.
func SearchedFiles(inv *Invocation) []word.Word {
	_, files := (&Effects{Invocation: inv}).search(Basic)
	return files
}

// recordSearch records the files that a search goes through, and what it prints of them.
func (e *Effects) recordSearch(search *Search, uses []FileUse) {
	names := e.Has("-l --files-without-match --files-without-matches")
	quiet := names || e.Has("-c -q --count-matches")
	for _, use := range uses {
		if use.Search = search; quiet {
			use.Role = Load
		}
		if !IsStdin(use.Path) {
			e.Files = append(e.Files, use)
		}
	}
	switch {
	case names && len(uses) > 0:
		for i, use := range uses {
			narrowed := pick.Filter{Select: func(entry pick.Entry) (picked, enter bool) { return !entry.Dir, false }}
			if use.Filter != nil {
				narrowed = *use.Filter
			}
			narrowed.Narrow, narrowed.Content, uses[i].Filter = true, search.Finds, &narrowed
			if e.Has("--files-without-match --files-without-matches") {
				lines := *search
				lines.Inverted = e.Has("-v") // the option itself has made the search an inverted one
				narrowed.Content = lines.mayMiss
			}
		}
		e.printPaths(uses)
	case e.Has("-q"):
		e.Prints = Nothing
	case quiet:
		e.Prints = OwnText
	case len(uses) == 0 && !e.Has("-o -n -b --replace"):
		e.keepsPaths(search)
		e.filterKnownInput()
	}
}

// mayMiss reports whether the search may find no line in text.
func (s *Search) mayMiss(text string) bool {
	replay := s.Replay()
	return replay == nil || replay.Apply(text, "") == ""
}

// walking returns the uses of files, or of the working directory, by a search that descends.
func walking(files []word.Word, filter *pick.Filter) (uses []FileUse) {
	if len(files) == 0 && filter != nil {
		files = []word.Word{word.Plain(".")}
	}
	for _, file := range files {
		uses = append(uses, FileUse{Role: Read, Path: file, Recursive: filter != nil, Filter: filter})
	}
	return uses
}

func refineRipgrep(e *Effects) {
	if e.Has("--type-list -V --help -h") {
		return
	}
	unrestricted := 0
	for _, arg := range e.Args {
		if arg.Text == "--unrestricted" {
			unrestricted++
		} else if e.Has("-u") && strings.HasPrefix(arg.Text, "-") && !strings.HasPrefix(arg.Text, "--") {
			unrestricted += strings.Count(arg.Text, "u")
		}
	}
	depth, _ := e.Value("-d")
	walk := Ripgrep{
		Globs: e.Values("-g --iglob"), Hidden: e.Has("--hidden") || unrestricted > 1, Ignored: e.Has("--no-ignore --no-ignore-vcs") || unrestricted > 0,
	}
	if walk.MaxDepth, _ = strconv.Atoi(depth.Text); !e.Has("--type-add") {
		walk.Types = e.Values("-t")
	}
	filter := walk.Filter()
	filter.FollowLinks = e.Has("-L")
	if e.Has("--files") {
		e.printPaths(walking(e.Operands, filter))
		return
	}
	e.searchTree(filter)
}

func refineAg(e *Effects) {
	walk := Ripgrep{Hidden: e.Has("--hidden -u") || e.Name == "ack", Ignored: e.Has("-u -a -U") || e.Name == "ack"}
	e.searchTree(walk.Filter())
}

// searchTree is for the searchers that descend unless they are given input.
func (e *Effects) searchTree(filter *pick.Filter) {
	search, files := e.search(Extended)
	if _, piped := e.Stdin(); piped && len(files) == 0 {
		filter = nil
	}
	e.recordSearch(search, walking(files, filter))
}

// Ripgrep describes which files rg visits. The agents' search tools are built on it.
type Ripgrep struct {
	Globs, Types    []word.Word
	Hidden, Ignored bool // such files are searched too
	MaxDepth        int  // 0 for any
}

// Filter picks the files that would be searched.
func (r Ripgrep) Filter() *pick.Filter {
	// A glob that names a file outranks the ignore rules.
	whitelists := slices.ContainsFunc(r.Globs, func(glob word.Word) bool { return !strings.HasPrefix(glob.Text, "!") })
	return &pick.Filter{Narrow: whitelists || len(r.Types) > 0, SkipIgnored: !r.Ignored && !whitelists, Select: func(entry pick.Entry) (picked, enter bool) {
		if entry.Depth == 0 {
			return !entry.Dir, true
		}
		matched, excluded := r.lastGlob(entry.Path)
		visible := r.Hidden || matched || path.Base(entry.Path)[0] != '.'
		switch {
		case excluded:
			return false, false
		case entry.Dir:
			return false, visible && (r.MaxDepth == 0 || entry.Depth < r.MaxDepth)
		}
		return matched || !whitelists && visible && r.mayBeOfType(path.Base(entry.Path)), false
	}}
}

// lastGlob reports whether a glob matches the file, and whether the last one that does excludes it.
func (r Ripgrep) lastGlob(file string) (matched, excluded bool) {
	for _, glob := range slices.Backward(r.Globs) {
		text, negated := strings.CutPrefix(glob.Text, "!")
		pattern, err := utils.PathGlob("**/" + strings.TrimPrefix(strings.Trim(text, "/"), "**/"))
		if err != nil || !glob.Known() {
			if !negated {
				return true, false
			}
		} else if pattern.Match("root/" + strings.TrimPrefix(file, "/")) {
			return true, negated
		}
	}
	return false, false
}

// mayBeOfType rules out only what no type but a matching one can cover: a name without a usual extension.
func (r Ripgrep) mayBeOfType(name string) bool {
	return len(r.Types) == 0 || slices.ContainsFunc(r.Types, func(kind word.Word) bool {
		extensions := typeExtensions(kind.Text)
		return extensions == "" || utils.HasField(extensions, path.Ext(name))
	})
}

// typeExtensions returns the extensions of rg's most used file types, or "" for another.
func typeExtensions(kind string) string {
	switch kind {
	case "go", "lua", "sql", "swift", "dart", "zig", "toml", "txt":
		return "." + kind + " .psql .lock"
	case "js", "ts", "typescript":
		return ".js .jsx .vue .cjs .mjs .ts .tsx .cts .mts"
	case "py", "python":
		return ".py .pyi"
	case "rust":
		return ".rs"
	case "java", "kotlin":
		return ".java .jsp .jspx .properties .kt .kts"
	case "c", "cpp", "h":
		return ".c .h .C .H .cc .hh .cpp .hpp .cxx .hxx .inl .in .cats"
	case "md", "markdown":
		return ".md .markdown .mdown .mdwn .mdx .mkd .mkdn"
	case "html", "css":
		return ".html .htm .ejs .css .scss"
	case "json", "yaml":
		return ".json .sarif .lock .yaml .yml"
	}
	return ""
}
