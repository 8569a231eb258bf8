package pathguard

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
)

func (j *judgement) decision() hook.Decision {
	if j.verdict == hook.Pass {
		return hook.Decision{Rule: j.exempt}
	}
	h := j.worst
	described := h.rule.Rule
	described.Instead = cmp.Or(described.Instead, "go on without it, or ask the user")
	d := hook.Decision{Verdict: j.verdict, Rule: described.ID, Grade: h.rule.grade, Graded: h.rule.grade > 0}
	var target, command string
	if h.call != nil {
		command = h.call.String()
	}
	if h.access != nil {
		target = j.describe(h)
	}
	if h.path != "" && h.match == detector.Yes {
		d.Subject = j.quotePattern(h.path)
	}
	label := "File"
	if h.match == detector.Maybe {
		label = "File, as far as it can be known"
	}
	d.Reason = described.Explain("path-guard", secrets.Detail(label, target), secrets.Detail("Unknown", h.detail),
		secrets.Detail("Command", command), secrets.Detail("Route", detector.Route(h.scope)), secrets.Detail("In", h.scope.Script))
	if j.verdict == hook.Deny {
		d.Reason += "\nDo not work around this with another tool. If it is wanted, the user can do it themselves."
	}
	return d
}

// describe says what would happen to the file, and through which path if that is another.
func (j *judgement) describe(h hit) string {
	spelled := h.access.Path
	if !spelled.Known() {
		return fmt.Sprintf("%s would be %s", spelled, participle(h.access))
	}
	text := fmt.Sprintf("%s would be %s", j.show(h.path), participle(h.access))
	if through := filepath.Clean(spelled.Text); through != h.path {
		text += ", through " + j.show(through)
	}
	return text
}

func participle(access *detector.Access) string {
	switch {
	case access.MovedTo.Text != "":
		return "moved"
	case isStaging(access):
		return "staged in git"
	case access.CopiedTo.Text != "":
		return "copied"
	case access.Role == program.Load || access.Role == program.List:
		return "listed"
	}
	return [...]string{
		program.Read: "read", program.Create: "created", program.Append: "added to", program.Edit: "edited",
		program.Write: "written", program.Delete: "deleted", program.Chmod: "given other permissions",
	}[access.Role]
}

func isStaging(access *detector.Access) bool {
	return access.Call != nil && access.Call.Name == "git" && access.CopiedTo.Text != ""
}
