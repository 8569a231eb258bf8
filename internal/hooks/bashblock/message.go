package bashblock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (j *judgement) decision(grade int) hook.Decision {
	if j.strictest.Verdict == hook.Pass && j.discarded != "" {
		return hook.Decision{Rule: audit.OwnWorkRule, Reason: j.discarded, Grade: grade, Graded: true}
	}
	if j.strictest.Verdict == hook.Pass {
		return hook.Decision{Rule: j.exempt, Grade: grade, Graded: true}
	}
	hit := j.worst
	matched := hook.Detail{Label: "Matched", Text: hit.What}
	if hit.Call != nil {
		matched.Text = hit.Call.String()
	}
	if hit.Match == facts.Maybe {
		matched.Label = "May match, since part of it is unknown"
	}
	d := j.strictest.Decision("Do not work around this. If it is wanted, ask the user to run it themselves.", matched)
	d.Message.Details = append(d.Message.Details,
		hook.Detail{Label: "At stake", Text: hit.Loss}, hook.Detail{Label: "Grade", Text: fmt.Sprintf("%d (%s)", grade, facts.GradeName(grade))})
	d.Grade, d.Graded = grade, true
	if hit.Call != nil {
		d.Subject = subject(hit.Call)
	}
	return d
}

// subject returns the narrowest pattern for -allow that covers the call.
func subject(call *facts.Call) string {
	const maxWords = 8
	words := []string{utils.ShellQuote(call.Name)}
	// An exception for one cluster or account must not cover the others.
	var afterWords []string
	for i, option := range slices.Concat(call.Globals, call.Options) {
		if !call.NamesTarget(option) || !option.HasValue || !option.Value.Known() {
			continue
		}
		spelled := option.Spelled + " " + utils.ShellQuote(option.Value.Text)
		if !option.NeedsValue() {
			spelled = strings.Replace(spelled, " ", "=", 1)
		}
		if i < len(call.Globals) || leads(call, option) {
			words = append(words, spelled)
		} else {
			afterWords = append(afterWords, spelled)
		}
	}
	for _, w := range call.Words() {
		if !w.Known() || len(words) == maxWords {
			words = append(words, "*")
			break
		}
		words = append(words, utils.ShellQuote(w.Text))
	}
	for _, option := range call.Options[:min(len(call.Options), maxWords)] {
		// Values, such as a commit's message, differ from one call to the next.
		if !option.HasValue && option.Listed() {
			words = append(words, option.Spelled)
		}
	}
	return strings.Join(append(words, afterWords...), " ")
}

// leads reports whether an option stands before the call's subcommands and operands.
func leads(call *facts.Call, option program.Option) bool {
	words := call.Words()
	for _, arg := range call.Args[1:] {
		switch {
		case strings.HasPrefix(arg.Text, option.Spelled):
			return true
		case len(words) > 0 && arg.Text == words[0].Text:
			return false
		}
	}
	return false
}
