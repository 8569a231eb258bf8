package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/semver"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/sys/child"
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
	for _, needed := range e.client.Doctor.Versions {
		if semver.Compare("v"+version, "v"+needed.Since) >= 0 {
			continue
		}
		fix := fmt.Sprintf("update %s to %s or later", e.client.Name, needed.Since)
		switch {
		case needed.Key == "" && !needed.ReplacesOutput:
			e.report(Warn, fix, "%s %s %s", e.client.Name, version, needed.Otherwise)
		case slices.ContainsFunc(e.instances, func(n Numbered) bool { return dependsOn(n, needed) }):
			e.report(Fault, fix, "%s %s %s", e.client.Name, version, needed.Otherwise)
		}
	}
	return string(e.client.Name) + " " + version
}

// dependsOn reports whether an instance uses what a version brought.
func dependsOn(n Numbered, version client.Version) bool {
	if version.ReplacesOutput {
		return redacts(n)
	}
	return slices.ContainsFunc(n.Handlers, func(h settings.Handler) bool { return h.JSON.Field(version.Key) != "" })
}

func redacts(n Numbered) bool {
	entry, _ := catalog.Lookup(n.Name) // only hooks of the catalog count as instances
	return entry.Role == hook.Redactor
}

func (e *examination) clientVersion(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionDeadline)
	defer cancel()
	program, _, _ := strings.Cut(e.client.Switches.Programs, " ")
	var output strings.Builder
	_, err := child.Command{Argv: []string{program, "--version"}, Dir: "/", Env: e.Env, Stdout: &output}.Run(ctx)
	switch {
	case errors.Is(err, child.ErrNotFound):
		return "", fmt.Errorf("%s is not on PATH", program)
	case err != nil:
		return "", fmt.Errorf("%s --version: %w", program, err)
	}
	for word := range strings.FieldsSeq(output.String()) {
		if strings.Contains(word, ".") && semver.IsValid("v"+word) {
			return word, nil
		}
	}
	return "", fmt.Errorf("%s --version printed no version", program)
}

// setup describes the installed hooks to the client's own checks.
func (e *examination) setup() client.Setup {
	setup := client.Setup{Dir: e.client.Settings.Dir(e.Env), Project: e.Project, ReadTOML: readTOML, Fault: func(problem, fix string) { e.report(Fault, fix, "%s", problem) }}
	for _, file := range e.Files(e.client.Name) {
		document, _ := settings.Read(file) // checkFiles reports a broken one
		setup.Files = append(setup.Files, client.SettingsFile{Path: file.Path, Root: document.JSON})
	}
	for _, n := range e.instances {
		for _, h := range n.Handlers {
			setup.Hooks = append(setup.Hooks, client.InstalledHook{Name: n.Name, Path: n.Path, Event: h.Event, Group: h.Group, Index: h.Index, Entry: h.JSON})
		}
	}
	return setup
}

func readTOML(path string, into any) error {
	text, err := utils.ReadText(path, client.MaxSettingsSize)
	if err != nil {
		return err
	}
	return toml.Unmarshal([]byte(text), into)
}
