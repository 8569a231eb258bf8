package pathguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// changesGuards recognises the commands that reach the guards without naming a file.
func changesGuards(j *judgement, call *detector.Call) detector.Match {
	inv := call.Invocation
	if inv.Name == "go" && inv.Sub() == "run" && len(inv.Operands) > 0 {
		name, _, _ := strings.Cut(inv.Operands[0].Base().Text, "@")
		inv = program.Parse(append([]word.Word{word.Plain(name)}, inv.Operands[1:]...))
	}
	if inv.Name == "node" && strings.Contains(inv.Operand(0).Text, "@anthropic-ai/claude-code/") {
		inv = program.Parse(append([]word.Word{word.Plain("claude")}, inv.Operands[1:]...))
	}
	changes := false
	switch inv.Name {
	case "hookctl":
		if len(inv.Subs) == 0 && !inv.Operand(0).Known() {
			return detector.Maybe
		}
		changes = changesInstall(inv)
	case "approve-once":
		changes = call.HasStdin // a forged prompt
	case "work-save":
		changes = call.HasStdin // a forged call, with limits that empty the store
	case "launchctl", "tmux", "systemctl":
		changes = j.switchesOffLater(inv)
	default:
		if c := client.ByProgram(inv.Name); c != nil {
			changes = j.switchesOff(c, inv, call.World) || isApproval(call.Stdin) || slices.ContainsFunc(inv.Args, isApproval)
		}
	}
	if changes {
		return detector.Yes
	}
	return detector.No
}

// isApproval recognises the prompt with which a second client would answer for the user.
func isApproval(prompt word.Word) bool { return approval.ParseReply(prompt.Text) != nil }

func changesInstall(inv *program.Invocation) bool {
	switch sub := inv.Sub(); {
	case program.HookctlOnlyShows(inv):
		return false
	case sub == "approve":
		return len(inv.Operands) > 0
	case sub == "undo":
		return inv.Has("--force") // without it, an undo only brings back what the agent's own call changed
	default:
		return utils.HasField("install uninstall add remove trust forget", sub)
	}
}

// switchesOff reports whether a call starts a client without its hooks, for good or for one run.
func (j *judgement) switchesOff(c *client.Adapter, inv *program.Invocation, world program.Surroundings) bool {
	var args, files []string
	for i, arg := range inv.Args[1:] {
		if utils.HasField("-c --config", inv.Args[i].Text) { // a setting, which may be written with spaces
			arg = arg.With(strings.ReplaceAll(arg.Raw(), " ", ""))
		}
		args = append(args, arg.Text)
		if path, isJoined := strings.CutPrefix(arg.Raw(), "--settings="); isJoined || inv.Args[i].Text == "--settings" {
			settings, _ := world.ReadFile(arg.With(path)) // the value may be the settings themselves
			files = append(files, settings)
		}
	}
	return c.DropsHooks(append(args, files...), j.event.Env, func(name string) (string, bool) {
		value, ok := world.Getenv(name)
		return value.Text, ok
	})
}

// switchesOffLater reports whether a call gives the programs that start later a variable which drops a client's hooks.
func (j *judgement) switchesOffLater(inv *program.Invocation) bool {
	at := slices.IndexFunc(inv.Args, func(arg word.Word) bool { return utils.HasField("setenv set-environment", arg.Text) })
	if at < 0 {
		return false
	}
	// The value follows the name after an equals sign, or as the next word.
	words := strings.Fields(strings.ReplaceAll(word.Join(inv.Args[at:], " ").Text, "=", " "))
	exported := func(name string) (string, bool) {
		if at := slices.Index(words[:len(words)-1], name); at >= 0 {
			return words[at+1], true
		}
		return "", false
	}
	return slices.ContainsFunc(client.All(), func(c *client.Adapter) bool { return c.DropsHooks(nil, j.event.Env, exported) })
}
