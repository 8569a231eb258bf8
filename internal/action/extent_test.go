package action

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func extentAndPaths(t *testing.T, event *hook.Event) (extent Extent, paths []string) {
	t.Helper()
	found := Of(t.Context(), event)
	for _, access := range slices.Concat(found.Accesses, found.Indirect) {
		targets, _ := access.Targets() // an unknown path has none
		for _, target := range targets {
			if access.Role.Changes() {
				paths = append(paths, target.Path, target.Real)
			}
		}
	}
	slices.Sort(paths)
	return ExtentOf(t.Context(), event), slices.Compact(paths)
}

func TestJobs(t *testing.T) {
	box := newBox(t)
	for input, want := range map[string]bool{
		`{"command":"serve &"}`: true, `{"command":"sh -c 'coproc serve'"}`: true, `{"command":"setsid serve"}`: true,
		`{"command":"serve","run_in_background":true}`: true, `{"command":"a && b 2>&1 | c"}`: false,
	} {
		if got := Of(t.Context(), eventOf(t, box, "Bash", input)).LeavesJobs; got != want {
			t.Errorf("%s: got %v", input, got)
		}
	}
	if !Of(t.Context(), eventOf(t, box, "Monitor", `{"command":"serve"}`)).LeavesJobs {
		t.Error("a Monitor's command goes on")
	}
}

func TestExtents(t *testing.T) {
	box := newBox(t)
	check := func(tool, input string, extent Extent, paths string) {
		t.Helper()
		got, named := extentAndPaths(t, eventOf(t, box, tool, input))
		shown := strings.NewReplacer(box.Dir+"/", "", box.Dir, ".").Replace(strings.Join(named, " "))
		if got != extent || shown != paths {
			t.Errorf("%s %s: got extent %d and %q, want %d and %q", tool, input, got, shown, extent, paths)
		}
	}
	check("Read", `{"file_path":"a"}`, ReadsOnly, "")
	check("TodoWrite", `{}`, ReadsOnly, "")
	check("Edit", `{"file_path":"a"}`, NamedOnly, "a")
	check("apply_patch", `{"command":"*** Delete File: b\n*** Add File: a\n"}`, NamedOnly, "a b")
	check("PowerShell", `{"command":"ls"}`, Anything, "")
	check("ExitWorktree", `{"action":"remove"}`, Anything, "")
	check("mcp__fs__write_file", `{"path":"a"}`, Anything, "a")
	check("mcp__fs__read_file", `{"path":"a"}`, ReadsOnly, "")
	check("mcp__fs__get_or_create", `{}`, Anything, "")
	check("mcp__web__get_page", `{"output_path":"a"}`, Anything, "a")
	check("mcp__shell__get_output", `{"command":"make"}`, Anything, "")
	check("mcp__shell__run", `{"command":"ls"}`, Anything, "")
	for _, c := range []struct {
		command string
		extent  Extent
		paths   string
	}{
		{"git status && cat a | grep b 2>/dev/null", ReadsOnly, ""},
		{"cd src && rm -f *.go; echo x > ../log", NamedOnly, "log src/a.go"},
		{"mkdir -p d && mv a d", NamedOnly, "a d d/a"},
		{"sed -i 's/a/b/' a", NamedOnly, "a"},
		{"sed -i '' -e s/a/b/ a", NamedOnly, "a"},
		{"sed -i.bak 's/a/b/' a", Anything, "a"},
		{"sed -i .bak 's/a/b/' a", Anything, "a"},
		{"sed -i 'K' a", Anything, "a"},
		{"sed -i '1e ls' a", Anything, "a"},
		{"find -L src -exec rm {} +", Anything, "src"},
		{"cp -b a b", Anything, "b"},
		{"mv a b; echo x > b", Anything, "a b"},
		{`echo x > "$OUT"`, Anything, ""},
		{"PATH=. rm a", Anything, "a"},
		{"go test > log", Anything, "log"},
		{"git rm a", Anything, "a"},
		{"ssh host rm /a", Anything, ""},
	} {
		check("Bash", string(hooktest.Object("command", c.command)), c.extent, c.paths)
	}
}

// The commands are composed here, of relative paths in a throwaway folder, and really run.
func TestNothingChangesButWhatIsNamed(t *testing.T) {
	steps := []string{
		"rm -rf A", "rm A B", "mv A B", "cp A B", "cp -r A B", "cp -b A B", "mkdir -p A/x/y", "touch A", "echo x > A", "cat A >> B", "cat A | tee B",
		"truncate -s 0 A", "chmod -R 700 A", "sed -i s/t/x/ A", "sed -i.old s/t/x/ A", "sed -n 'w B' A", "sort -o A B", "ln -s A B", "ls A", "cd A",
		"for f in A B; do echo x > $f; done",
	}
	names := []string{"a", "b", "new", "d", "d/", "d/c", "d/*", "link", "dirlink", "dirlink/c", "new/c", "./*"}
	random, proven := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range 160 {
		var parts []string
		for range 1 + random.IntN(3) {
			parts = append(parts, strings.NewReplacer("A", pick(names), "B", pick(names)).Replace(pick(steps)))
		}
		command, box := strings.Join(parts, pick([]string{"; ", " && "})), linkedFiles(t)
		extent, paths := extentAndPaths(t, hook.NewCommandEvent(command, box.Dir, box.Env))
		if extent == Anything {
			continue
		}
		proven++
		before := contents(t, box.Home)
		bash := exec.CommandContext(t.Context(), "bash", "-c", "ulimit -f 64; "+command)
		bash.Dir, bash.Env = box.Dir, box.Env
		_ = bash.Run() // many steps fail, and may change things all the same
		after := contents(t, box.Home)
		for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			covers := func(named string) bool {
				return utils.Within(path, named) || before[path] == "" && utils.Within(named, path)
			}
			if before[path] != after[path] && !slices.ContainsFunc(paths, covers) {
				t.Errorf("%s changed %s, outside %v", command, path, paths)
			}
		}
	}
	if proven < 60 {
		t.Errorf("only %d commands had a known extent", proven)
	}
}

func linkedFiles(t *testing.T) *hooktest.Sandbox {
	t.Helper()
	box := hooktest.New(t, hook.Hook{})
	for _, name := range []string{"a", "b", "d/c", "e/c", "e/target"} {
		box.WriteFile(name, "text of "+name)
	}
	for link, target := range map[string]string{"link": "e/target", "dirlink": "e"} {
		if err := os.Symlink(target, filepath.Join(box.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	return box
}

// contents describes each entry below root by its mode and its text or target.
func contents(t *testing.T, root string) map[string]string {
	t.Helper()
	entries := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		target, _ := os.Readlink(path) // "" for all but a link
		entries[path] = info.Mode().String() + target
		if entry.Type().IsRegular() {
			text, err := os.ReadFile(path)
			entries[path] += string(text)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return entries
}
