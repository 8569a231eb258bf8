package pathguard

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxMoves is the number of temp names that one call may have rewritten.
const maxMoves = 32

// rewrite returns the call's input with the strays moved, and whether only paths have changed in it.
func (j *judgement) rewrite(strays []*facts.Access, moved moves) (input hook.JSON, ok bool) {
	tool, scratch := &j.event.Tool, j.flagPath(j.scratch)
	if len(moved) > maxMoves || utils.ShellQuote(scratch) != scratch && tool.Kind == hook.ShellTool {
		return "", false
	}
	keys, before, prefix := "file_path notebook_path path", strays[0].Path.Text, ""
	if tool.Kind == hook.ShellTool {
		keys, before = "command", tool.Command
	}
	after, spelledOut := before, 0
	for _, access := range strays {
		if access.Call != nil && access.Call.Name == "mktemp" {
			prefix = "export TMPDIR=" + scratch + "; "
		} else if strings.HasPrefix(access.Spelled.Text, "/") && strings.Contains(before, access.Spelled.Text) {
			spelledOut++
		}
	}
	replaced := 0
	for from, to := range moved {
		var count int
		after, count = replacePath(after, from, to)
		replaced += count
	}
	input = tool.Input.MapStrings(func(key, text string) string {
		if utils.HasField(keys, key) && text == before {
			return prefix + after
		}
		return text
	})
	// A mention that is no access, in a message or a file's text, must stay as it is.
	return input, input != tool.Input && replaced <= spelledOut
}

// replacePath replaces a path where it stands as a whole word, or as the start of a longer path.
func replacePath(text, from, to string) (result string, count int) {
	const boundaries = " \t\n'\"<>=;|&()"
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, from)
		out.WriteString(before)
		if !found {
			return out.String(), count
		}
		starts := out.Len() == 0 || before != "" && strings.IndexByte(boundaries, before[len(before)-1]) >= 0
		if starts && (after == "" || strings.IndexByte(boundaries+"/", after[0]) >= 0) {
			out.WriteString(to)
			count++
		} else {
			out.WriteString(from)
		}
		text = after
	}
}

// isWholeRewrite analyses the rewritten call. It must do the same to the moved files, and nothing in it
// may still lead to their old place. The other guards see only the original, so it must not lead anywhere new either.
func (j *judgement) isWholeRewrite(input hook.JSON, moved moves) bool {
	event, err := hook.NewToolEvent(j.event.Tool.Name, input, j.event.Cwd, j.event.Env)
	if err != nil {
		return false
	}
	again := j.begin(j.ctx, event)
	again.here = j.here
	again.judgeFacts(action.Of(j.ctx, event))
	isMovedAlike := func(before, after *facts.Access) bool { return j.isMovedAlike(before, after, moved) }
	if again.strictest.Verdict != hook.Pass || !slices.EqualFunc(j.facts.Accesses, again.facts.Accesses, isMovedAlike) {
		return false
	}
	return !again.mentionsOldPlace(moved)
}

// isMovedAlike compares an access with its counterpart in the rewritten call.
func (j *judgement) isMovedAlike(before, after *facts.Access, moved moves) bool {
	old, now := filepath.Clean(before.Path.Prefix()), filepath.Clean(after.Path.Prefix())
	switch want := moved.apply(old); {
	case want == old:
		return now == old
	case !j.inScratch(j.here.Real(now)):
		return false // it was left behind, or a link leads out of the scratch folder
	default:
		// mktemp's made-up name depends on its place in the command, which the export has changed.
		return now == want || strings.Contains(old, "XXXXXXXX")
	}
}

// mentionsOldPlace looks through all that the call hands to its programs, in whatever form: a mount, a URL, an option, inline code.
func (j *judgement) mentionsOldPlace(moved moves) bool {
	mentions := func(text word.Word, inScript bool) bool {
		for from, to := range moved {
			if mayLeadTo(strings.ReplaceAll(text.Raw(), filepath.Dir(to), "SCRATCH"), from, !inScript) {
				return true
			}
		}
		return false
	}
	for _, call := range j.facts.Calls {
		words := append([]word.Word{call.Stdin, call.Dir}, call.Args...)
		if slices.ContainsFunc(words, func(w word.Word) bool { return mentions(w, call.InScript()) }) {
			return true
		}
	}
	command, _ := action.Command(j.event) // also a variable that is only exported
	return slices.ContainsFunc(j.facts.Accesses, func(a *facts.Access) bool { return mentions(a.Path, a.InScript()) }) ||
		mentions(word.Plain(command), false)
}

// mayLeadTo reports whether raw text names the entry of a temp folder. If loosely, so does the
// folder as a whole, or with a wildcard or an unknown part in the entry's place.
func mayLeadTo(raw, entry string, loosely bool) bool {
	root, name := filepath.Dir(entry), filepath.Base(entry)
	for {
		before, after, found := strings.Cut(raw, root)
		if !found {
			return false
		}
		raw = after
		if endsInsidePath(before) || after != "" && isNameByte(after[0]) {
			continue // another folder, such as ./tmp or /tmpfs
		}
		next := strings.TrimLeft(after, "/")
		if end := strings.IndexAny(next, "/ \t\n'\"`<>;:,|&()"); end >= 0 {
			next = next[:end]
		}
		isVague := next == "" || next == "." || !word.IsPlain(next)
		if next == name || loosely && isVague {
			return true
		}
	}
}

// endsInsidePath reports whether text ends with the start of a path, and not with an option such as -i.
func endsInsidePath(text string) bool {
	last := text[strings.LastIndexAny(text, " \t\n'\"=:")+1:]
	return last != "" && isNameByte(last[len(last)-1]) && last[0] != '-'
}

func isNameByte(c byte) bool {
	return strings.IndexByte("._-~", c) >= 0 || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
}
