package program

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// sharedGrepOptions take the same words in every grep, although not all mean the same.
const sharedGrepOptions = searchOptions + "-e|--regexp= -f|--file=load -E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp " +
	"--no-ignore-case -x|--line-regexp -L|--files-without-match -q|--quiet|--silent -s|--no-messages -b|--byte-offset -H|--with-filename " +
	"-h|--no-filename --label= -n|--line-number -T|--initial-tab -NUM --no-group-separator --color|--colour=? -a|--text --binary-files= -I " +
	"-U|--binary -D|--devices= -d|--directories= --exclude= --exclude-from=load --exclude-dir= --include= --include-dir= " +
	"-r|--recursive -R|--dereference-recursive --line-buffered -S -p "

// grepOptions are those of GNU and BSD.
const grepOptions = sharedGrepOptions + "-y -Z|--null -z|--null-data --group-separator= -O"

const ugrepOptions = sharedGrepOptions + "-y|--any-line|--passthru -Z|--fuzzy=? -0|--null --null-data -z|--decompress --group-separator=? " +
	"-O|--file-extension= -t|--file-type= -M|--file-magic= -g|--glob|--iglob= -N|--neg-regexp= -K|--range= -J|--jobs= -j|--smart-case " +
	"--depth= --min-depth= --max-depth= --index --hidden|-. --ignore-files=? --no-ignore-files --include-from=load --from=load " +
	"--filter= --pager=?code! --view=?code! --save-config=?write!"

// grepSyntax returns the dialect that grep's name stands for.
func grepSyntax(inv *Invocation) Syntax {
	switch spelled := inv.Args[0].Base().Text; {
	case strings.HasSuffix(spelled, "egrep"):
		return Extended
	case spelled == "fgrep":
		return Fixed
	}
	return Basic
}

func refineGrep(e *Effects) {
	spelled := e.Args[0].Base().Text
	search, files := e.search(grepSyntax(e.Invocation))
	var filter *pick.Filter
	if recurses(e.Invocation) || spelled == "rgrep" {
		filter = grepFilter(e.Invocation)
	}
	uses := walking(files, filter)
	// In Claude Code, grep is a shell function that runs ugrep.
	if spelled == "grep" {
		search, uses = e.addUgrep(search, uses)
	}
	e.recordSearch(search, uses)
}

func recurses(inv *Invocation) bool {
	action, _ := inv.Value("-d")
	return inv.Has("-r -R") || action.Text == "recurse" || action.Text == "dereference-recurse"
}

// grepFilter picks the files that GNU grep -r searches.
func grepFilter(inv *Invocation) *pick.Filter {
	globs := slices.DeleteFunc(slices.Clone(inv.Options), func(o Option) bool { return !o.Is("--include --exclude") })
	onlyIncluded := len(globs) > 0 && globs[0].Is("--include")
	excludedDirs := inv.Values("--exclude-dir")
	return &pick.Filter{Narrow: onlyIncluded, FollowLinks: inv.Has("-R -S"), Select: func(entry pick.Entry) (picked, enter bool) {
		if entry.Dir {
			return false, entry.Depth == 0 || !namesMatch(excludedDirs, entry.Path, false)
		}
		// The last glob that matches decides.
		for _, glob := range slices.Backward(globs) {
			if includes := glob.Is("--include"); namesMatch([]word.Word{glob.Value}, entry.Path, includes) {
				return includes, false
			}
		}
		return !onlyIncluded, false
	}}
}

// namesMatch reports whether a file's name matches one of the globs. ifUnknown is the answer for one with a hole.
func namesMatch(globs []word.Word, file string, ifUnknown bool) bool {
	return slices.ContainsFunc(globs, func(glob word.Word) bool {
		if !glob.Known() {
			return ifUnknown
		}
		return word.Match(word.Wild(strings.TrimSuffix(glob.Text, "/")), path.Base(file))
	})
}

var ugrepGrammar = Spec{Options: ugrepOptions}

// addUgrep widens grep's reading of a call by what ugrep would make of the same words.
func (e *Effects) addUgrep(search *Search, uses []FileUse) (*Search, []FileUse) {
	ugrep := &Effects{Invocation: parseWith(&ugrepGrammar, e.Name, e.Args), World: e.World}
	own, files := ugrep.ugrepSearch(Basic)
	if own.Inverted && !search.Inverted || !slices.Equal(own.Patterns, search.Patterns) {
		search = &Search{Inverted: true}
	}
	search.MatchCase = search.MatchCase && own.MatchCase
	for _, option := range ugrep.Options {
		if option.HasValue && option.Is("--pager --view --save-config") {
			ugrep.Use(option.Role, option.Value)
		}
	}
	e.Runs, e.Files = append(e.Runs, ugrep.Runs...), append(e.Files, ugrep.Files...)
	places := make(map[word.Word]int, len(uses))
	for at, use := range uses {
		places[use.Path] = at
	}
	for _, use := range ugrep.ugrepUses(files) {
		switch at, isShared := places[use.Path]; {
		case !isShared:
			uses = append(uses, use)
		case use.Filter == nil:
		case uses[at].Filter != nil:
			uses[at].Filter = eitherFilter(uses[at].Filter, use.Filter)
		case use.Path.IsGlob(): // some of its matches are files, which keep the plain use
			uses = append(uses, use)
		default:
			uses[at] = use
		}
	}
	return search, uses
}

func eitherFilter(a, b *pick.Filter) *pick.Filter {
	return &pick.Filter{Narrow: a.Narrow && b.Narrow, FollowLinks: a.FollowLinks || b.FollowLinks, Select: func(entry pick.Entry) (picked, enter bool) {
		picked, enter = a.Select(entry)
		alsoPicked, alsoEnter := b.Select(entry)
		return picked || alsoPicked, enter || alsoEnter
	}}
}

func refineUgrep(e *Effects) {
	search, files := e.ugrepSearch(Extended)
	e.recordSearch(search, e.ugrepUses(files))
}

// ugrepSearch is search for ugrep, which has more ways to show lines that the pattern does not match, and to run commands.
func (e *Effects) ugrepSearch(syntax Syntax) (search *Search, files []word.Word) {
	search, files = e.search(syntax)
	hasUnlisted := slices.ContainsFunc(e.Options, func(o Option) bool { return !o.Listed() })
	search.Inverted = search.Inverted || hasUnlisted || e.Has("--fuzzy -N")
	if e.Has("--match") {
		files = e.Operands // it stands for the empty pattern
	}
	for _, filters := range e.Values("--filter") {
		// Each is EXTENSIONS:COMMAND, and a list of extensions has commas too.
		for filter := range strings.SplitSeq(filters.Raw(), ",") {
			if _, command, ok := strings.Cut(filter, ":"); ok {
				e.RunCode(filters.With(command))
			}
		}
	}
	return search, files
}

// ugrepUses returns what ugrep reads. It searches the files of a folder even without -r, and takes -NUM as a depth.
func (e *Effects) ugrepUses(files []word.Word) (uses []FileUse) {
	depth, isLimited := ugrepDepth(e.Invocation)
	if isLimited || recurses(e.Invocation) || e.Has("--index") {
		return walking(files, ugrepFilter(e.Invocation, depth))
	}
	action, _ := e.Value("-d")
	for _, file := range files {
		use := FileUse{Role: Read, Path: file}
		if mayBeFolder := file.IsGlob() || file.Known() && e.IsDir(file); mayBeFolder && action.Text != "skip" {
			use.Filter = ugrepFilter(e.Invocation, 1)
		}
		uses = append(uses, use)
	}
	return uses
}

// ugrepDepth returns how many levels below a folder are searched, or 0 for all, and whether an option says so.
func ugrepDepth(inv *Invocation) (depth int, given bool) {
	for _, option := range inv.Options {
		isDigit := len(option.Spelled) == 2 && strings.ContainsAny(option.Spelled, "123456789") // in a bundle, as in -n2
		if !isDigit && !option.Is("-NUM --depth --min-depth --max-depth") {
			continue
		}
		levels, err := strconv.Atoi(option.Value.Text)
		if err != nil || option.Is("--min-depth") {
			return 0, true
		}
		depth, given = max(depth, levels), true
	}
	return depth, given
}

// ugrepFilter picks the files down to a depth, or at any depth for 0. It follows only the globs that are plain names.
func ugrepFilter(inv *Invocation, depth int) *pick.Filter {
	included, excluded, excludedDirs := inv.Values("--include"), inv.Values("--exclude"), inv.Values("--exclude-dir")
	isNegated := func(glob word.Word) bool { return strings.IndexAny(glob.Text, "!^") == 0 }
	if slices.ContainsFunc(slices.Concat(excluded, excludedDirs), isNegated) {
		excluded, excludedDirs = nil, nil
	}
	if inv.Has("-g -O -t -M --include-from") {
		included = nil // these include more
	}
	for i, glob := range included {
		included[i] = glob.Base() // one with a slash is matched against the whole path
	}
	return &pick.Filter{Narrow: len(included) > 0, FollowLinks: inv.Has("-R -S"), Select: func(entry pick.Entry) (picked, enter bool) {
		if entry.Dir {
			isDeepEnough := depth > 0 && entry.Depth >= depth
			return false, entry.Depth == 0 || !isDeepEnough && !namesMatch(excludedDirs, entry.Path, false)
		}
		return !namesMatch(excluded, entry.Path, false) && (len(included) == 0 || namesMatch(included, entry.Path, true)), false
	}}
}
