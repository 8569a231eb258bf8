package golden

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/hooks/bashallow"
	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/hooks/secretscan"
	"github.com/hookrail/hookrail/internal/hooks/toolguard"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
)

const goldenFile = "testdata/verdicts.tsv"

var (
	update = flag.Bool("update", false, "record the present verdicts")
	why    = flag.String("why", "", "with -update: the reason that is stored beside each changed verdict")
)

// row is one line of the golden file.
type row struct {
	tool     string
	input    string // a command for Bash, and JSON for any other tool
	verdicts string // of each hook that has something to say
	reason   string // why the verdicts last changed
}

func (r row) String() string {
	return strings.TrimRight(strings.Join([]string{r.tool, strconv.Quote(r.input), r.verdicts, r.reason}, "\t"), "\t")
}

func readRows(t *testing.T) (rows []row) {
	t.Helper()
	text, err := os.ReadFile(goldenFile)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		fields := append(strings.Split(strings.TrimSuffix(line, "\n"), "\t"), "", "", "")
		input, err := strconv.Unquote(fields[1])
		if err != nil {
			t.Fatalf("%s: %v in %q", goldenFile, err, line)
		}
		rows = append(rows, row{tool: fields[0], input: input, verdicts: fields[2], reason: fields[3]})
	}
	return rows
}

// event builds the row's call in the world's project, or in its clean twin after "tidy: ".
// {TOKEN} stands for a made-up credential.
func (r row) event(t *testing.T, world *testworld.World) *hook.Event {
	t.Helper()
	dir, input := world.Place(strings.ReplaceAll(r.input, "{TOKEN}", secretstest.New(1).GitHub()))
	env := append(slices.Clone(world.Env), "CLAUDE_PROJECT_DIR="+dir)
	if r.tool == "Bash" {
		return hook.NewCommandEvent(input, dir, env)
	}
	event, err := hook.NewToolEvent(r.tool, hook.JSON(input), dir, env)
	if err != nil {
		t.Fatalf("%s: %v", r, err)
	}
	return event
}

func loadHooks(t *testing.T, world *testworld.World) (hooks []*hook.Instance) {
	t.Helper()
	load := func(h hook.Hook, args ...string) {
		instance, err := h.Load(args, world.Env)
		if err != nil {
			t.Fatal(err)
		}
		hooks = append(hooks, instance)
	}
	load(bashblock.Hook(), "-preset", "default")
	load(pathguard.Hook(), "-preset", "default")
	load(toolguard.Hook(), "-preset", "default")
	load(secretscan.Hook())
	load(bashallow.Hook())
	return hooks
}

func verdictsOf(ctx context.Context, hooks []*hook.Instance, event *hook.Event) string {
	var verdicts []string
	for _, instance := range hooks {
		switch decision, err := instance.Decide(ctx, event); {
		case err != nil:
			verdicts = append(verdicts, instance.Name+" fails")
		case decision.Verdict == hook.Allow:
			verdicts = append(verdicts, instance.Name+" allow")
		case decision.Verdict != hook.Pass:
			verdicts = append(verdicts, fmt.Sprintf("%s %s %s", instance.Name, decision.Verdict, decision.Rule))
		}
	}
	if len(verdicts) == 0 {
		return "pass"
	}
	return strings.Join(verdicts, ", ")
}

func TestVerdicts(t *testing.T) {
	if *update && *why == "" {
		t.Fatal("-update needs -why")
	}
	world, err := testworld.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// The world never changes, so git is asked each question once.
	ctx, hooks := git.WithCache(t.Context()), loadHooks(t, world)
	var recorded strings.Builder
	for _, r := range readRows(t) {
		if got := verdictsOf(ctx, hooks, r.event(t, world)); got != r.verdicts {
			if !*update {
				t.Errorf("%s %q\n\twas: %s\n\tnow: %s", r.tool, r.input, r.verdicts, got)
			}
			if r.verdicts != "" {
				r.reason = *why
			}
			r.verdicts = got
		}
		recorded.WriteString(r.String() + "\n")
	}
	if *update {
		if err := os.WriteFile(goldenFile, []byte(recorded.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
