package action

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func newBox(t *testing.T) *hooktest.Sandbox {
	t.Helper()
	box := hooktest.New(t, hook.Hook{})
	box.WriteFile("src/a.go", "")
	box.WriteFile("~/notes/n.txt", "")
	return box
}

func eventOf(t *testing.T, box *hooktest.Sandbox, tool, input string) *client.Event {
	t.Helper()
	event, err := hook.NewToolEvent(tool, hook.JSON(input), box.Dir, box.Env)
	if err != nil {
		t.Fatal(err)
	}
	return event
}

// describe lists the accesses as "role path", with -r for a recursive one and the means of an indirect one.
func describe(box *hooktest.Sandbox, found *facts.Facts) string {
	var lines []string
	for _, access := range slices.Concat(found.Accesses, found.Indirect) {
		line := access.Role.String() + " " + access.Path.String()
		if access.Recursive {
			line += " -r"
		}
		if access.MovedTo.Text != "" {
			line += " to " + access.MovedTo.String()
		}
		if access.Means != program.Directly {
			line += " " + access.Means.String()
		}
		lines = append(lines, line)
	}
	return strings.NewReplacer(box.Dir+"/", "", box.Dir, ".", box.Home, "~").Replace(strings.Join(lines, "; "))
}

func TestToolsBecomeAccesses(t *testing.T) {
	box := newBox(t)
	for _, c := range [][3]string{
		{"Read", `{"file_path":"~/x"}`, "read ~/x"},
		{"Write", `{"file_path":"x","content":""}`, "write x"},
		{"apply_patch", `{"command":"*** Update File: a\n*** Move to: b\n"}`, "delete a; write b"},
		{"Grep", `{"pattern":"x","path":"src","output_mode":"content"}`, "read src -r"},
		{"Grep", `{"pattern":"x","path":"src"}`, "load src -r; read src -r by a search"},
		{"Glob", `{"pattern":"~/notes/*.txt"}`, "list ~/notes"},
		{"WebFetch", `{"url":"file:///etc/a%20b"}`, "read /etc/a b"},
		{"WebFetch", `{"url":"https://example.com/a"}`, ""},

		{"Projects", `{"method":"project_write","path":"docs/.env","local_path":"~/k"}`, "read ~/k"},
		{"Projects", `{"method":"project_read","path":".env"}`, ""},
		{"Artifact", `{"file_path":"a","file_paths":["b","c"]}`, "read a; read b; read c"},
		{"Artifact", `{"action":"read_asset","out_dir":"~/.ssh"}`, "create ~/.ssh; append ~/.ssh/*; edit ~/.ssh by unpacking"},
		{"SendUserFile", `{"files":["a"],"caption":"/x/y"}`, "read a"},
		{"LSP", `{"operation":"hover","filePath":"a"}`, "read a"},
		{"Workflow", `{"scriptPath":"a","args":{"path":"b"}}`, "read a"},
		{"read_many_files", `{"include":["a","b"],"exclude":["c"]}`, "read a; read b"},
		{"MultiEdit", `{"file_path":"a"}`, "edit a"},
		{"ReadMcpResourceTool", `{"uri":"file:///etc/x"}`, "read /etc/x"},
		{"AskUserQuestion", `{"questions":[{"options":[{"label":"~/notes/n.txt"}]}]}`, ""},

		{"mcp__fs__move_file", `{"source":"a","destination":"b"}`, "delete a -r to b; write b"},
		{"mcp__fs__copy", `{"from":"./a","to":"./b"}`, "read a -r; write b"},
		{"mcp__fs__search", `{"dir":"src"}`, "read src; read src -r by a search"},
		{"mcp__fs__list", `{"folder":"src"}`, "list src"},
		{"mcp__fs__list_contents", `{"file_name":"a"}`, "read a"},
		{"mcp__fs__make_dir", `{"path":"a"}`, "create a"},
		{"mcp__fs__append", `{"path":"a"}`, "append a"},
		{"mcp__delete__get", `{"path":"a"}`, "read a"},
		{"mcp__x__remove", `{"thing":"~/notes/n.txt"}`, "delete ~/notes/n.txt"},
		{"mcp__x__get", `{"thing":"/api/users/1","text":"~/notes/n.txt","other":"/tmp","name":"a","file_id":"1"}`, ""},
		{"mcp__x__get", `{"path":"https://example.com/a","file":"a\nb","dir":""}`, ""},
		{"mcp__x__translate", `{"from":"en","to":". and so on"}`, ""},
		{"mcp__github__delete_file", `{"owner":"o","repo":"r","path":"a"}`, ""},

		{"mcp__shell__run", `{"command":"rm a","working_directory":"src"}`, "delete src/a"},
		{"mcp__x__exec", `{"command":["rm","a b"]}`, "delete a b"},
		{"mcp__x__start_process", `{"cmd":"rm","args":["-r","a;b"]}`, "delete a;b -r"},
		{"mcp__editor__edit", `{"command":"rm a"}`, ""},
		{"run_shell_command", `{"command":"bash -c rm a"}`, "delete a"},
	} {
		if got := describe(box, Of(t.Context(), eventOf(t, box, c[0], c[1]))); got != c[2] {
			t.Errorf("%s %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestIndirectAccesses(t *testing.T) {
	box := newBox(t)
	for command, want := range map[string]string{
		"git rm a":                            "delete a -r through git",
		"git -C src mv a.go b.go":             "delete src/a.go -r to src/b.go through git; create src/b.go through git",
		"git mv a src":                        "delete a -r to src/a through git; create src/a through git; create src through git",
		"git restore a":                       "edit a through git; edit . in its repository",
		"git restore --staged --worktree a":   "edit a through git; edit . in its repository",
		"git restore --staged a":              "edit . in its repository",
		"git checkout main src":               "edit src through git; edit . in its repository",
		"git checkout src -- gone":            "edit gone through git; edit . in its repository",
		"git init new":                        "edit new in its repository",
		"git update-index --add a":            "read a through git",
		"git update-index --force-remove a":   "",
		"git rm --cached a":                   "",
		"git rm -n a":                         "",
		"git rm --help a":                     "",
		"git stash list":                      "",
		"docker run -v ~:/h -v data:/d img":   "read ~ -r by a mount",
		"docker run --mount src=/a,dst=/b im": "read /a -r by a mount",
		"ln a b":                              "edit a by a hard link; read a by a hard link",
		"ln -s a b":                           "",
		"tar -x":                              "edit . by unpacking",
		"tar -xO":                             "",
		"tar -x -C src":                       "",
		"unzip -l a.zip":                      "",
	} {
		found := OfCommand(t.Context(), eventOf(t, box, "Bash", `{"command":""}`), command, box.Dir)
		if got := describe(box, &facts.Facts{Indirect: found.Indirect}); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestOnlyAShellHasBrokenShellCode(t *testing.T) {
	box := newBox(t)
	for tool, gaps := range map[string]int{"mcp__db__execute": 0, "mcp__terminal__execute": 1} {
		if got := Of(t.Context(), eventOf(t, box, tool, `{"command":"SELECT 1; END) x"}`)).Gaps; len(got) != gaps {
			t.Errorf("%s: got the gaps %v", tool, got)
		}
	}
	remote := Of(t.Context(), eventOf(t, box, "mcp__ssh__exec", `{"command":"rm -r /srv"}`)).Accesses
	if len(remote) != 1 || !remote[0].Remote {
		t.Errorf("a command behind ssh has the accesses %v", remote)
	}
}

func TestFactsAreMadeOnceForAnEvent(t *testing.T) {
	event := eventOf(t, newBox(t), "Bash", `{"command":"ls"}`)
	late, cancel := context.WithCancel(t.Context())
	cancel()
	cutShort := Of(late, event)
	first := Of(t.Context(), event)
	if first == cutShort || Of(t.Context(), event) != first {
		t.Error("want the first whole analysis to be kept, and no other")
	}
	other := *event
	other.Tool.Command = "pwd"
	if got := Of(t.Context(), &other).Calls[0].Name; got != "pwd" {
		t.Errorf("a changed copy of the event runs %s", got)
	}
}
