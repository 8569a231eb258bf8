package client_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/utils"
)

// TestConformance holds every client to the same contract. A client's fixtures are in testdata/NAME:
// tools.txt lists the tools that it offers, and calls.jsonl has payloads with what each must be read as.
func TestConformance(t *testing.T) {
	for _, c := range client.All() {
		t.Run(string(c.Name), func(t *testing.T) {
			t.Run("tools", func(t *testing.T) { checkTools(t, c) })
			t.Run("guards", func(t *testing.T) { checkGuards(t, c) })
			t.Run("merged", func(t *testing.T) { checkMerged(t, c) })
			t.Run("uninstall", func(t *testing.T) { checkUninstall(t, c) })
		})
	}
	for _, c := range client.Guests() {
		if len(c.Tools) > 0 {
			t.Run(string(c.Name), func(t *testing.T) { checkTools(t, c) })
		}
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	ok(t, os.MkdirAll(filepath.Dir(path), 0o700))
	ok(t, os.WriteFile(path, []byte(text), 0o600))
}

func fixture(t *testing.T, c *client.Adapter, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", string(c.Name), name))
	ok(t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func checkTools(t *testing.T, c *client.Adapter) {
	for _, name := range fixture(t, c, "tools.txt") {
		if !slices.Contains(c.ToolNames(client.AllTools), name) {
			t.Errorf("the client offers %s, which its adapter does not declare", name)
		}
	}
	kinds := map[client.ToolKind]string{
		client.OtherTool: "other", client.ShellTool: "shell", client.PowerShellTool: "powershell", client.ReadTool: "read",
		client.ChangeTool: "change", client.SearchTool: "search", client.ListTool: "list", client.FetchTool: "fetch", client.MCPTool: "mcp",
	}
	// A client that can be recognised is understood without -client.
	named := c.Name
	if c.Recognize != nil {
		named = client.Default
	}
	var covered []*client.ToolSpec
	for _, line := range fixture(t, c, "calls.jsonl") {
		call := jsontext.JSON(line)
		event, err := client.Decode(string(call.Field("payload")), named, utils.Env{"HOME=/home/u"})
		if err != nil || event.Client != c.Name || event.Name != client.PreToolUse {
			t.Errorf("%s: read as %s of %s: %v", line, event.Name, event.Client, err)
		}
		if kind, summary := kinds[event.Tool.Kind], event.Tool.Summary(); kind != call.Field("kind").Text() || summary != call.Field("summary").Text() {
			t.Errorf("%s: read as %s %q", line, kind, summary)
		}
		covered = append(covered, c.Spec(event.Tool.Name))
	}
	for i := range c.Tools {
		if spec := &c.Tools[i]; spec.Kind != client.OtherTool && !slices.Contains(covered, spec) {
			t.Errorf("calls.jsonl has no call of %s", spec.Names)
		}
	}
}

// newInstaller returns an installer for an empty home and project, with stand-ins for the binaries.
func newInstaller(t *testing.T) install.Installer {
	root := utils.Resolve(t.TempDir())
	for _, name := range append(catalog.Binaries(), "hookctl") {
		write(t, root+"/release/"+name, name)
	}
	project := root + "/home/project"
	ok(t, os.MkdirAll(project, 0o700))
	return install.Installer{Place: settings.InProject(project, utils.Env{"HOME=" + root + "/home"}), Dir: project, Executable: root + "/release/hookctl"}
}

// checkGuards sends commands to the hooks as they were installed, and reads the answers as the client does.
func checkGuards(t *testing.T, c *client.Adapter) {
	in := newInstaller(t)
	plan, err := in.Apply(install.Install{Target: install.Target{Client: c.Name, Scope: settings.User}})
	ok(t, err)
	instances, err := in.Installed(c.Name)
	ok(t, err)
	denials := func(command string) (reasons string) {
		for _, instance := range instances {
			if !instance.Handles(client.PreToolUse, c.ToolNames(client.ShellTools)[0]) {
				continue
			}
			entry, err := catalog.Lookup(instance.Name)
			ok(t, err)
			sandbox := hooktest.New(t, entry.Hook, instance.Args...)
			sandbox.Env = in.Env
			result := sandbox.Raw(string(c.ShellCall(in.Project, command)))
			if reason, denied := c.Denial(jsontext.JSON(strings.TrimSpace(result.Stdout))); denied {
				reasons += reason
			} else if result.Status != 0 {
				t.Errorf("%s failed on %q: %s", instance.Name, command, result.Stderr)
			}
		}
		return reasons
	}
	for command, rule := range map[string]string{
		install.Canary: "test-block",
		"echo {} > " + utils.ShellQuote(plan.Edits[0].Old.Path): "self.settings",
	} {
		if got := denials(command); !strings.Contains(got, rule) {
			t.Errorf("%q: got %q, want a denial by %s", command, got, rule)
		}
	}
	if got := denials("ls"); got != "" {
		t.Errorf("ls is denied: %s", got)
	}
	for _, finding := range in.Examine(t.Context(), c.Name) {
		if utils.HasField("settings binaries flags entries duplicates", finding.Check) && finding.Status != install.OK {
			t.Errorf("doctor objects to a fresh install: %+v", finding)
		}
	}
}

func checkUninstall(t *testing.T, c *client.Adapter) {
	layout := &c.Settings.Layout
	events := `"` + c.Name.NameOf(client.PreToolUse) + `": [` + string(layout.Encode(client.Entry{Command: "audit", Timeout: layout.DefaultTimeout})) + "]"
	if layout.Key != "" {
		events = `"` + layout.Key + `": {` + events + "}"
	}
	for key, value := range layout.Required.Members() {
		events += `, "` + key + `": ` + string(value)
	}
	const missing = "(no file)"
	for _, scope := range []settings.Scope{settings.User, settings.Project} {
		for _, before := range []string{missing, "", "{ }\n", "{\r\n\t" + events + "\r\n}"} {
			in := newInstaller(t)
			file, err := in.Locate(c.Name, scope)
			ok(t, err)
			if before != missing {
				write(t, file.Path, before)
			}
			_, err = in.Apply(install.Install{Target: install.Target{Client: c.Name, Scope: scope}})
			ok(t, err)
			if instances, err := in.Installed(c.Name); err != nil || len(instances) == 0 {
				t.Fatalf("%s %q: nothing is installed: %v", scope, before, err)
			}
			_, err = in.Apply(install.Uninstall{})
			ok(t, err)
			after := missing
			if data, err := os.ReadFile(file.Path); err == nil {
				after = string(data)
			}
			if after != before {
				t.Errorf("%s: %q came back as %q", scope, before, after)
			}
		}
	}
}
