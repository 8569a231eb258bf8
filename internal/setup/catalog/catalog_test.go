package catalog

import (
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

var update = flag.Bool("update", false, "rewrite the generated lists of hooks and file flags")

func TestEveryHookCanBeInstalled(t *testing.T) {
	place := settings.Place{Env: utils.Env{"HOME=" + t.TempDir()}, Project: t.TempDir()}
	for _, entry := range All() {
		if len(entry.Triggers) == 0 {
			t.Errorf("%s is registered for no event", entry.Name)
		}
		for _, args := range [][]string{entry.Args, slices.Concat(entry.Args, entry.SoleGate)} {
			if _, err := Load(entry.Name, place.Resolve(args), place.Env); err != nil {
				t.Errorf("%s %q: %v", entry.Name, args, err)
			}
		}
	}
}

// commonFileFlags are those that every hook has.
var commonFileFlags = []string{"config", "log"}

func TestEveryFileFlagIsDeclared(t *testing.T) {
	for _, entry := range All() {
		instance, _ := entry.Load([]string{"-h"}, nil)
		var found []string
		instance.FlagSet().VisitAll(func(f *flag.Flag) {
			if placeholder, _ := flag.UnquoteUsage(f); placeholder == "FILE" && !slices.Contains(commonFileFlags, f.Name) {
				found = append(found, f.Name)
			}
		})
		if !slices.Equal(found, slices.Sorted(slices.Values(entry.FileFlags))) {
			t.Errorf("%s takes a FILE with %q, but its Registration declares %q", entry.Name, found, entry.FileFlags)
		}
	}
}

func TestGeneratedNamesAreCurrent(t *testing.T) {
	const path = "../registration/names.go"
	fileFlags := slices.Clone(commonFileFlags)
	for _, entry := range All() {
		fileFlags = append(fileFlags, entry.FileFlags...)
	}
	names, flags := strings.Join(Names(), " "), strings.Join(fileFlags, " ")
	switch {
	case names == registration.HookNames && flags == registration.FileFlags:
	case !*update:
		t.Errorf("%s is stale; run `go test ./internal/setup/catalog -update`", path)
	default:
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		current := strings.NewReplacer(registration.HookNames, names, registration.FileFlags, flags).Replace(string(text))
		if err := os.WriteFile(path, []byte(current), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryBinaryIsListed(t *testing.T) {
	binaries, err := os.ReadDir("../../../cmd")
	if err != nil {
		t.Fatal(err)
	}
	for _, binary := range binaries {
		if name := binary.Name(); name != "hookctl" && !slices.Contains(Binaries(), name) {
			t.Errorf("cmd/%s is missing from hooks.go", name)
		}
	}
}

func TestHookctlDoesNotLinkTheSDK(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", "../../../cmd/hookctl").Output()
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(packages), "anthropic-sdk-go") {
		t.Error("hookctl imports the Anthropic SDK, which only cmd/llm-judge may")
	}
}
