package program

import (
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// findFileTests are the tests that are answered from the file itself.
const findFileTests = "-size -mtime -mmin -newer -xtype -exec"

// findNameTests are the primaries that need only a file's name, type and depth.
const findNameTests = "-name -iname -path -ipath -wholename -iwholename -type -maxdepth -mindepth -prune -true -print -print0 -exec -execdir"

// prepareTest settles how a primary is answered. Its pattern is compiled when a file first needs it.
func (p *findParser) prepareTest(node *findNode) {
	p.guesses = p.guesses || !utils.HasField(findNameTests, node.op) || !node.value.Known()
	switch node.op {
	case "-E":
		p.regexType = "posix-extended"
	case "-regextype":
		p.regexType = node.value.Text
	case "-regex", "-iregex":
		node.matcher = sync.OnceValue(regexOf(*node, p.regexType))
	case "-exec":
		node.matcher = sync.OnceValue(func() *Replay { return p.grepOf(node) })
	}
}

// regexOf returns the search for the whole paths that -regex matches, or nil.
func regexOf(node findNode, regexType string) func() *Replay {
	return func() *Replay {
		search := Search{Patterns: []word.Word{node.value}, Syntax: Basic, WholeLine: true, MatchCase: node.op == "-regex"}
		switch {
		case utils.HasField("posix-extended posix-egrep egrep", regexType):
			search.Syntax = Extended
		case regexType != "" || strings.ContainsAny(node.value.Text, "+?{"):
			return nil // GNU's default syntax and BSD's differ on these
		}
		return search.Replay()
	}
}

// grepOf returns the search of -exec grep PATTERN {} ; or nil for any other command.
func (p *findParser) grepOf(node *findNode) *Replay {
	if len(node.argv) == 0 || node.takesAll {
		return nil
	}
	grep := p.world.ParseCommand(node.argv)
	if grep.Name != "grep" || !slices.EqualFunc(SearchedFiles(grep), []string{"{}"}, func(w word.Word, text string) bool { return w.Text == text }) {
		return nil
	}
	grep.Options = slices.DeleteFunc(grep.Options, func(o Option) bool { return o.Is("-l") })
	return ReplayOf(grep)
}

func (w *findWalk) matchesRegex(node *findNode) (holds, known bool) {
	search := node.matcher()
	if search == nil {
		return true, false
	}
	holds = search.Apply(w.entry.Path, "") != ""
	return holds, !holds || !strings.Contains(node.value.Text, `\|`) // BSD's find has no such alternatives
}

func (w *findWalk) testFile(node *findNode) (holds, known bool) {
	if w.dir == "" || !node.value.Known() || node == w.action { // an -exec runs on a file whatever its own status will be
		return true, false
	}
	path := utils.Abs(w.dir, w.entry.Path)
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return true, false
	}
	switch node.op {
	case "-size":
		return hasSize(info.Size(), node.value.Text)
	case "-mtime":
		return hasAge(info, node.value.Text, 24*time.Hour)
	case "-mmin":
		return hasAge(info, node.value.Text, time.Minute)
	case "-xtype":
		return w.test(&findNode{op: "-type", value: node.value})
	case "-newer":
		other, err := os.Lstat(utils.Abs(w.dir, node.value.Text))
		return err == nil && info.ModTime().After(other.ModTime()), err == nil
	}
	search := node.matcher()
	if search == nil {
		return true, false
	}
	text, err := utils.ReadFile(path, MaxReplayed)
	return search.Apply(string(text), "") != "", err == nil
}

// compareCount applies one of find's numbers: +N is more than N, and -N is less.
func compareCount(count float64, number string) (holds, known bool) {
	wanted, err := strconv.ParseUint(strings.TrimLeft(number, "+-"), 10, 53)
	switch {
	case strings.HasPrefix(number, "+"):
		return count > float64(wanted), err == nil
	case strings.HasPrefix(number, "-"):
		return count < float64(wanted), err == nil
	}
	return count == float64(wanted), err == nil
}

// compareRounded is compareCount for an amount that GNU's find and BSD's may round in different ways.
func compareRounded(one, other float64, number string) (holds, known bool) {
	holds, known = compareCount(one, number)
	alsoHolds, _ := compareCount(other, number)
	return holds, known && holds == alsoHolds
}

func hasAge(info fs.FileInfo, number string, unit time.Duration) (holds, known bool) {
	age := float64(time.Since(info.ModTime())) / float64(unit)
	return compareRounded(math.Floor(age), math.Floor(age)+1, number)
}

func hasSize(bytes int64, size string) (holds, known bool) {
	const block = 512
	number := strings.TrimRight(size, "ckMG")
	if number == size {
		return compareCount(math.Ceil(float64(bytes)/block), number)
	}
	units := float64(bytes) / math.Pow(1024, float64(strings.IndexByte("ckMG", size[len(size)-1])))
	return compareRounded(math.Ceil(units), units, number)
}
