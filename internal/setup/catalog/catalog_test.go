package catalog

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

func TestEveryHookCanBeInstalled(t *testing.T) {
	place := settings.Place{Env: utils.Env{"HOME=" + t.TempDir()}, Project: t.TempDir()}
	for _, entry := range All() {
		if len(entry.Triggers) == 0 || !utils.HasField(settings.HookNames, entry.Name) {
			t.Errorf("%s is missing from registrationOf or settings.HookNames", entry.Name)
		}
		for _, args := range [][]string{entry.Args, slices.Concat(entry.Args, entry.SoleGate)} {
			if _, err := Load(entry.Name, place.Resolve(args), place.Env); err != nil {
				t.Errorf("%s %q: %v", entry.Name, args, err)
			}
		}
	}
}

func TestEveryBinaryIsListed(t *testing.T) {
	binaries, err := os.ReadDir("../../../cmd")
	if err != nil {
		t.Fatal(err)
	}
	for _, binary := range binaries {
		if name := binary.Name(); name != "hookctl" && !slices.Contains(Names(), name) {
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
