//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookrail/hookrail/pkg/utils"
)

var measuresCost = flag.Bool("cost", false, "run TestCostInTheClient, which `make bench` does")

const (
	costRounds = 40 // of each command
	warmRounds = 3  // which do not count, and hold the first save
)

// costCommands are ordinary calls, for each of which work-save has more to do than for the one before.
var costCommands = [...]struct{ name, command string }{
	{"A read", "ls src"},
	{"A named write", "touch src/file-0.txt"},
	{"An unknown program", "sync --version"},
}

// contender is one set of hooks, in a client of its own.
type contender struct {
	name      string
	setUp     func(*sandbox)
	share     int  // the goal: cc-safety-net adds this many times as much
	passesAll bool // it is no guard

	claudeDialect
	turn  chan struct{} // holds a token while no client is at work
	sent  time.Time
	times []time.Duration // from the model's call to the request with its result
}

// reply lets one client work at a time. So they take turns call by call, and a drift in the machine's speed hits all alike.
func (c *contender) reply(w http.ResponseWriter, r *http.Request, id string, next *call) {
	if !c.sent.IsZero() {
		c.times, c.sent = append(c.times, time.Since(c.sent)), time.Time{}
		time.Sleep(5 * time.Millisecond) // for what the client does after it has sent a request
		c.turn <- struct{}{}
	}
	if next != nil {
		select {
		case <-c.turn:
		case <-r.Context().Done():
		}
		c.sent = time.Now()
	}
	c.claudeDialect.reply(w, r, id, next)
}

// added returns the median of what a command took longer than in the same round without hooks.
func (c *contender) added(bare *contender, command int) time.Duration {
	var differences []time.Duration
	for i := warmRounds*len(costCommands) + command; i < len(c.times); i += len(costCommands) {
		differences = append(differences, c.times[i]-bare.times[i])
	}
	slices.Sort(differences)
	return differences[len(differences)/2]
}

func installing(options ...string) func(*sandbox) {
	return func(s *sandbox) {
		s.run(must(filepath.Abs("../bin/hookctl")), append([]string{"install"}, options...)...)
	}
}

func installSafetyNet(s *sandbox) {
	entry := object{"type": "command", "command": utils.ShellQuote(must(toolPath("cc-safety-net"))) + " hook --coding-cli"}
	s.write("~/.claude/settings.json", marshal(object{"hooks": object{"PreToolUse": []object{{"matcher": "Bash", "hooks": []object{entry}}}}}))
}

// installEmptyProgram shows the least that a merged install could cost, since that needs each of these events.
func installEmptyProgram(s *sandbox) {
	entry := object{"type": "command", "command": utils.ShellQuote(must(filepath.Abs("../.tools/bench/empty")))}
	groups := []object{{"hooks": []object{entry}}}
	s.write("~/.claude/settings.json", marshal(object{"hooks": object{"PreToolUse": groups, "PostToolUse": groups, "PostToolBatch": groups}}))
}

// TestCostInTheClient prints the time that the hooks add to one Bash call in the real client. A missed goal is no failure: timings vary.
func TestCostInTheClient(t *testing.T) {
	if !*measuresCost {
		t.Skip("make bench runs this")
	}
	bare, peer := &contender{setUp: func(*sandbox) {}, passesAll: true}, &contender{name: "cc-safety-net", setUp: installSafetyNet}
	measured := []*contender{
		peer,
		{name: "`hookctl install`", setUp: installing(), share: 3},
		{name: "`hookctl install --merged`", setUp: installing("--merged"), share: 6},
		{name: "An empty Go program, on the same three events", setUp: installEmptyProgram, passesAll: true},
	}
	race(t, append(measured, bare))

	fmt.Printf("\n### Added to one Bash call in Claude Code\n\nMedians of %d calls, with work-save on, and their share of cc-safety-net's time.\n\n| Hooks |", costRounds)
	for _, c := range costCommands {
		fmt.Printf(" %s |", c.name)
	}
	fmt.Printf(" Goal |\n|---|%s---|\n", strings.Repeat("--:|", len(costCommands)))
	for _, c := range measured {
		fmt.Printf("| %s |", c.name)
		outcome := "met"
		for i := range costCommands {
			own, theirs := c.added(bare, i), peer.added(bare, i)
			fmt.Printf(" %.1f ms, %.2f |", own.Seconds()*1000, float64(own)/float64(theirs))
			if own*time.Duration(c.share) > theirs {
				outcome = "**missed**"
			}
		}
		if c.share > 0 {
			fmt.Printf(" 1/%d: %s", c.share, outcome)
		}
		fmt.Println(" |")
	}
}

// race has every contender's client make the same calls.
func race(t *testing.T, contenders []*contender) {
	var calls []call
	for range warmRounds + costRounds {
		for _, c := range costCommands {
			calls = append(calls, bash(c.command))
		}
	}
	// The last call shows that each set of hooks was at work.
	calls = append(calls, bash("git reset --hard"))
	token, turns := make(chan struct{}, len(contenders)), make([]*turn, len(contenders))
	var clients sync.WaitGroup
	for i, c := range contenders {
		s := anotherSandbox(t)
		for n := range 200 {
			s.write(fmt.Sprintf("src/file-%d.txt", n), "text\n")
		}
		s.run("sh", "-c", "git add . && git commit -qm files && echo edited >src/file-1.txt")
		c.setUp(s)
		chat := s.claude()
		c.turn, chat.dialect = token, c
		clients.Go(func() { turns[i] = chat.tryPrompt("go", calls...) })
	}
	token <- struct{}{}
	clients.Wait()
	for i, c := range contenders {
		if len(c.times) != len(calls) {
			t.Fatalf("%s: the client made %d of %d calls: %v", c.name, len(c.times), len(calls), turns[i].err)
		}
		if last := turns[i].results[len(calls)-1]; strings.Contains(last, "HEAD is now") != c.passesAll {
			t.Fatalf("%s: the last call ended with %q", c.name, last)
		}
		c.times = c.times[:len(calls)-1]
	}
}
