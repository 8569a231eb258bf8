package client_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/hookchain"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/utils"
)

// checkMerged switches between separate and merged entries, and sends commands to the chain as it was installed.
func checkMerged(t *testing.T, c *client.Adapter) {
	for _, scope := range []settings.Scope{settings.User, settings.Project} {
		in, target := newInstaller(t), install.Target{Client: c.Name, Scope: scope}
		file, err := in.Locate(c.Name, scope)
		ok(t, err)
		var first []string
		for _, form := range []install.Form{install.Separate, install.Merged, install.Separate, install.Merged} {
			_, err := in.Apply(install.Install{Target: target, Form: form})
			ok(t, err)
			hooks := hooksIn(t, in, c, form)
			if first == nil {
				first = hooks
			}
			if !slices.Equal(hooks, first) {
				t.Errorf("%s, form %d: the hooks were\n%q\nand are\n%q", scope, form, first, hooks)
			}
		}
		if plan, err := in.Plan(install.Install{Target: target}); err != nil || !plan.Empty() {
			t.Errorf("%s: another install would change something: %v", scope, err)
		}
		for _, finding := range in.Examine(t.Context(), c.Name) {
			if utils.HasField("settings binaries flags entries duplicates", finding.Check) && finding.Status != install.OK {
				t.Errorf("%s: doctor objects: %+v", scope, finding)
			}
		}
		checkChain(t, in, file)
		_, err = in.Apply(install.Uninstall{})
		ok(t, err)
		if left, _ := os.ReadDir(filepath.Dir(file.Path)); len(left) > 0 {
			t.Errorf("%s: the uninstall left %v", scope, left)
		}
	}
}

// hooksIn lists each instance on each of its events, and checks that all have the form.
func hooksIn(t *testing.T, in install.Installer, c *client.Adapter, form install.Form) (hooks []string) {
	t.Helper()
	instances, err := in.Installed(c.Name)
	ok(t, err)
	for _, instance := range instances {
		if instance.IsChained() != (form == install.Merged) {
			t.Errorf("form %d: %s is run by %s", form, instance, instance.Program)
		}
		for _, h := range instance.Handlers {
			hooks = append(hooks, h.Event+" "+instance.String())
		}
	}
	slices.Sort(hooks)
	return hooks
}

func checkChain(t *testing.T, in install.Installer, file settings.File) {
	c := file.Adapter()
	document, err := settings.Read(file)
	ok(t, err)
	handlers := in.Handlers(document)
	call, _ := handlers[slices.IndexFunc(handlers, func(h settings.Handler) bool { return h.Event == c.Name.NameOf(client.PreToolUse) })].Chain()
	box := hooktest.NewProgram(t, hookchain.Main, in.Resolve(call.Args())...)
	box.Env = in.Env
	rules := map[string]string{install.Canary: "test-block", "ls": ""}
	if shim := c.Settings.Shim.File; shim != "" {
		path := utils.ShellQuote(filepath.Join(filepath.Dir(file.Path), shim))
		rules["echo > "+path], rules["rm -r \"$(dirname "+path+")\""] = "self.settings", "self.settings"
	}
	for command, rule := range rules {
		result := box.Raw(string(c.ShellCall(in.Project, command)))
		if reason, denied := c.Denial(jsontext.JSON(strings.TrimSpace(result.Stdout))); denied != (rule != "") || !strings.Contains(reason, rule) {
			t.Errorf("%s, %q: got %s%s", file.Scope, command, result.Stdout, result.Stderr)
		}
	}
}
