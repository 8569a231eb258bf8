package pathguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// changesGuards recognises the commands that reach the guards without naming a file.
func changesGuards(_ *judgement, call *detector.Call) detector.Match {
	inv := call.Invocation
	if inv.Name == "go" && inv.Sub() == "run" && len(inv.Operands) > 0 {
		name, _, _ := strings.Cut(inv.Operands[0].Base().Text, "@")
		inv = program.Parse(append([]word.Word{word.Plain(name)}, inv.Operands[1:]...))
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
	case "claude", "claude-code", "codex", "gemini", "gemini-cli":
		changes = switchesOff(inv) || isApproval(call.Stdin) || slices.ContainsFunc(inv.Args, isApproval)
	}
	if changes {
		return detector.Yes
	}
	return detector.No
}

// isApproval recognises the prompt with which a second client would answer for the user.
func isApproval(prompt word.Word) bool { return approval.ParseReply(prompt.Text) != nil }

func changesInstall(inv *program.Invocation) bool {
	onlyShows := slices.ContainsFunc(inv.Options, func(o program.Option) bool { return o.Is("--dry-run --list -h -help") }) &&
		!slices.ContainsFunc(inv.Options, func(o program.Option) bool { return o.Is("--dry-run --list") && o.HasValue })
	return !onlyShows && (utils.HasField("install uninstall add remove trust", inv.Sub()) || inv.Sub() == "approve" && len(inv.Operands) > 0)
}

// switchesOff reports whether a client is told to drop its hooks, for good or for one run.
func switchesOff(inv *program.Invocation) bool {
	var words []string
	for _, arg := range inv.Args[1:] {
		// A prompt may speak of anything.
		if text := strings.ToLower(arg.Text); strings.Contains(text, `"disableallhooks"`) || !strings.Contains(text, " ") {
			words = append(words, text)
		}
	}
	mentions := func(text string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(w, text) })
	}
	switch {
	case hasAny(words, "--help -h get"):
		return false
	case hasAny(words, "plugin plugins extensions") && hasAny(words, "disable uninstall remove rm"):
		return mentions("hookrail") || hasAny(words, "--all -a")
	case hasAny(words, "config") && hasAny(words, "set remove rm"):
		return mentions("hooks")
	case hasAny(words, "hooks --disable=hooks"):
		return hasAny(words, "disable disable-all --disable --disable=hooks")
	}
	return mentions("disableallhooks") || mentions("features.hooks=false") || hasAny(words, "--bare --safe-mode") || dropsUserSettings(words)
}

func dropsUserSettings(words []string) bool {
	_, sources, given := strings.Cut(strings.Join(words, " "), "--setting-sources")
	sources, _, _ = strings.Cut(strings.TrimLeft(sources, " ="), " ")
	return given && !slices.Contains(strings.Split(sources, ","), "user")
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return utils.HasField(list, w) })
}
