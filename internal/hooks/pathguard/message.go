package pathguard

import (
	"fmt"
	"path/filepath"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

func (j *judgement) decision() hook.Decision {
	if j.strictest.Verdict == hook.Pass {
		return hook.Decision{Rule: j.exempt}
	}
	h := j.worst
	file, command := hook.Detail{Label: "File"}, hook.Detail{Label: "Command"}
	if h.match == facts.Maybe {
		file.Label = "File, as far as it can be known"
	}
	if h.access != nil {
		file.Text = j.describe(h)
	}
	if h.call != nil {
		command.Text = h.call.String()
	}
	d := j.strictest.Decision("Do not work around this with another tool. If it is wanted, the user can do it themselves.",
		file, hook.Detail{Label: "Unknown", Text: h.detail}, command)
	d.Grade, d.Graded = j.strictest.Finding.Grade, j.strictest.Finding.Grade > 0
	if h.path != "" && h.match == facts.Yes {
		d.Subject = j.here.PatternFor(h.path)
	}
	return d
}

// describe says what would happen to the file, and through which path if that is another.
func (j *judgement) describe(h hit) string {
	spelled := h.access.Path
	if !spelled.Known() {
		return fmt.Sprintf("%s would be %s", spelled, participle(h.access))
	}
	text := fmt.Sprintf("%s would be %s", j.here.Show(h.path), participle(h.access))
	if through := filepath.Clean(spelled.Text); through != h.path {
		text += ", through " + j.here.Show(through)
	}
	return text
}

func participle(access *facts.Access) string {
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

func isStaging(access *facts.Access) bool {
	return access.Call != nil && access.Call.Name == "git" && access.CopiedTo.Text != ""
}
