package tune

import (
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// stemOf returns what a command pattern does and to which cluster or account, without the things that it does it to.
// It is "" for a program such as rm or git, whose operands alone tell the harmless call from the grave one.
func stemOf(subject string) (stem string, hasTarget bool) {
	texts, _ := shlex.Split(subject) // a subject that is no pattern has no stem
	if len(texts) < 2 {
		return "", false
	}
	var words []word.Word
	for _, text := range texts {
		words = append(words, word.Plain(text))
	}
	inv := program.Parse(words)
	if !inv.Operates() {
		return "", false
	}
	parts := []string{inv.Name}
	for _, w := range inv.Words()[:min(max(len(inv.Subs), inv.Verb().Index+1), len(inv.Words()))] {
		parts = append(parts, w.Text)
	}
	for _, option := range slices.Concat(inv.Globals, inv.Options) {
		if inv.NamesTarget(option) {
			parts, hasTarget = append(parts, option.Spelled, option.Value.Text), true
		}
	}
	return strings.Join(parts, "\x00"), hasTarget
}

// commonPattern returns the words that all of subjects have, which share a stem.
func commonPattern(subjects []string) string {
	common, _ := shlex.Split(subjects[0]) // each has been split before
	for _, subject := range subjects[1:] {
		words, _ := shlex.Split(subject)
		common = slices.DeleteFunc(common, func(w string) bool { return !slices.Contains(words, w) })
	}
	for i, w := range common {
		if w != "*" {
			common[i] = utils.ShellQuote(w)
		}
	}
	return strings.Join(common, " ")
}
