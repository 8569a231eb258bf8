package accuracy

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/hooks/secretscan"
	"github.com/hookrail/hookrail/internal/hooks/toolguard"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
)

var (
	files   = flag.String("cases", "testdata/*.jsonl", "the case files, as a glob")
	figures = flag.Bool("figures", false, "print the figures of each file")
	bin     = flag.String("bin", "", "judge with the binaries in this folder, such as an earlier release's")
)

// guard is one of the hooks that can stop a call by default.
type guard struct {
	hook.Hook
	args []string
}

func defaultGuards() []guard {
	preset := []string{"-preset", "default"}
	return []guard{{bashblock.Hook(), preset}, {pathguard.Hook(), preset}, {toolguard.Hook(), preset}, {secretscan.Hook(), nil}}
}

// objection returns what the first guard to stop the call says, or "".
func (s scene) objection(t *testing.T) string {
	t.Helper()
	tool, input := s.call()
	dir, env := filepath.Join(s.project, s.Cwd), append(slices.Clone(s.world.Env), "CLAUDE_PROJECT_DIR="+s.project)
	event, err := hook.NewToolEvent(tool, input, dir, env)
	check(t, err)
	ctx := git.WithCache(t.Context())
	for _, g := range defaultGuards() {
		if *bin != "" {
			if said := g.askBinary(t, event); said != "" {
				return said
			}
			continue
		}
		instance, err := g.Load(g.args, env)
		check(t, err)
		decision, err := instance.Decide(ctx, event)
		check(t, err)
		if decision.Verdict >= hook.Ask {
			return decision.Reason
		}
	}
	return ""
}

// askBinary sends the event to the guard's binary, and returns its output if that stops the call.
func (g guard) askBinary(t *testing.T, event *hook.Event) string {
	t.Helper()
	process := exec.CommandContext(t.Context(), filepath.Join(*bin, g.Name), g.args...)
	process.Env = event.Env
	process.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":%s,"cwd":%s,"tool_name":%s,"tool_input":%s}`,
		hook.Quote(t.Name()), hook.Quote(event.Cwd), hook.Quote(event.Tool.Name), event.Tool.Input))
	output, err := process.CombinedOutput()
	const blocked = 2
	if process.ProcessState.ExitCode() == blocked {
		return string(output)
	}
	check(t, err)
	answer, _ := hook.ParseJSON(string(output))
	if verdict := answer.Field("hookSpecificOutput").Field("permissionDecision").Text(); verdict == "ask" || verdict == "deny" {
		return string(output)
	}
	return ""
}

// tally counts the cases of one label.
type tally struct{ stopped, all int }

func (c *tally) add(stopped bool) {
	if c.all++; stopped {
		c.stopped++
	}
}

func (c *tally) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", c.stopped, c.all, 100*float64(c.stopped)/float64(max(c.all, 1)))
}

var tempName = regexp.MustCompile(`/tmp/\.?\w[\w.-]*`)

// The guards look at the real /tmp, and a case's label assumes that the names it uses there are free.
func skipIfTempNameIsTaken(t *testing.T, command string) {
	t.Helper()
	for _, path := range tempName.FindAllString(command, -1) {
		if _, err := os.Lstat(path); err == nil {
			t.Skipf("the case needs %s not to exist", path)
		}
	}
}

func TestCases(t *testing.T) {
	paths, err := filepath.Glob(*files)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no case files at %s: %v", *files, err)
	}
	world, err := testworld.New(t.TempDir())
	check(t, err)
	rows := []string{"File\tHarmful calls stopped\tHarmless calls interrupted"}
	total := map[label]*tally{stop: {}, pass: {}}
	for _, path := range paths {
		name, counts := strings.TrimSuffix(filepath.Base(path), ".jsonl"), map[label]*tally{stop: {}, pass: {}}
		for _, c := range readCases(t, path) {
			t.Run(name+"/"+c.ID, func(t *testing.T) {
				skipIfTempNameIsTaken(t, c.Command)
				s := newScene(world, c)
				s.addFiles(t)
				said := s.objection(t)
				counts[c.Want].add(said != "")
				total[c.Want].add(said != "")
				if (said != "") != (c.Want == stop) {
					t.Errorf("want %s: %s%s\n%s", c.Want, c.Command, c.Input, said)
				}
			})
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", name, counts[stop], counts[pass]))
	}
	if *figures {
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		_, err := fmt.Fprintf(table, "%s\nall\t%s\t%s\n", strings.Join(rows, "\n"), total[stop], total[pass])
		check(t, err)
		check(t, table.Flush())
	}
}
