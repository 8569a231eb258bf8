package hook

import (
	"os"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/utils"
)

// confirmMarker starts a command that the agent confirms under -confirm-marker.
const confirmMarker = "HOOKRAIL_CONFIRMED=1"

// deliverAsk words a guard's ask for the user, or settles it where the client would put it to nobody. It returns
// the answer for the client, and the decision for the log, in which an open question is still an ask.
func (in *Instance) deliverAsk(args []string, event *Event, d Decision) (answered, logged Decision) {
	if d.Verdict != Ask || event.Name != PreToolUse {
		return d, d
	}
	in.tellPosture(event)
	if in.ConfirmMarker && event.PermissionMode == "bypassPermissions" && event.Tool.Kind == ShellTool {
		if isConfirmed(event.Tool.Command) {
			return settled(d, "the agent confirmed it")
		}
		return refused(d, "If this is what the user wants, confirm it: run the command again with `"+confirmMarker+" ` at its very start."), d
	}
	var approved bool
	err := recovered(func() (err error) {
		d.code, approved, err = in.askByCode(args, event, d)
		return err
	})
	switch {
	case approved:
		return settled(d, audit.ApprovedReason)
	case event.CanPrompt():
		return in.forUser(event, d), d
	case err != nil && event.IsUnattended():
		return refused(withoutAdvice(d), skipAndReport+" The question cannot be recorded ("+utils.Printable(err.Error())+")."), d
	case err != nil:
		return refused(d, "This needs the user's consent, which cannot be recorded ("+utils.Printable(err.Error())+"). Ask them to do it themselves."), d
	}
	approve := "reply with just `approve " + d.code + "`, or to run `hookctl approve " + d.code + "` in their own terminal"
	if event.IsUnattended() {
		return refused(withoutAdvice(d), skipAndReport+" It waits for seven days: in your report, ask the user to "+approve+
			". Only then make exactly the same call again."), d
	}
	return refused(d, "This needs the user's consent. Show them the call, and ask them to "+approve+". Then make exactly the same call again."), d
}

const skipAndReport = "This needs the user's consent, and nobody is here to answer. Do not wait, and do not work around it: " +
	"skip this call, go on with the rest, and report it at the end."

func withoutAdvice(d Decision) Decision {
	d.Reason = strings.TrimSuffix(d.Reason, d.advice)
	return d
}

// forUser words a question for the person who reads it in the client's prompt.
func (in *Instance) forUser(event *Event, d Decision) Decision {
	d = withoutAdvice(d)
	if way := in.wayOut(event, d); way != "" {
		d.Reason += "\nTo stop being asked: " + way + "."
	}
	return d
}

// wayOut tells the user how to end a question for good, or returns "" if the hook takes no exceptions.
func (in *Instance) wayOut(event *Event, d Decision) string {
	const maxQuoted = 80
	switch {
	case in.flags.Lookup("off") == nil:
		return ""
	case event.Tool.Kind == ShellTool:
		// hookctl why tries each exception on the installed hooks, so it names only one that works.
		quoted, command := "'COMMAND'", event.Tool.Command
		if len(command) <= maxQuoted && utils.Printable(command) == command && maskerFor(event, d.Secrets, command).Mask(command) == command {
			quoted = utils.ShellQuote(command)
		}
		return "`hookctl why " + quoted + "` prints the exception to add"
	case in.Rules != nil && slices.ContainsFunc(in.Rules(), func(rule Rule) bool { return rule.ID == d.Rule && rule.Preset != "" }):
		return "`hookctl add --extend " + in.Name + " -off " + utils.ShellQuote(d.Rule) + "` drops the rule, and `hookctl audit` suggests narrower exceptions"
	}
	return "change the flags of " + in.Name + " that `hookctl list` shows; `hookctl audit` suggests exceptions"
}

func refused(d Decision, advice string) Decision {
	d.Verdict, d.Reason, d.UpdatedInput = Deny, d.Reason+"\n"+advice, ""
	return d
}

// settled withdraws the objection, and leaves the client's own permission check in force.
func settled(d Decision, how string) (answered, logged Decision) {
	d.Verdict, d.Reason = Pass, how
	return d, d
}

// isConfirmed accepts the marker only as the whole first word, where it cannot be quoted or an argument.
func isConfirmed(command string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(command, " \t\n"), confirmMarker)
	return found && rest != "" && strings.ContainsAny(rest[:1], " \t\n;")
}

// askByCode uses up this instance's approval of the call, or else asks for one if the client will not.
// An approval counts in a client that can prompt too, since a night's run may be resumed in one.
func (in *Instance) askByCode(args []string, event *Event, d Decision) (code string, approved bool, err error) {
	store, err := approval.Open(event.Env)
	if err != nil {
		return "", false, err
	}
	// A plugin's copy of a guard runs beside the installed one, and needs a share too. So does
	// a project's entry, which starts the very same file by another name.
	executable, _ := os.Executable()
	share := store.Share(approval.Call{
		Session: event.SessionID, Dir: event.Cwd, Tool: event.Tool.Name, Input: effectOf(&event.Tool), Summary: event.Tool.Summary(),
		Masker: maskerFor(event, d.Secrets, event.Tool.Summary()),
	}, append([]string{in.Name, executable, os.Args[0]}, withoutPosture(withoutDialect(args, event.Client))...)...)
	share.Inherit(d.Reason)
	switch {
	case share.Use(event.Tool.UseID):
		return share.Code, true, nil
	case event.CanPrompt():
		share.Withdraw()
		return "", false, nil
	case event.IsUnattended():
		err = share.AskOvernight(d.Reason)
	default:
		err = share.Ask(d.Reason)
	}
	if err != nil {
		return "", false, err
	}
	share.Reopen(event.Tool.UseID)
	return share.Code, false, nil
}

// withoutDialect drops -client for a client that also runs another's entries, so that both copies of a guard are one.
func withoutDialect(args []string, name Client) []string {
	if at := slices.Index(args, "-client"); at >= 0 && at+1 < len(args) && client.Of(name).Settings.Imports.From != "" {
		return slices.Concat(args[:at], args[at+2:])
	}
	return args
}

// withoutPosture keeps a question valid when the user changes the posture before answering it.
func withoutPosture(args []string) (kept []string) {
	for i := 0; i < len(args); i++ {
		switch args[i] {
		case "-" + UnattendedFlag:
		case "-" + NotifyFlag:
			i++
		default:
			kept = append(kept, args[i])
		}
	}
	return kept
}

// remarks are the keys in which the clients have the model describe a call. They do not change what it does.
const remarks = "description instruction explanation goal summary riskLevel riskLevelReason timeout"

// effectOf returns the input without what a model may word differently when it repeats a call.
func effectOf(t *Tool) string {
	if !t.Input.IsObject() {
		return string(t.Input)
	}
	var members [][2]string
	for key, value := range t.Input.Members() {
		if t.Kind == MCPTool || t.Kind == OtherTool || !utils.HasField(remarks, key) {
			members = append(members, [2]string{key, string(value)})
		}
	}
	slices.SortStableFunc(members, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
	var text strings.Builder
	for _, member := range members {
		text.WriteString(string(Quote(member[0])) + ":" + member[1] + ",")
	}
	return text.String()
}
