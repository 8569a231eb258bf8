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

// finders search for files, or run a command for each item of a list.
var finders = []Spec{
	{Names: "find|gfind|bfs", Proof: Proof{Words: ManyFiles, Check: checkFind}, Style: SingleDash, Options: findOptions, Effect: ReadOnly, Refine: refineFind},
	{Names: "xargs|gxargs", Proof: Proof{Words: ManyFiles, Check: checkXargs}, Options: xargsOptions, Operands: command, Style: Prefixes, Effect: ReadOnly, Prints: Nothing, Refine: refineXargs},
	{Names: "parallel", Options: parallelOptions, Operands: command, Prints: Nothing, Refine: refineParallel},
	{
		Names: "fd|fdfind", Proof: Proof{Words: ManyFiles, Aliases: "fdfind"}, Effect: ReadOnly, Refine: refineFd,
		Options: "-H|--hidden -I|--no-ignore -u|--unrestricted -s|--case-sensitive -i|--ignore-case -g|--glob -F|--fixed-strings -a|--absolute-path " +
			"-L|--follow -p|--full-path -0|--print0 -d|--max-depth= --min-depth= -E|--exclude= -t|--type= -e|--extension= -S|--size= -c|--color= " +
			"--changed-within= --changed-before= --max-results= -1 -x|--exec! -X|--exec-batch!",
	},
}

const findOptions = "-H -L -P -E -x -s -not -a|-and -o|-or -depth|-d -follow -xdev|-mount -daystart -noleaf -empty -true -false -prune -quit -ls " +
	"-print -print0 -readable -writable -executable -nouser -nogroup -delete! -exec! -execdir! -ok! -okdir! " +
	"-maxdepth= -mindepth= -name= -iname= -path|-wholename= -ipath|-iwholename= -regex= -iregex= -regextype= -lname= -ilname= -type= -xtype= " +
	"-size= -perm= -user= -group= -uid= -gid= -links= -inum= -samefile= -fstype= -used= -mtime= -atime= -ctime= -mmin= -amin= -cmin= " +
	"-newer= -anewer= -cnewer= -newermt= -newerat= -newerct= -printf= -fprint=! -fprint0=! -fls=! -fprintf=2! " +
	bfsOptions

// bfsOptions are what bfs adds, which Claude Code runs in the place of find. GNU find refuses them.
const bfsOptions = "-rm! -f= -D= -S= -X -exclude -hidden -nohidden -color -nocolor -unique -status -noerror -warn -nowarn -sparse -printx " +
	"-limit= -since= -asince= -csince= -msince= -Bsince= -Bmin= -Btime= -Bnewer= -xattrname= -context= -files0-from=!"

// findSettings change how the search runs, and leave no file out.
const findSettings = "-D -S -files0-from -color -nocolor -unique -status -noerror -warn -nowarn"

// findNode is one node of find's expression.
type findNode struct {
	op       string // a primary such as -name, or one of ! -a -o ,
	value    word.Word
	nodes    []*findNode
	argv     []word.Word // for -exec
	takesAll bool        // -exec ends in a plus

	matcher func() *Replay // for -regex, and for an -exec of grep
}

type findParser struct {
	world              World
	rest               []word.Word
	depth              int
	actions            []*findNode
	roots              []word.Word
	exclusions         []*findNode // bfs passes over what these match, wherever they stand
	afterUnlisted      bool        // the next word may be the value of a primary that we do not know
	minDepth, maxDepth int
	narrow, follows    bool
	prunes             bool // false under -depth and -delete, which defeat -prune

	regexType string // as -regextype or -E has set it
	guesses   bool   // some test cannot be answered for every file
	dir       string // where find starts, if the files can be asked for their size, age and content
}

func refineFind(e *Effects) {
	p := &findParser{world: e.World, rest: e.Args[1:], maxDepth: -1, prunes: true}
	for isFindFlag(p.peek()) {
		p.note(&findNode{op: p.take().Text}, "")
	}
	for len(p.rest) > 0 && isFindPath(p.peek()) {
		p.roots = append(p.roots, p.take())
	}
	tree := &findNode{op: ","}
	for len(p.rest) > 0 {
		tree.nodes = append(tree.nodes, p.list(0))
		p.take() // a stray parenthesis
	}
	roots := p.roots
	if e.Has("-files0-from") {
		list, _ := e.Value("-files0-from")
		roots = append(roots, e.Unknown(word.Computed, e.Input([]word.Word{list})))
	} else if len(roots) == 0 {
		roots = []word.Word{word.Plain(".")}
	}
	if len(p.actions) == 0 {
		p.actions = []*findNode{{op: "-print"}}
		tree = &findNode{op: "-a", nodes: []*findNode{tree, p.actions[0]}}
	}
	e.Files, e.Prints = nil, Nothing
	for _, root := range roots {
		e.Use(List, root)
	}
	cannotInspect := func(root word.Word) bool { return !e.CanInspect(root) }
	asksFiles := e.Has(findFileTests) && !e.Has("-daystart") && !p.follows
	if asksFiles && !slices.ContainsFunc(roots, cannotInspect) {
		p.dir = e.Cwd().Text
	}
	var printed []word.Word
	for _, action := range p.actions {
		found := e.Holes().New(word.Hole{Origin: word.Paths, Source: e.Source(), Roots: roots, Path: e.Cwd(), Filter: p.filter(tree, action)})
		if p.maxDepth == 0 && !p.narrow && len(roots) == 1 {
			found = roots[0]
		}
		if names, ok := e.foundNames(action, found); ok {
			printed = append(printed, e.findActionOnNames(action, names))
		} else {
			printed = append(printed, e.findAction(action, found))
		}
	}
	e.Print(word.Join(printed, ""))
	for i := range e.Runs {
		e.Runs[i].NoStdin = false // find does not read it
	}
}

// isFindFlag recognises the options that stand before the paths and take no value.
func isFindFlag(text string) bool {
	return utils.HasField("-H -L -P -E -X -x -s -d -O -Ofast -j --", strings.TrimRight(text, "0123456789"))
}

func isFindPath(text string) bool {
	return !strings.HasPrefix(text, "-") && !utils.HasField("( ) ! ,", text)
}

func (e *Effects) findAction(action *findNode, found word.Word) (printed word.Word) {
	switch action.op {
	case "-delete":
		e.Use(Delete, found)
	case "-print", "-print0", "-printx":
		return line(found)
	case "-printf", "-ls":
		return e.Unknown(word.Computed, found)
	case "-exec", "-execdir", "-ok", "-okdir":
		e.runPerItem(e.substitute(action.argv, "{}", found))
	default:
		e.Use(Write, action.value)
	}
	return word.Word{}
}

func (p *findParser) peek() string {
	if len(p.rest) == 0 {
		return ""
	}
	return p.rest[0].Text
}

func (p *findParser) take() (w word.Word) {
	if len(p.rest) > 0 {
		w, p.rest = p.rest[0], p.rest[1:]
	}
	return w
}

// list parses the operators from the loosest to the tightest.
func (p *findParser) list(level int) *findNode {
	operators := [...]string{",", "-o -or", "-a -and"}
	if level == len(operators) {
		return p.primary()
	}
	node := &findNode{op: operators[level][:min(2, len(operators[level]))]}
	for {
		node.nodes = append(node.nodes, p.list(level+1))
		if utils.HasField(operators[level], p.peek()) {
			p.take()
		} else if node.op != "-a" || len(p.rest) == 0 || utils.HasField(") , -o -or", p.peek()) {
			return node
		}
	}
}

func (p *findParser) primary() *findNode {
	const maxNesting = 100
	first := p.take()
	node := &findNode{op: first.Text}
	p.depth++
	defer func() { p.depth-- }()
	if node.op == "-rm" {
		node.op = "-delete"
	}
	entry, mayBeValue := findName(findOptions, node.op), p.afterUnlisted
	p.afterUnlisted = entry == "" && strings.HasPrefix(node.op, "-") && !isFindFlag(node.op)
	switch {
	case p.depth > maxNesting && utils.HasField("( ! -not -exclude", node.op):
		node.op = "-unknown"
	case node.op == "-exclude":
		narrow := p.narrow
		p.exclusions = append(p.exclusions, p.primary())
		p.narrow = narrow // everything else is still picked
		return &findNode{op: "-true"}
	case node.op == "-f":
		p.roots = append(p.roots, p.take())
		return &findNode{op: "-true"}
	case isFindPath(node.op) && word.IsPlain(first.Raw()) && node.op != "" && !mayBeValue: // bfs takes paths anywhere
		p.roots = append(p.roots, first)
		return &findNode{op: "-true"}
	case node.op == "-depth" && isFindNumber(p.peek()): // a test, to bfs and BSD
		p.take()
		node.op = "-unknown"
	case node.op == "(":
		node = p.list(0)
		p.take()
		return node
	case node.op == "!" || node.op == "-not":
		return &findNode{op: "!", nodes: []*findNode{p.primary()}}
	case utils.HasField("-exec -execdir -ok -okdir", node.op):
		for len(p.rest) > 0 && !endsExec(node.argv, p.peek()) {
			node.argv = append(node.argv, p.take())
		}
		node.takesAll = p.take().Text == "+"
	case strings.Contains(entry, "="):
		if node.value = p.take(); node.op == "-fprintf" {
			p.take()
		}
	}
	p.note(node, entry)
	return node
}

func isFindNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// endsExec reports whether next ends the command of -exec. A plus does so only after the {}.
func endsExec(argv []word.Word, next string) bool {
	return next == ";" || next == "+" && len(argv) > 0 && strings.Contains(argv[len(argv)-1].Text, "{}")
}

// note records what a primary means for the whole search.
func (p *findParser) note(node *findNode, entry string) {
	number, err := strconv.Atoi(node.value.Text)
	p.prepareTest(node)
	switch {
	case node.op == "-maxdepth" && err == nil:
		p.maxDepth = number
	case node.op == "-mindepth" && err == nil:
		p.minDepth = number
	case node.op == "-follow" || node.op == "-L":
		p.follows = true
	case isFindFlag(node.op) || utils.HasField(findSettings, node.op):
	case strings.HasSuffix(entry, "!") || utils.HasField("-print -print0 -printx -printf -ls", node.op):
		p.actions = append(p.actions, node)
	case !utils.HasField("-type -depth -d -xdev -mount -true -prune", node.op) && node.value.Text != "*":
		p.narrow = true
	}
	p.prunes = p.prunes && !utils.HasField("-delete -depth -d", node.op)
}

// filter picks the entries for which action may be reached.
func (p *findParser) filter(tree, action *findNode) *pick.Filter {
	isExact := !p.guesses && len(p.actions) == 1
	return &pick.Filter{Narrow: p.narrow, Exact: isExact, FollowLinks: p.follows, Select: func(entry pick.Entry) (picked, enter bool) {
		enter = p.maxDepth < 0 || entry.Depth < p.maxDepth
		for _, exclusion := range p.exclusions {
			if _, mayStay := (&findWalk{entry: entry}).evaluate(exclusion, false); !mayStay {
				return false, false
			}
		}
		if entry.Depth < p.minDepth {
			return false, enter
		}
		walk := findWalk{entry: entry, action: action, dir: p.dir}
		walk.evaluate(tree, true)
		return walk.reached, enter && (!walk.pruned || !p.prunes)
	}}
}

type findWalk struct {
	entry           pick.Entry
	action          *findNode
	dir             string // see findParser
	reached, pruned bool
}

// evaluate reports whether a node can be true and whether it can be false.
// sure says that find certainly gets to this node.
func (w *findWalk) evaluate(node *findNode, sure bool) (canHold, canFail bool) {
	switch node.op {
	case "!":
		canFail, canHold = w.evaluate(node.nodes[0], sure)
		return canHold, canFail
	case ",":
		canHold = true
		for _, part := range node.nodes {
			canHold, canFail = w.evaluate(part, sure)
		}
		return canHold, canFail
	case "-a", "-o":
		goesOn, ends := true, false
		for i := 0; i < len(node.nodes) && goesOn; i++ {
			holds, fails := w.evaluate(node.nodes[i], sure && !ends)
			if node.op == "-o" {
				holds, fails = fails, holds
			}
			goesOn, ends = holds, ends || fails
		}
		if node.op == "-o" {
			return ends, goesOn
		}
		return goesOn, ends
	}
	w.reached = w.reached || node == w.action
	w.pruned = w.pruned || node.op == "-prune" && sure
	holds, known := w.test(node)
	return holds || !known, !holds || !known
}

func (w *findWalk) test(node *findNode) (holds, known bool) {
	pattern, subject := node.value.Text, w.entry.Path
	if strings.HasSuffix(node.op, "name") && !strings.Contains(node.op, "whole") {
		subject = path.Base(subject)
	}
	switch node.op {
	case "-iname", "-ipath", "-iwholename":
		return word.Match(word.Wild(strings.ToLower(pattern)), strings.ToLower(subject)), node.value.Known()
	case "-name", "-path", "-wholename":
		return word.Match(word.Wild(pattern), subject), node.value.Known()
	case "-type":
		kind := "f"
		if w.entry.Link {
			kind = "l"
		} else if w.entry.Dir {
			kind = "d"
		}
		return strings.Contains(pattern, kind), node.value.Known()
	case "-regex", "-iregex":
		return w.matchesRegex(node)
	case "-size", "-mtime", "-mmin", "-newer", "-xtype", "-exec":
		return w.testFile(node)
	case "-empty":
		return false, true // an empty file has nothing to lose or to leak
	}
	return true, utils.HasField("-true -prune -print -print0 -printf -delete -depth -maxdepth -mindepth -xdev -mount -follow -regextype", node.op)
}
