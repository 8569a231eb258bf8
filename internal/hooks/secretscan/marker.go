package secretscan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A model that has read a redacted text may write it back, with the marker or a stand-in of its own
// where the secret was. So a marker may go only where it is known to be a quotation.

const (
	markerRule     = "redaction-marker"
	searchPrograms = "grep egrep fgrep zgrep ugrep rg ag git"
)

func denyMarker(marker, where string) hook.Decision {
	return hook.Rule{
		ID: markerRule, Verdict: hook.Deny,
		Reason:  "[" + marker + "] only stands for a secret that was hidden from you; in " + where + " it would take the real value's place",
		Instead: "make small edits whose old and new text both leave the marker out, so that the secret stays as it is. To copy a file, use cp",
	}.Decision()
}

func denyStandIn(standIn, where string) hook.Decision {
	return hook.Rule{
		ID: markerRule, Verdict: hook.Deny,
		Reason: standIn + " would take the place of a real secret in " + where + ", and its value would be lost",
		Instead: "make small edits that leave that line as it is. If the user wants the secret out of the file, " +
			"have them save it, then delete the line or read it from an environment variable",
	}.Decision()
}

func anyMarker(text string) string {
	return secrets.FirstMarker(text, func(string) bool { return true })
}

// checkChangeForStandIns judges a change to a file whose text is before.
func checkChangeForStandIns(c checker.Checker, change hook.Change, before string) hook.Decision {
	where := c.Relative(change.Path)
	if marker := secrets.FirstMarker(change.New, func(marker string) bool { return !strings.Contains(before, marker) }); marker != "" {
		return denyMarker(marker, where)
	}
	// The file quotes any marker already, so what counts is whether it loses a secret.
	marker, replaced := anyMarker(change.New), before
	if change.Op != hook.WriteFile {
		if marker == "" {
			return hook.Decision{} // an edit's old text shows that the model knows what it replaces
		}
		replaced = cmp.Or(change.Old, before)
	}
	lost := lostSecrets(c, checker.Source{Path: change.Path, Text: replaced}, change.New)
	if marker != "" && len(lost) > 0 {
		return denyMarker(marker, where)
	}
	if standIn := standInFor(lost, before, change.New); standIn != "" {
		return denyStandIn(standIn, where)
	}
	return hook.Decision{}
}

// lostSecrets returns the first secrets of a text that after lacks.
func lostSecrets(c checker.Checker, before checker.Source, after string) (lost []checker.Hit) {
	hits := c.Find(before)
	if len(hits) == 0 {
		return nil
	}
	kept := map[string]bool{}
	for _, hit := range c.Find(checker.Source{Path: before.Path, Text: after}) {
		kept[hit.Value] = true
	}
	for _, hit := range hits {
		if len(lost) < maxReported && !kept[hit.Value] && !strings.Contains(after, before.Text[hit.Start:hit.End]) {
			lost = append(lost, hit)
		}
	}
	return lost
}

// standInFor returns what after has in the place of a lost secret, if that is a stand-in. The place is a new
// line that starts like the secret's. The word "redacted" counts anywhere, since the file may have a new layout.
func standInFor(lost []checker.Hit, before, after string) string {
	if len(lost) == 0 {
		return ""
	}
	if strings.Count(strings.ToLower(after), "redacted") > strings.Count(strings.ToLower(before), "redacted") {
		return "REDACTED"
	}
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[strings.TrimSpace(line)] = true
	}
	bare := strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "", "`", "", "\r", "", "\n", "", "\ufeff", "").Replace
	var leads []string
	for _, hit := range lost {
		start, _ := secrets.LineAt(before, hit.Start)
		leads = append(leads, bare(before[max(start, hit.Start-maxLead):hit.Start]))
	}
	for line := range strings.Lines(after) {
		if old[strings.TrimSpace(line)] {
			continue
		}
		line, _, _ = strings.Cut(line, " #")
		line = bare(line)
		for _, lead := range leads {
			if value := valueAfter(lead, line); secrets.IsStandIn(value) {
				return value
			}
		}
	}
	return ""
}

// maxLead is how much of the text before a secret identifies its place.
const maxLead = 40

// valueAfter returns the value that follows lead in a line without spaces and quotes, or "".
func valueAfter(lead, line string) string {
	_, value, found := strings.Cut(line, lead)
	value, _, _ = strings.Cut(value, "</")
	if end := strings.IndexAny(value, ",;@&)}"); end >= 0 {
		value = value[:end]
	}
	if !found || len(value) > maxLead {
		return "" // prose
	}
	return value
}

// checkCommandForStandIns judges a command that may hold a marker or another stand-in.
func checkCommandForStandIns(c checker.Checker, found *facts.Facts, command string) hook.Decision {
	if d := checkWritesForStandIns(c, found); d.Verdict != hook.Pass {
		return d
	}
	marker := anyMarker(command)
	if marker == "" {
		return hook.Decision{}
	}
	unseen := slices.ContainsFunc(found.Gaps, facts.Gap.Hides)
	if unseen || slices.ContainsFunc(found.Calls, func(call *facts.Call) bool { return mayStoreMarker(found, call) }) {
		return denyMarker(marker, "what this command writes")
	}
	return hook.Decision{}
}

func checkWritesForStandIns(c checker.Checker, found *facts.Facts) hook.Decision {
	for _, access := range found.Accesses {
		if !access.Role.Changes() {
			continue
		}
		change := hook.Change{Op: hook.EditFile, Path: access.Path.Text, New: writtenBy(access)}
		if marker := markerPrintedInto(found, access.Content); marker != "" {
			change.New += "\n[" + marker + "]"
		}
		if access.Role == program.Write && access.Content != nil && access.Content.Known() {
			change.Op = hook.WriteFile
		}
		if !mayReplaceSecret(change) {
			continue
		}
		var before string
		if !access.Remote {
			before, _ = checker.ReadFile(change.Path) // all is new in a file that is missing
		}
		if d := checkChangeForStandIns(c, change, before); d.Verdict != hook.Pass {
			return d
		}
	}
	return hook.Decision{}
}

// mayStoreMarker reports whether a call is given a marker, and may put it where the analysis cannot see.
func mayStoreMarker(found *facts.Facts, call *facts.Call) bool {
	if call.Effect.Grade() == 0 || postsNewText(call) {
		return false
	}
	given := append(slices.Clone(call.Args), call.Stdin)
	for _, variable := range found.Assigned {
		value, _ := call.World.Getenv(variable)
		given = append(given, value)
	}
	all := word.Join(given, "\n")
	return anyMarker(textOf(&all)) != "" || markerPrintedInto(found, &all) != ""
}

// markerPrintedInto returns a marker that a filter such as awk or jq may print into a text, because
// its script holds one. A search prints only what its files have.
func markerPrintedInto(found *facts.Facts, text *word.Word) string {
	if text == nil {
		return ""
	}
	for hole := range text.Sources() {
		if hole.Call == 0 {
			continue
		}
		printer := found.Calls[hole.Call-1]
		if marker := anyMarker(word.Join(printer.Args, " ").Text); marker != "" && !utils.HasField(searchPrograms, printer.Name) {
			return marker
		}
	}
	return ""
}

// postsNewText reports whether a call only adds a message, which replaces nothing.
func postsNewText(call *facts.Call) bool {
	if call.Name == "git" {
		return utils.HasField("commit tag", call.Sub())
	}
	if call.Name != "gh" && call.Name != "glab" || len(call.Args) < 3 {
		return false
	}
	noun, verb := call.Args[1].Text, call.Args[2].Text
	return noun == "search" || utils.HasField("issue pr mr", noun) && utils.HasField("create comment note review list", verb)
}

// checkInputForStandIns judges a tool whose input we do not know, such as an MCP server's.
func (in *inspection) checkInputForStandIns(ctx context.Context) hook.Decision {
	tool := &in.event.Tool
	if !secrets.MayHoldStandIn(string(tool.Input)) {
		return hook.Decision{}
	}
	c, _ := in.checker(ctx) // a scanner's failure is reported when the input itself is scanned
	found := action.Of(ctx, in.event)
	if action.RunsCommands(tool) {
		return checkCommandForStandIns(c, found, string(tool.Input))
	}
	changesFile := slices.ContainsFunc(found.Accesses, func(access *facts.Access) bool { return access.Role.Changes() })
	if client.IsLocalTool(in.event.Client, tool) && !changesFile || client.HasTrait(in.event.Client, tool, client.Web) {
		return hook.Decision{} // the client's own tools pass text between agents, or look it up
	}
	for key, text := range tool.Input.Strings() {
		if marker := anyMarker(text); marker != "" && !onlyQuotes(tool.Name, key, text) {
			return denyMarker(marker, "the input of "+tool.Name)
		}
	}
	for _, access := range found.Accesses {
		content := cmp.Or(tool.Input.Field("content"), tool.Input.Field("contents"), tool.Input.Field("text")).Text()
		if access.Role == program.Write && content != "" {
			before, _ := checker.ReadFile(access.Path.Text) // a file that is missing loses nothing
			return checkChangeForStandIns(c, hook.Change{Op: hook.WriteFile, Path: access.Path.Text, New: content}, before)
		}
	}
	return hook.Decision{}
}

// onlyQuotes reports whether a field of an MCP tool's input is searched for, or goes into a new message.
func onlyQuotes(tool, key, text string) bool {
	has := func(words []string, list string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return utils.HasField(list, w) })
	}
	if at := strings.LastIndex(tool, "__"); at >= 0 {
		tool = tool[at+len("__"):] // the server's name says nothing
	}
	verbs, field := utils.NameWords(tool), utils.NameWords(key)
	switch {
	case has(field, "pattern regex"):
		return true
	case has(field, "query sql"):
		return !has(utils.NameWords(text), "update insert upsert replace merge alter create set mutation")
	case has(verbs, "update edit set replace patch put write upsert modify save"):
		return false
	}
	isMessage := has(verbs, "comment message reply issue review") || has(verbs, "pull merge") && has(verbs, "request")
	return has(verbs, "search grep find") || isMessage && has(verbs, "add create post send reply")
}
