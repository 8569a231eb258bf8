package pathguard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// What a call shows of a .env file is worked out on the file's real lines, and again on a copy whose secrets
// are scrambled. If both give the same, then no secret shows, however the filters cut the lines up.

// envText is a .env file, or what filters have made of it.
type envText struct {
	real, scrambled string
	longer          string // the real file with one more line, which only a filter that picks nothing lets through

	isRough bool // a filter on the way is not followed, so this is all that the result may be made of
	isMixed bool // there are other lines around it
}

const extraLine = "\x01=\x02\n"

func (t envText) through(replay *program.Replay, label string) envText {
	if replay == nil || t.isRough || t.isMixed && !replay.PerLine {
		t.isRough = true
		return t
	}
	result := envText{real: replay.Apply(t.real, label), scrambled: replay.Apply(t.scrambled, label), longer: replay.Apply(t.longer, label), isMixed: t.isMixed}
	if len(result.real) > program.MaxReplayed {
		return t.through(nil, "")
	}
	return result
}

// envFile is a .env file as one access finds it.
type envFile struct {
	file
	text envText

	calls []*facts.Call
	holes map[*word.Hole]*envText // nil for a hole that has nothing of the file
}

// openEnvFile returns nil for a file whose lines cannot be known.
func (j *judgement) openEnvFile(f file) *envFile {
	if f.access.Remote || !f.access.Path.Known() {
		return nil
	}
	data, err := utils.ReadFile(f.path, program.MaxReplayed)
	added, isKnown := j.addedEarlier(f)
	text := string(data) + added
	if err != nil || !isKnown || strings.ContainsAny(text, "\x00\x01\x02") {
		return nil
	}
	longer := strings.TrimSuffix(text, "\n") + "\n" + extraLine
	return &envFile{
		file: f, text: envText{real: text, scrambled: scramble(text, secrets.InEnvText(text)), longer: longer},
		calls: j.facts.Calls, holes: map[*word.Hole]*envText{},
	}
}

// addedEarlier returns what the command has appended to a file before an access, and whether the rest is still
// as on disk. An edit that leaves the secrets alone does not count; any other is stopped itself.
func (j *judgement) addedEarlier(f file) (added string, isKnown bool) {
	for _, earlier := range j.facts.Accesses {
		if earlier == f.access {
			break
		}
		switch {
		case !earlier.Role.Changes() || filepath.Clean(earlier.Path.Text) != f.path:
		case earlier.Role == program.Append && earlier.Content != nil && earlier.Content.Known():
			added += earlier.Content.Text
		case earlier.Role == program.Append || earlier.Role == program.Write:
			return "", false
		}
	}
	return added, true
}

// scramble changes each letter and digit of the secrets. The first few of a long one stay, since they only tell its kind.
func scramble(text string, spans []secrets.Span) string {
	const long, telling = 24, 4
	out := []byte(text)
	for _, span := range spans {
		if span.End-span.Start >= long {
			span.Start += telling
		}
		for i := span.Start; i < span.End; i++ {
			switch c := text[i]; {
			case c >= 'a' && c <= 'z':
				out[i] = 'a' + (c-'a'+13)%26
			case c >= 'A' && c <= 'Z':
				out[i] = 'A' + (c-'A'+13)%26
			case c >= '0' && c <= '9':
				out[i] = '0' + (c-'0'+5)%10
			case !strings.ContainsRune("\"' \r\n=_-", rune(c)):
				out[i] = 'x'
			}
		}
	}
	return string(out)
}

// reveals reports whether text shows a secret of the file, or all of its values.
func (e *envFile) reveals(text *envText) bool {
	if text == nil {
		return false
	}
	if text.real != text.scrambled {
		return true
	}
	for line := range strings.Lines(e.text.longer) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if !strings.HasPrefix(name, "#") && !strings.Contains(text.longer, value) {
			return false
		}
	}
	return true
}

// inWord returns what a word holds of the file, or nil.
func (e *envFile) inWord(w word.Word) *envText {
	var found *envText
	for hole := range w.Holes() {
		found = joinTexts(found, e.inHole(hole))
	}
	if found != nil && w.Hole() == nil {
		// Text around a hole may join its first and last lines, so no later filter can be trusted to drop them.
		isWholeLines := strings.Trim(w.Fill(func(*word.Hole) string { return "" }).Text, "\n") == ""
		return &envText{found.real, found.scrambled, found.longer, found.isRough || !isWholeLines, true}
	}
	return found
}

func joinTexts(a, b *envText) *envText {
	switch {
	case a == nil:
		return b
	case b == nil || *a == *b:
		return a
	case len(a.real) > program.MaxReplayed:
		return &envText{scrambled: "too long to tell", isRough: true}
	}
	return &envText{a.real + b.real, a.scrambled + b.scrambled, a.longer + b.longer, a.isRough || b.isRough, true}
}

func (e *envFile) inHole(hole *word.Hole) *envText {
	text, seen := e.holes[hole]
	if !seen {
		text = e.workOut(hole)
		e.holes[hole] = text
	}
	return text
}

func (e *envFile) workOut(hole *word.Hole) *envText {
	isFile := hole.Origin == word.File && (hole.Path.Text == e.access.Path.Text || filepath.Clean(hole.Path.Text) == e.path)
	if isFile {
		text := e.text
		text.isMixed = hole.Path.IsGlob()
		return &text
	}
	var call *facts.Call
	if hole.Call > 0 {
		call = e.calls[hole.Call-1]
	}
	if call != nil && call == e.access.Call && e.access.Role == program.Read {
		return e.filteredBy(call, hole)
	}
	inputs := slices.DeleteFunc(slices.Clone(hole.From), func(from word.Word) bool { return from.Text == "" })
	input := e.inWord(word.Join(inputs, "\n"))
	switch {
	case input == nil || call != nil && keepsOnlyNames(call):
		return nil
	case call == nil:
		return new(input.through(nil, ""))
	}
	return new(input.through(program.ReplayOf(call.Invocation), ""))
}

// filteredBy returns what the call that opens the file prints of it.
func (e *envFile) filteredBy(call *facts.Call, printed *word.Hole) *envText {
	replay, text, label := program.ReplayOf(call.Invocation), e.text, ""
	isPicked := e.access.Path.IsGlob() || e.access.Filter != nil && e.access.Search == nil
	isOneOfSeveral := !e.named || isPicked || len(printed.From) > 2
	if isOneOfSeveral {
		label = e.access.Spelled.Text + strings.TrimPrefix(e.path, filepath.Clean(e.access.Path.Text))
		text.isMixed = replay != nil && !replay.PerFile
	}
	if picks := program.AwkPicks(call.Invocation); replay == nil && picks != nil {
		text = text.through(picks, label)
	}
	text = text.through(replay, label)
	text.isMixed = isOneOfSeveral
	return &text
}

// showsNoSecret reports whether a command picks from a .env file only what is no secret.
func (j *judgement) showsNoSecret(f file) bool {
	e := j.openEnvFile(f)
	if e == nil {
		return false
	}
	if call := f.access.Call; call != nil {
		printed := e.inWord(call.Output)
		isOnlyFilter := call.Effect == program.ReadOnly || program.ReplayOf(call.Invocation) != nil
		if printed == nil {
			return false
		}
		if (isOnlyFilter || program.AwkPicks(call.Invocation) != nil) && !e.reveals(printed) {
			return true
		}
		if !isOnlyFilter {
			return false
		}
	}
	flow := j.flow()
	reveals := func(w word.Word) bool { return j.ctx.Err() != nil || e.reveals(e.inWord(w)) }
	return !slices.ContainsFunc(flow.escaping, reveals) && !slices.ContainsFunc(flow.words, reveals) && !flow.printsAfter(f.access)
}

// listsNoSecret reports whether the filters after env or printenv leave none of the secrets that a file has set.
func (j *judgement) listsNoSecret(f file) bool {
	e := j.openEnvFile(f)
	if e == nil || strings.Contains(e.text.real, "$") { // one value may be made from another
		return false
	}
	asListed := strings.NewReplacer("export ", "", `"`, "", "'", "").Replace
	e.text = envText{real: asListed(e.text.real), scrambled: asListed(e.text.scrambled), longer: asListed(e.text.longer), isMixed: true}
	for _, call := range j.facts.Calls {
		if !program.ListsEnvironment(call.Invocation) {
			continue
		}
		if !utils.HasField("env printenv", call.Name) || len(call.Options) > 0 { // set and export -p print another format
			return false
		}
		for hole := range call.Output.Holes() {
			e.holes[hole] = &e.text
		}
	}
	flow := j.flow()
	return !slices.ContainsFunc(slices.Concat(flow.escaping, flow.words), func(w word.Word) bool { return e.reveals(e.inWord(w)) })
}

// toolShowsNoSecret is showsNoSecret for a client's own tools.
func (j *judgement) toolShowsNoSecret(f file) bool {
	var replay *program.Replay
	switch tool := &j.event.Tool; {
	case f.access.Search != nil && f.access.Means == program.Directly && !tool.Multiline:
		replay = f.access.Search.Replay()
	case tool.Kind == client.ReadTool && tool.Lines.Last > 0:
		replay = &program.Replay{Apply: func(text, _ string) string {
			lines := slices.Collect(strings.Lines(text))
			return strings.Join(lines[min(max(tool.Lines.First-1, 0), len(lines)):min(tool.Lines.Last, len(lines))], "")
		}}
	default:
		return false
	}
	e := j.openEnvFile(f)
	return e != nil && !e.reveals(new(e.text.through(replay, "")))
}

// sparesSecrets reports whether a change leaves each line with a secret as it is.
func (j *judgement) sparesSecrets(f file) bool {
	e := j.openEnvFile(f)
	if e == nil || isShellCode(f) {
		return false
	}
	after, ok := e.changed(&j.event.Tool)
	if !ok {
		return false
	}
	kept := map[string]bool{}
	for line := range strings.Lines(after) {
		kept[strings.TrimRight(line, "\r\n")] = true
	}
	scrambled := strings.Split(e.text.scrambled, "\n")
	for i, line := range strings.Split(e.text.real, "\n") {
		if line != scrambled[i] && !kept[strings.TrimRight(line, "\r")] {
			return false
		}
	}
	return true
}

// changed returns the file's text after the access, if it is an edit that can be worked out.
func (e *envFile) changed(tool *client.Tool) (after string, ok bool) {
	var text *envText
	switch call := e.access.Call; {
	case tool.Kind == client.ChangeTool:
		return e.editedBy(tool.Changes)
	case call == nil:
	case e.access.Role == program.Edit:
		text = new(e.text.through(program.ReplayOf(call.Invocation), ""))
	case utils.HasField("mv cp", call.Name) && e.access.Content != nil: // a filtered copy takes the file's place
		text = e.inWord(*e.access.Content)
	}
	if text == nil || text.isRough {
		return "", false
	}
	return text.real, true
}

func (e *envFile) editedBy(changes []client.Change) (after string, ok bool) {
	after = strings.ReplaceAll(e.text.real, "\r\n", "\n")
	for _, change := range changes {
		if change.Path != e.access.Path.Text {
			continue
		}
		// A client may match the old text loosely, so what is not found as it stands could be any line.
		if change.Op != client.EditFile || change.Old == "" || !strings.Contains(after, change.Old) {
			return "", false
		}
		if len(change.New)*strings.Count(after, change.Old) > program.MaxReplayed {
			return "", false
		}
		after, ok = strings.ReplaceAll(after, change.Old, change.New), true
	}
	return after, ok
}
