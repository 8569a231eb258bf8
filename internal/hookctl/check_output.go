package hookctl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/pkg/utils"
)

func findingCells(f permit.Finding) []string {
	reason := f.Reason
	if f.Expect != "" && f.Failed() {
		reason = "EXPECTED " + string(f.Expect) + ". " + reason
	} else if f.Expect == permit.Deny {
		reason = "As expected. " + reason
	}
	return []string{string(f.Effect), cmp.Or(f.ActionID, "-"), cmp.Or(f.Tool, "-"), f.Kind, f.RuleID, cmp.Or(f.Subject, "-"), reason}
}

func outcome(report permit.Report) string {
	result, totals := "Passed", report.Totals
	if !report.OK {
		result = "Failed"
	}
	text := fmt.Sprintf("%s: %s (%d allow, %d warn, %d deny)", result, utils.Plural(len(report.Findings), "action"), totals.Allow, totals.Warn, totals.Deny)
	if missed := slices.DeleteFunc(slices.Clone(report.Findings), func(f permit.Finding) bool { return f.Expect == "" || !f.Failed() }); len(missed) > 0 {
		text += fmt.Sprintf(", %d not as expected", len(missed))
	}
	if len(report.Integrity) > 0 {
		text += ", " + utils.Plural(len(report.Integrity), "duplicate id")
	}
	return text + "."
}

func (a *App) printEffects(report permit.Report) error {
	header := []string{"EFFECT", "ACTION", "TOOL", "KIND", "RULE", "EVIDENCE", "REASON"}
	err := printRows(a, false, slices.Concat(report.Integrity, report.Findings), header, func(f permit.Finding) []string {
		f.Subject = utils.Truncate(f.Subject, cellWidth)
		return findingCells(f)
	})
	a.printf("\n%s\n", outcome(report))
	return err
}

func (a *App) printMarkdown(report permit.Report) error {
	var page strings.Builder
	fmt.Fprintf(&page, "# Policy: %s\n\n%s\n\n", markdownText(report.Policy), outcome(report))
	page.WriteString("| Effect | Action | Tool | Kind | Rule | Evidence | Reason |\n|---|---|---|---|---|---|---|\n")
	for _, finding := range slices.Concat(report.Integrity, report.Findings) {
		for _, cell := range findingCells(finding) {
			page.WriteString("| " + markdownText(cell) + " ")
		}
		page.WriteString("|\n")
	}
	_, err := a.Stdout.Write([]byte(page.String()))
	return err
}

// markdownText keeps text from ending its cell, or from becoming a link, emphasis or HTML.
// What is plain already stays unescaped, since people also read the source.
func markdownText(text string) string {
	var out strings.Builder
	text = utils.Printable(text)
	active := `\|[<`
	for _, paired := range []string{"`", "*", "~", "$"} {
		if strings.Count(text, paired) > 1 {
			active += paired
		}
	}
	if strings.Contains(text, ";") {
		active += "&" // it may start an entity
	}
	inWord := false // where an underscore starts no emphasis
	for _, r := range text {
		if strings.ContainsRune(active, r) || r == '_' && !inWord {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' && inWord
	}
	return out.String()
}
