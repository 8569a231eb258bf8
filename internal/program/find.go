package program

import (
	"path"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// finders search for files, or run a command for each item of a list.
var finders = []Spec{
	{Names: "find|gfind|bfs", Style: SingleDash, Options: findOptions, Effect: ReadOnly, Refine: refineFind},
	{Names: "xargs|gxargs", Options: xargsOptions, Operands: command, Style: Prefixes, Effect: ReadOnly, Prints: Nothing, Refine: refineXargs},
	{Names: "parallel", Options: parallelOptions, Operands: command, Prints: Nothing, Refine: refineParallel},
	{
		Names: "fd|fdfind", Effect: ReadOnly, Refine: refineFd,
		Options: "-H|--hidden -I|--no-ignore -u|--unrestricted -s|--case-sensitive -i|--ignore-case -g|--glob -F|--fixed-strings -a|--absolute-path " +
			"-L|--follow -p|--full-path -0|--print0 -d|--max-depth= --min-depth= -E|--exclude= -t|--type= -e|--extension= -S|--size= -c|--color= " +
			"--changed-within= --changed-before= --max-results= -1 -x|--exec! -X|--exec-batch!",
	},
}

const findOptions = "-H -L -P -E -x -s -not -a|-and -o|-or -depth|-d -follow -xdev|-mount -daystart -noleaf -empty -true -false -prune -quit -ls " +
	"-print -print0 -readable -writable -executable -nouser -nogroup -delete! -exec! -execdir! -ok! -okdir! " +
	"-maxdepth= -mindepth= -name= -iname= -path|-wholename= -ipath|-iwholename= -regex= -iregex= -regextype= -lname= -ilname= -type= -xtype= " +
	"-size= -perm= -user= -group= -uid= -gid= -links= -inum= -samefile= -fstype= -used= -mtime= -atime= -ctime= -mmin= -amin= -cmin= " +
	"-newer= -anewer= -cnewer= -newermt= -newerat= -newerct= -printf= -fprint=! -fprint0=! -fls=! -fprintf=2!"

// findNode is one node of find's expression.
type findNode struct {
	op    string // a primary such as -name, or one of ! -a -o ,
	value word.Word
	nodes []*findNode
	argv  []word.Word // for -exec
}

type findParser struct {
	rest               []word.Word
	depth              int
	actions            []*findNode
	minDepth, maxDepth int
	narrow, follows    bool
	prunes             bool // false under -depth and -delete, which defeat -prune
}

func refineFind(e *Effects) {
	p := &findParser{rest: e.Args[1:], maxDepth: -1, prunes: true}
	for utils.HasField("-H -L -P -E -x -s -d -O1 -O2 -O3 --", p.peek()) {
		p.follows = p.take().Text == "-L" || p.follows
	}
	var roots []word.Word
	for len(p.rest) > 0 && !strings.HasPrefix(p.peek(), "-") && p.peek() != "(" && p.peek() != "!" {
		roots = append(roots, p.take())
	}
	if len(roots) == 0 {
		roots = []word.Word{word.Plain(".")}
	}
	tree := &findNode{op: ","}
	for len(p.rest) > 0 {
		tree.nodes = append(tree.nodes, p.list(0))
		p.take() // a stray parenthesis
	}
	if len(p.actions) == 0 {
		p.actions = []*findNode{{op: "-print"}}
		tree = &findNode{op: "-a", nodes: []*findNode{tree, p.actions[0]}}
	}
	e.Files, e.Prints = nil, Nothing
	for _, root := range roots {
		e.Use(List, root)
	}
	var printed []word.Word
	for _, action := range p.actions {
		found := e.Holes().New(word.Hole{Origin: word.Paths, Source: e.Source(), Roots: roots, Path: e.Cwd(), Filter: p.filter(tree, action)})
		if p.maxDepth == 0 && !p.narrow && len(roots) == 1 {
			found = roots[0]
		}
		printed = append(printed, e.findAction(action, found))
	}
	e.Print(word.Join(printed, ""))
	for i := range e.Runs {
		e.Runs[i].NoStdin = false // find does not read it
	}
}

func (e *Effects) findAction(action *findNode, found word.Word) (printed word.Word) {
	switch action.op {
	case "-delete":
		e.Use(Delete, found)
	case "-print", "-print0":
		return line(found)
	case "-printf", "-ls":
		return e.Unknown(word.Computed)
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
	node := &findNode{op: p.take().Text}
	p.depth++
	defer func() { p.depth-- }()
	entry := findName(findOptions, node.op)
	switch {
	case p.depth > maxNesting && utils.HasField("( ! -not", node.op):
		node.op = "-unknown"
	case node.op == "(":
		node = p.list(0)
		p.take()
		return node
	case node.op == "!" || node.op == "-not":
		return &findNode{op: "!", nodes: []*findNode{p.primary()}}
	case utils.HasField("-exec -execdir -ok -okdir", node.op):
		for len(p.rest) > 0 && p.peek() != ";" && (p.peek() != "+" || len(node.argv) == 0 || !strings.Contains(node.argv[len(node.argv)-1].Text, "{}")) {
			node.argv = append(node.argv, p.take())
		}
		p.take()
	case strings.Contains(entry, "="):
		if node.value = p.take(); node.op == "-fprintf" {
			p.take()
		}
	}
	p.note(node, entry)
	return node
}

// note records what a primary means for the whole search.
func (p *findParser) note(node *findNode, entry string) {
	number, err := strconv.Atoi(node.value.Text)
	switch {
	case node.op == "-maxdepth" && err == nil:
		p.maxDepth = number
	case node.op == "-mindepth" && err == nil:
		p.minDepth = number
	case node.op == "-follow":
		p.follows = true
	case strings.HasSuffix(entry, "!") || utils.HasField("-print -print0 -printf -ls", node.op):
		p.actions = append(p.actions, node)
	case !utils.HasField("-type -depth -d -xdev -mount -true -prune", node.op) && node.value.Text != "*":
		p.narrow = true
	}
	p.prunes = p.prunes && !utils.HasField("-delete -depth -d", node.op)
}

// filter picks the entries for which action may be reached.
func (p *findParser) filter(tree, action *findNode) *word.Filter {
	return &word.Filter{Narrow: p.narrow, FollowLinks: p.follows, Select: func(entry word.Entry) (picked, enter bool) {
		enter = p.maxDepth < 0 || entry.Depth < p.maxDepth
		if entry.Depth < p.minDepth {
			return false, enter
		}
		walk := findWalk{entry: entry, action: action}
		walk.evaluate(tree, true)
		return walk.reached, enter && (!walk.pruned || !p.prunes)
	}}
}

type findWalk struct {
	entry           word.Entry
	action          *findNode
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
	case "-empty":
		return false, true // an empty file has nothing to lose or to leak
	}
	return true, utils.HasField("-true -prune -print -print0 -printf -delete -depth -maxdepth -mindepth -xdev -mount -follow -regextype", node.op)
}
