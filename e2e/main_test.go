//go:build e2e

package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// isolatedVar marks the second run of the test binary, which has no network but loopback.
const isolatedVar = "HOOKRAIL_E2E_ISOLATED"

// Under this name the test binary is a compiled program that removes the folder drafts, which no guard can foresee.
const carelessProgram = "tidy-up"

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == carelessProgram {
		check(os.RemoveAll("drafts"))
		return
	}
	if os.Getenv(isolatedVar) != "" {
		check(raiseLoopback())
		os.Exit(m.Run())
	}
	// Installing needs the network, so it comes first.
	tools := strings.Fields("claude codex gemini copilot qwen grok droid opencode1 opencode2 kilo pi goreleaser hookctl prettier shfmt gitleaks betterleaks")
	if flag.Parse(); *measuresCost {
		tools = []string{"claude", "cc-safety-net"}
	}
	for _, name := range tools {
		_, err := toolPath(name)
		check(err)
	}
	self, err := os.Executable()
	check(err)
	again := exec.Command(self, os.Args[1:]...)
	again.Env = append(os.Environ(), isolatedVar+"=1")
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	if err := startIsolated(again); err != nil {
		fmt.Fprintf(os.Stderr, "e2e: no network namespace (%v); only their proxy settings keep the clients on the mock\n", err)
		os.Exit(m.Run())
	}
	check(again.Wait())
}

func check(err error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

// toolPath returns the path of a pinned tool, which is installed on first use.
func toolPath(name string) (string, error) {
	tool := exec.Command("scripts/tool", name)
	tool.Dir, tool.Stderr = "..", os.Stderr
	path, err := tool.Output()
	return strings.TrimSpace(string(path)), err
}
