// Package sessionguide is the session-guide hook: it tells the agent how to work with the guards.
package sessionguide

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const help = `session-guide tells the agent how to work with the guards when a session starts (SessionStart).

  session-guide
  session-guide -text 'Deploy only through make release.'`

const maxSettingsSize = 4 << 20

// guide stays under 200 words, since every session pays for it.
const guide = `hookrail guards check your tool calls here. They stop what would lose work or leak a secret, and are silent otherwise.
- A denial names its rule and usually an alternative. Take the alternative. If none fits, tell the user what you need and why; they can do it themselves.
- Do not route around a denial by rewording, wrapping or scripting the call, or by using another tool. Leave the hooks, their settings and their state alone.
- {CODE} Only they can approve it. Then repeat exactly that call, once.
- If a call loses work, undo it: "hookctl changes" lists calls, "hookctl undo ID" restores one.
- Put scratch files in {SCRATCH}, not in the project.
- A marker such as [REDACTED-SECRET:rule] is a redaction: it stands for a secret that was hidden from you, and the file still holds the real value. Never write a marker into a file or try to recover the value. Edit around it, and refer to secrets through environment variables.`

// What the agent does with a denial's code.
const (
	waitForUser = "If a denial gives a code, show the user the call and the code, and wait."
	goOnAlone   = "Nobody is here, so never wait. If a denial gives a code, go on, and report both to the user at the end."
)

// Hook returns the session-guide hook.
func Hook() hook.Hook {
	return hook.Hook{Name: "session-guide", Role: hook.Helper, Help: help, Flags: define}
}

func define(flags *flag.FlagSet) hook.Build {
	var lines []string
	utils.RepeatFlag(flags, &lines, "text", "add `LINE` after the guide; repeatable")
	scratch := flags.String("scratch", "", "name `DIR` as the place for scratch files (default: path-guard's -scratch, or the temp folder)")
	judge := func(_ context.Context, event *hook.Event) (hook.Decision, error) {
		if !isTimeForGuide(event) {
			return hook.Decision{}, nil
		}
		dir := *scratch
		if dir == "" {
			dir = cmp.Or(guardedScratch(event), event.Env.TempDir())
		}
		onCode := waitForUser
		if event.IsUnattended() {
			onCode = goOnAlone
		}
		text := strings.NewReplacer("{CODE}", onCode, "{SCRATCH}", utils.Printable(utils.ShellQuote(hook.FlagPath(dir, event.Env)))).Replace(guide)
		return hook.Decision{Context: strings.Join(slices.Concat([]string{text}, lines, approvedMeanwhile(event)), "\n")}, nil
	}
	return func() (hook.Policy, error) { return hook.Policy{Judge: judge}, nil }
}

// isTimeForGuide picks the start of a session, or its first call where the client would drop the text at the start.
func isTimeForGuide(event *hook.Event) bool {
	if event.Client.Can(client.IgnoresStartContext) {
		return event.Name == hook.PostToolUse && state.FirstTime(event.Env, event.SessionID, "session-guide")
	}
	return event.Name == hook.SessionStart
}

// approvedMeanwhile tells a resumed conversation of the calls that the user has approved in their terminal.
func approvedMeanwhile(event *hook.Event) (lines []string) {
	store, err := approval.Open(event.Env)
	if err != nil || event.Source != "resume" {
		return nil
	}
	for _, request := range store.Approved() {
		if request.Session == event.SessionID {
			lines = append(lines, "The user has approved "+request.Code+". Make exactly that call again, once, "+request.Where())
		}
	}
	return slices.Compact(lines) // each guard that asked has a request
}

// guardedScratch returns the folder that an installed path-guard steers temp files into, or "".
func guardedScratch(event *hook.Event) (dir string) {
	place := settings.Place{Env: event.Env, Project: event.ProjectDir()}
	var instances []settings.Instance
	for _, file := range place.Files(event.Client) {
		// Broken settings are for hookctl doctor to report. Most files are not worth parsing.
		if data, _ := utils.ReadFile(file.Path, maxSettingsSize); bytes.Contains(data, []byte("-scratch")) {
			document, _ := settings.Parse(file, string(data))
			instances = append(instances, place.Instances(document)...)
		}
	}
	for _, instance := range instances {
		for i := 0; instance.Name == "path-guard" && i < len(instance.Args); i++ {
			switch name, value, joined := strings.Cut(instance.Args[i], "="); {
			case name != "-scratch" && name != "--scratch":
			case joined:
				dir = value
			case i+1 < len(instance.Args):
				dir = instance.Args[i+1]
			}
		}
	}
	return dir
}
