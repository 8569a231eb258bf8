package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

func (e *examination) checkEntries() string {
	for _, n := range e.instances {
		entry, err := catalog.Lookup(n.Name)
		if err != nil || n.Err != nil {
			continue
		}
		where := n.Name + ", in " + n.Path + ","
		if !slices.ContainsFunc(entry.Triggers, func(t registration.Trigger) bool { return n.Handles(t.Event, sampleTool(t, e.client)) }) {
			e.report(Fault, "run "+e.removal(n)+" and add it again", "%s is on no event or tool that it judges", where)
		}
		for _, h := range n.Handlers {
			e.checkEntry(n, h, where, entry.Blocks(hook.PreToolUse) && h.Event == n.Client.NameOf(hook.PreToolUse))
		}
	}
	e.checkLostEntries()
	return "events, matchers and timeouts fit"
}

// checkEntry examines one entry of an instance. guards says that the call must not run without its answer.
func (e *examination) checkEntry(n Numbered, h settings.Handler, where string, guards bool) {
	layout := n.Layout()
	failClosed := layout.FailClosed
	switch timeout, deadline := h.Timeout(layout), deadlineOf(n.Hook); {
	case timeout <= deadline:
		e.report(Fault, fmt.Sprintf("raise its %q", layout.TimeoutKey), "%s is cut off after %s, before its own deadline of %s", where, timeout, deadline)
	case h.JSON.Field("async") == "true":
		e.report(Fault, `delete "async"`, "%s is asynchronous, so its answer is ignored", where)
	case !layout.TakesArgs && len(jsontext.Elements(h.JSON.Field("args"))) > 0:
		e.report(Fault, `move the flags into "command"`, `%s has "args", which %s ignores`, where, n.Client)
	case guards && h.JSON.Field("if") != "":
		e.report(Warn, `delete "if"`, `%s has an "if", which misses wrapped commands`, where)
	case guards && failClosed.Key != "" && h.JSON.Field(failClosed.Key) != failClosed.Value:
		e.report(Warn, fmt.Sprintf("add %q: %s", failClosed.Key, failClosed.Value), "%s lets the call run if its binary is missing or killed", where)
	}
}

// checkLostEntries finds what install wrote and is gone, as when another tool rewrote "hooks".
func (e *examination) checkLostEntries() {
	p, err := e.newPlan()
	if err != nil {
		e.report(Fault, "", "%v", err)
		return
	}
	for _, file := range e.Files(e.client.Name) {
		for _, entry := range catalog.All() {
			for _, trigger := range triggersOf(entry, e.client.Name) {
				present := func(n Numbered) bool { return n.Name == entry.Name && n.Handles(trigger.Event, "") }
				if p.manifest.recordOf(file).main(entry.Name) != nil && !slices.ContainsFunc(e.instances, present) {
					e.report(Warn, e.reinstall(file.Scope), "%s is no longer on %s in %s", entry.Name, file.Client.NameOf(trigger.Event), file.Path)
				}
			}
		}
	}
}

// sampleTool names a tool that a trigger must cover, or "" if any will do.
func sampleTool(trigger registration.Trigger, c *client.Adapter) string {
	if trigger.Tools != client.ShellTools && trigger.Tools != client.CommandTools {
		return ""
	}
	return c.ToolNames(client.ShellTools)[0]
}

func (e *examination) checkDuplicates() string {
	for i, n := range e.instances {
		for at, h := range n.Handlers {
			if slices.ContainsFunc(n.Handlers[:at], sameTrigger(h)) {
				e.report(Fault, "delete one of the entries", "%s is registered twice for %s in %s", n, h.Event, n.Path)
			}
		}
		for _, first := range e.instances[:i] {
			overlaps := slices.ContainsFunc(n.Handlers, func(h settings.Handler) bool { return slices.ContainsFunc(first.Handlers, sameTrigger(h)) })
			if first.Name == n.Name && overlaps {
				e.checkPair(first, n)
			}
		}
	}
	return "no hook is registered twice"
}

// checkPair examines two instances of one hook that are called for the same event.
func (e *examination) checkPair(first, second Numbered) {
	entry, _ := catalog.Lookup(first.Name) // only hooks of the catalog count as instances
	switch {
	case !slices.Equal(entry.WithProjectFile(first.Args), entry.WithProjectFile(second.Args)):
		if redacts(first) {
			e.report(Warn, "give both the same rules, or keep one", "%s and %s both redact, and the client keeps only the later answer", first, second)
		}
	// Both are needed: the project's entries protect teammates, and the user's protect other projects.
	case first.Scope == settings.User && second.Scope == settings.Project:
		e.report(Warn, "keep the team's exceptions in "+hook.ProjectFolder+"/, which both read; without your own hooks, other projects would be unguarded",
			"some hooks are registered twice: in %s and in %s", first.Path, second.Path)
	default:
		status, surplus := Fault, second
		if (second.Scope == settings.Project) != (first.Scope == settings.Project) {
			status = Warn
		}
		if !second.Scope.Writable() || second.Scope == settings.Project {
			surplus = first
		}
		e.report(status, "run "+e.removal(surplus), "%s is registered twice: in %s and in %s", second, first.Path, second.Path)
	}
}

func sameTrigger(h settings.Handler) func(settings.Handler) bool {
	all := func(matcher string) bool { return matcher == "" || matcher == "*" }
	return func(other settings.Handler) bool {
		names := strings.Split(other.Matcher, "|")
		shared := slices.ContainsFunc(strings.Split(h.Matcher, "|"), func(name string) bool { return slices.Contains(names, name) })
		return other.Event == h.Event && (shared || all(h.Matcher) || all(other.Matcher))
	}
}

// misspelling finds an entry that was meant to start a hook and cannot, and so counts as no instance.
func misspelling(h settings.Handler) (fault, fix string) {
	command := h.JSON.Field("command").Text()
	words := strings.FieldsFunc(command, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`/'"`, r) })
	_, isHook := h.Hook()
	switch mistake := chainMistake(h); {
	case mistake != nil:
		return "blocks every call: " + mistake.Error(), "mend the entry's list of hooks"
	case !slices.ContainsFunc(catalog.Binaries(), func(name string) bool { return slices.Contains(words, name) }):
	case strings.Contains(command, "\u00a0-"): // pasted from a web page
		return "has a no-break space", "type a plain space"
	case h.IsBadShell():
		return "is not valid shell", "mend its quotes, or delete the entry"
	case !isHook && len(h.Calls) > 0 && filepath.IsAbs(h.Calls[0][0].Value) && !isExecutable(h.Calls[0][0].Value):
		return "starts " + h.Calls[0][0].Value + ", which is no program", `quote a path that holds spaces; with "args", the command is the path alone`
	}
	return "", ""
}
