package install

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// timeoutMargin lets a hook answer for its own deadline before the client gives up on it.
const timeoutMargin = 5 * time.Second

// triggersOf returns those of a hook's triggers that the client has.
func triggersOf(entry catalog.Entry, client hook.Client) []catalog.Trigger {
	return slices.DeleteFunc(slices.Clone(entry.Triggers), func(t catalog.Trigger) bool {
		claudeOnly := t.Event == hook.PostToolUseFailure || t.Event == hook.PostToolBatch || t.Event == hook.ConfigChange ||
			t.Event == hook.PreCompact || t.Tools == catalog.PromptTools
		return claudeOnly && client != hook.Claude
	})
}

func matcherOf(tools catalog.Tools, client hook.Client) string {
	shell, change := "Bash|Monitor|PowerShell", "Write|Edit|NotebookEdit"
	switch client {
	case hook.Codex:
		shell, change = "Bash", "apply_patch"
	case hook.Gemini:
		shell, change = "^run_shell_command$", "^(write_file|replace)$"
	}
	return [...]string{
		catalog.AllTools: "", catalog.ShellTools: shell, catalog.ChangeTools: change, catalog.PromptTools: "CronCreate|ScheduleWakeup|SendMessage",
	}[tools]
}

// registration is one instance of a hook, ready to be written.
type registration struct {
	catalog.Entry
	client   hook.Client
	launcher string // the shell text that starts the binary
	args     []string
	deadline time.Duration // the policy's own
}

// register checks the flags, so that no entry is written that would block every call.
func register(place settings.Place, client hook.Client, entry catalog.Entry, launcher string, args []string) (registration, error) {
	instance, err := catalog.Load(entry.Name, place.Resolve(args), place.Env)
	if err != nil {
		return registration{}, fmt.Errorf("%s: %w", entry.Name, err)
	}
	r := registration{entry, client, launcher, args, deadlineOf(instance)}
	if !utf8.ValidString(launcher + strings.Join(args, " ")) {
		return registration{}, fmt.Errorf("%q is not UTF-8, so JSON cannot hold it", r.command())
	}
	return r, nil
}

func deadlineOf(instance *hook.Instance) time.Duration {
	return cmp.Or(instance.Timeout, hook.DefaultTimeout)
}

// command holds the flags itself, since some clients ignore "args".
func (r registration) command() string {
	words := []string{r.launcher}
	for _, arg := range r.args {
		words = append(words, quote(arg, r.client))
	}
	return strings.Join(words, " ")
}

func (r registration) timeout() hook.JSON {
	whole := (r.deadline + timeoutMargin + time.Second - 1).Truncate(time.Second)
	return hook.JSON(strconv.FormatInt(int64(whole/settings.TimeoutUnit(r.client)), 10))
}

// group returns the matcher group for one trigger.
func (r registration) group(trigger catalog.Trigger) hook.JSON {
	entry := `"type":"command","command":` + jsonString(r.command()) + `,"timeout":` + r.timeout()
	if r.Blocks(trigger.Event) && r.client != hook.Gemini {
		entry += `,"onFailure":"block"`
	}
	var matcher hook.JSON
	if pattern := matcherOf(trigger.Tools, r.client); pattern != "" {
		matcher = `"matcher":` + jsonString(pattern) + ","
	}
	return "{" + matcher + `"hooks":[{` + entry + "}]}"
}
