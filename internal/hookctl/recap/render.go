package recap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Text returns a conversation as one screen for a terminal.
func (c *Conversation) Text() string {
	const itemsOnScreen, width = 4, 70
	quote := func(text string) string { return utils.Printable(utils.Truncate(text, width)) }
	lines := []string{c.title(quote), c.course()}
	for _, s := range c.sections(quote) {
		for i, item := range s.shown(itemsOnScreen) {
			label := ""
			if i == 0 {
				label = s.label
			}
			lines = append(lines, fmt.Sprintf("  %-10s %s", label, item))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// Markdown returns a conversation for a pull request or a CI summary.
func (c *Conversation) Markdown() string {
	const itemsOnPage = 20
	lines := []string{"## " + c.title(codeSpan), "", c.course()}
	for _, s := range c.sections(codeSpan) {
		lines = append(lines, "", "**"+s.label+"**", "")
		for _, item := range s.shown(itemsOnPage) {
			lines = append(lines, "- "+item)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// codeSpan is the one place in Markdown where no link, mention, tag or emphasis is read.
func codeSpan(text string) string {
	const width = 200
	text = utils.Printable(utils.Truncate(text, width))
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// A quoter makes text that came from an agent or a repository safe in one format. All such text goes through it.
type quoter func(text string) string

type section struct {
	label string
	head  []string // always shown
	items []string
	more  string // the command that lists them all
}

func (s section) shown(limit int) []string {
	if len(s.items) <= limit+1 {
		return slices.Concat(s.head, s.items)
	}
	return slices.Concat(s.head, s.items[:limit], []string{fmt.Sprintf("and %d more (%s)", len(s.items)-limit, cmp.Or(s.more, "--format json has all"))})
}

func (c *Conversation) title(quote quoter) string {
	title := "Conversation " + quote(c.Session)
	if c.Client != "" {
		title += " of " + quote(c.Client)
	}
	return title + " in " + quote(c.Folder)
}

// course says how long it ran, and how it ended.
func (c *Conversation) course() string {
	if c.Started.IsZero() {
		return "The log has no record of it."
	}
	ending := map[Ending]string{
		Finished:    "The agent finished.",
		Held:        "It was held, to keep a secret from the model.",
		Interrupted: "It was closed before the agent had finished.",
		Closed:      "It was closed.",
		Running:     "It seems to be running.",
		Silent:      "It went silent, and no end is recorded.",
	}[c.Ending]
	return fmt.Sprintf("Started %s, ran for %s, made %s. %s",
		c.Started.Local().Format("2006-01-02 15:04"), spell(c.Ended.Sub(c.Started)), utils.Plural(c.Calls, "call"), ending)
}

func spell(d time.Duration) string {
	if d < time.Minute {
		return d.Round(time.Second).String()
	}
	return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
}

func (c *Conversation) sections(quote quoter) []section {
	all := []section{
		c.files(quote),
		{label: "Commits", items: each(c.Commits, func(commit Commit) string {
			return quote(shortID(commit.ID)) + " " + quote(commit.Subject) + " on " + quote(commit.Branch)
		})},
		{label: "Pushes", items: each(c.Pushes, func(push Push) string { return push.describe(quote) })},
		{label: "Stopped", more: "hookctl log", items: each(c.Stopped, func(stop Stop) string { return stop.describe(quote) })},
		{label: "Secrets", items: each(c.Secrets, func(secret Secret) string {
			fate := "redacted in the output of "
			if !secret.Redacted {
				fate = "may have reached the model in the output of "
			}
			return quote(secret.Rule) + " " + fate + quote(secret.Call)
		})},
		{label: "Lost", more: "hookctl changes", items: each(c.Lost, func(loss Loss) string { return loss.describe(quote) })},
		{label: "Discarded", items: each(c.Discarded, func(d Discard) string {
			text := "its own work, " + quote(d.What) + ", by " + quote(d.Call)
			if d.Undo != "" {
				text += "; to put it back: " + quote(d.Undo)
			}
			return text
		})},
		{label: "Waiting", more: "hookctl approve", items: each(c.Waiting, func(w Waiting) string {
			return quote(w.Call) + "; to allow it: " + quote("hookctl approve "+w.Code)
		})},
	}
	if c.Gate != nil {
		all = append(all, section{label: "Gate", items: []string{c.Gate.describe(quote)}})
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.head)+len(s.items) == 0 })
}

func each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func shortID(id string) string { return id[:min(len(id), 7)] }

// files lists the largest changes first.
func (c *Conversation) files(quote quoter) section {
	if len(c.Files) == 0 {
		return section{label: "Files", head: []string{"no change is recorded"}}
	}
	var added, removed int
	size := func(f File) int { return *cmp.Or(f.Added, new(0)) + *cmp.Or(f.Removed, new(0)) }
	files := slices.SortedStableFunc(slices.Values(c.Files), func(a, b File) int { return size(b) - size(a) })
	items := each(files, func(f File) string {
		if f.Added == nil {
			return f.Change + " " + quote(f.Path)
		}
		added, removed = added+*f.Added, removed+*f.Removed
		return fmt.Sprintf("%s %s +%d -%d", f.Change, quote(f.Path), *f.Added, *f.Removed)
	})
	return section{label: "Files", head: []string{fmt.Sprintf("%s, +%d -%d", utils.Plural(len(files), "file"), added, removed)}, items: items, more: "hookctl changes"}
}

func (p Push) describe(quote quoter) string {
	if p.Call != "" {
		return "ran " + quote(p.Call)
	}
	return quote(shortID(p.ID)) + " to " + quote(p.Branch)
}

func (s Stop) describe(quote quoter) string {
	verb := map[audit.Incident]string{audit.Ask: "asked about ", audit.Denial: "denied ", audit.Hold: "held after "}[audit.Incident(s.Kind)]
	text := verb + quote(s.Call) + " (" + quote(strings.TrimSpace(s.Hook+" "+s.Rule)) + ")"
	if s.Times > 1 {
		text += fmt.Sprintf(", %d times", s.Times)
	}
	if s.LetRun {
		text += "; you let it run"
	}
	return text
}

func (l Loss) describe(quote quoter) string {
	const few = 2
	text := strings.Join(each(l.Paths[:min(len(l.Paths), few)], quote), ", ")
	if len(l.Paths) > few {
		text += fmt.Sprintf(" and %d more", len(l.Paths)-few)
	}
	if text += ", by " + quote(l.Call); l.Restored {
		return text + "; it is back"
	}
	return text + "; to put it back: " + quote(l.Undo)
}

func (g *Gate) describe(quote quoter) string {
	text, known := map[string]string{
		"green": "green", "unchanged": "green", gateRed: "red",
		"released":   "not green, and the agent was released",
		"skipped":    "not run, since nothing was changed",
		"refused":    "green, but the default policy kept a command from running",
		"untrusted":  "not run, since the folder is not trusted",
		"unreadable": "not run, since it cannot be read",
	}[g.Result]
	if !known {
		text = quote(g.Result)
	}
	if g.Command != "" {
		text += ": " + quote(g.Command)
	}
	if g.RedRuns > 0 {
		text += " (" + utils.Plural(g.RedRuns, "red run") + ")"
	}
	return text
}
