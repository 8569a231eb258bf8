package hook

import (
	"os"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/pkg/utils"
)

// confirmMarker starts a command that the agent confirms under -confirm-marker.
const confirmMarker = "HOOKRAIL_CONFIRMED=1"

// deliverAsk settles a guard's ask where the client would put it to nobody. It returns the
// answer for the client, and the decision for the log, in which an open question is still an ask.
func (in *Instance) deliverAsk(args []string, event *Event, d Decision) (answered, logged Decision) {
	answered = d
	switch {
	case d.Verdict != Ask || event.Name != PreToolUse:
	case in.ConfirmMarker && event.PermissionMode == "bypassPermissions" && event.Tool.Kind == ShellTool:
		if isConfirmed(event.Tool.Command) {
			return settled(d, "the agent confirmed it")
		}
		answered = refused(d, "If this is what the user wants, confirm it: run the command again with `"+confirmMarker+" ` at its very start.")
	case !event.CanPrompt():
		var code string
		var approved bool
		err := recovered(func() (err error) {
			code, approved, err = in.askByCode(args, event, d)
			return err
		})
		switch {
		case err != nil:
			answered = refused(d, "This needs the user's consent, which cannot be recorded ("+utils.Printable(err.Error())+"). Ask them to do it themselves.")
		case approved:
			return settled(d, "the user approved it once")
		default:
			answered = refused(d, "This needs the user's consent. Show them the call, and ask them to reply with just `approve "+code+
				"`, or to run `hookctl approve "+code+"` in their own terminal. Then make exactly the same call again.")
		}
	}
	return answered, d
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

// askByCode uses up this instance's approval of the call, or else asks for one.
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
	}, append([]string{in.Name, executable, os.Args[0]}, args...)...)
	if share.Use(event.Tool.UseID) {
		return share.Code, true, nil
	}
	return share.Code, false, share.Ask(d.Reason)
}

// effectOf returns the input without what a model may word differently when it repeats a call.
func effectOf(t *Tool) string {
	if !t.Input.IsObject() {
		return string(t.Input)
	}
	var members [][2]string
	for key, value := range t.Input.Members() {
		if t.Kind == MCPTool || t.Kind == OtherTool || !utils.HasField("description instruction timeout", key) {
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
