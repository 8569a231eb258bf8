package install

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/semver"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const versionDeadline = 20 * time.Second

// checkClient compares the client's version with the oldest ones on which each feature was seen to work.
func (e *examination) checkClient(ctx context.Context) string {
	version, err := e.clientVersion(ctx)
	if err != nil {
		e.report(Warn, "put the client on PATH", "the version is unknown: %v", err)
		return ""
	}
	need := func(status Status, used bool, since, otherwise string) {
		if used && semver.Compare("v"+version, "v"+since) < 0 {
			e.report(status, fmt.Sprintf("update %s to %s or later", e.client, since), "%s %s %s", e.client, version, otherwise)
		}
	}
	uses := func(key string) bool {
		return slices.ContainsFunc(e.instances, func(n Numbered) bool {
			return slices.ContainsFunc(n.Handlers, func(h settings.Handler) bool { return h.JSON.Field(key) != "" })
		})
	}
	redacts := slices.ContainsFunc(e.instances, func(n Numbered) bool { return n.Name == "secret-scan" })
	switch e.client {
	case hook.Claude:
		need(Fault, uses("args"), "2.1.141", `ignores "args", so those hooks run without their flags`)
		need(Fault, redacts, "2.1.141", "ignores replaced output, so secret-scan cannot redact")
		need(Fault, uses("onFailure"), "2.1.303", `ignores "onFailure", so a call runs when a guard is missing or killed`)
	case hook.Codex:
		need(Warn, true, "0.177.4", "is older than the one that hookrail is tested with")
	case hook.Gemini:
		need(Warn, true, "0.72.0", "is older than the one that hookrail is tested with")
	}
	return string(e.client) + " " + version
}

func (e *examination) clientVersion(ctx context.Context) (string, error) {
	program := e.LookPath(string(e.client))
	if program == "" {
		return "", fmt.Errorf("%s is not on PATH", e.client)
	}
	ctx, cancel := context.WithTimeout(ctx, versionDeadline)
	defer cancel()
	command := exec.CommandContext(ctx, program, "--version")
	command.Env, command.Dir, command.WaitDelay = e.Env, "/", time.Second
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", program, err)
	}
	for word := range strings.FieldsSeq(string(output)) {
		if strings.Contains(word, ".") && semver.IsValid("v"+word) {
			return word, nil
		}
	}
	return "", fmt.Errorf("%s --version printed no version", program)
}

// codexConfig is what config.toml says about hooks.
type codexConfig struct {
	Features struct{ Hooks *bool }
	Hooks    struct {
		State map[string]struct { // by "FILE:event:group:index"
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool
		}
	}
}

func (e *examination) checkCodexConfig() {
	var config codexConfig
	for _, file := range e.Files(hook.Codex) {
		path := filepath.Join(filepath.Dir(file.Path), "config.toml")
		if !exists(path) {
			continue
		}
		text, err := utils.ReadText(path, maxManifest)
		if err == nil {
			err = toml.Unmarshal([]byte(text), &config)
		}
		if err != nil {
			e.report(Fault, "mend the file", "%s: %v", path, err)
		} else if on := config.Features.Hooks; on != nil && !*on {
			e.report(Fault, "delete that setting", "%s has hooks = false under [features]", path)
			return
		}
	}
	untrusted := 0
	for _, n := range e.instances {
		for _, h := range n.Handlers {
			state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", n.Path, snakeCase(h.Event), h.Group, h.Index)]
			if state.TrustedHash == "" || state.Enabled != nil && !*state.Enabled {
				untrusted++
			}
		}
	}
	if untrusted > 0 {
		e.report(Fault, codexTrust, "%d entries are untrusted or disabled in config.toml", untrusted)
	}
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' {
			out.WriteByte('_')
		}
		out.WriteRune(r)
	}
	return strings.ToLower(out.String())
}
