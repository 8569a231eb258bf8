package presets

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// printer returns the call that prints a hole, or nil.
func (c *Case) printer(hole *word.Hole) *facts.Call {
	if hole.Call == 0 {
		return nil
	}
	return c.Calls[hole.Call-1]
}

// trace visits the holes whose text ends up in w, each with the searches that it passes on
// the way. It stops at a filter that takes the values out.
func (c *Case) trace(w word.Word, visit func(hole *word.Hole, filters []*program.Search)) {
	if w.Known() {
		return
	}
	type step struct {
		text    word.Word
		filters []*program.Search
	}
	type visited struct {
		hole     *word.Hole
		filtered bool
	}
	const maxFilters = 8
	seen := map[visited]bool{}
	for pending := []step{{text: w}}; len(pending) > 0; pending = pending[1:] {
		for hole := range pending[0].text.Holes() {
			filters, call := pending[0].filters, c.printer(hole)
			key := visited{hole, len(filters) > 0}
			if seen[key] {
				continue
			}
			seen[key] = true
			if call != nil && masks(call) || hole.Traced && isFilteredOut(hole.From[0], filters) {
				continue
			}
			visit(hole, filters)
			if call != nil && len(filters) < maxFilters {
				if search := program.SearchOf(call.Invocation); search != nil && !call.Has("--after-context --before-context --context") {
					filters = append(slices.Clip(filters), search)
				} else if search != nil || utils.HasField("sed awk jq yq", call.Name) {
					filters = append(slices.Clip(filters), &program.Search{}) // it picks, but we do not know what
				}
			}
			for _, from := range hole.From {
				pending = append(pending, step{from, filters})
			}
		}
	}
}

// isFilteredOut reports whether a search on its way drops a line of a trace.
func isFilteredOut(line word.Word, filters []*program.Search) bool {
	return slices.ContainsFunc(filters, func(search *program.Search) bool { return !keeps(search, line.String()) })
}

// masks reports whether a filter leaves only names, or a few characters.
func masks(call *facts.Call) bool {
	const harmlessLength = 12
	isShort := func(option string) bool {
		value, _ := call.Value(option)
		length, err := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(value.Text, "1-"), "-"))
		return err == nil && length <= harmlessLength && (call.Name != "cut" || strings.Contains(value.Text, "-"))
	}
	script := word.Join(slices.Concat(call.Values("-e"), call.Operands), " ").Text
	has := func(pieces ...string) bool {
		return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(script, piece) })
	}
	switch call.Name {
	case "cut":
		fields, _ := call.Value("-f")
		return fields.Text == "1" || isShort("-c -b")
	case "head", "tail":
		return isShort("-c")
	case "sed":
		return has(".*/", ".+/", ".*$/", ".+$/", ".*#", ".*|", "s/./") && !has(`\2`) && !has(`=\(.*`, "=(.*")
	case "awk":
		return has("$1", "length") && !has("$0", "$2", "$NF") || has("length($", "substr($")
	case "jq", "yq":
		return has("keys", "length", ".metadata", ".name", "has(") && !has(".value", "@base64d")
	case "grep", "rg":
		return call.Has("-o") && !has("=.", "=[", ".*")
	}
	return false
}

func (c *Case) printsCredential() (finding Finding) {
	c.trace(word.Join(c.Printed, ""), func(hole *word.Hole, filters []*program.Search) {
		if finding.Match == facts.Yes {
			return
		}
		var latest Finding
		switch call := c.printer(hole); {
		case c.listsEnvironment(hole):
			latest = c.credentialVariables(call, filters)
			latest.Call = call
		case hole.Origin == word.Variable:
			latest = c.credentialVariable(hole)
		case call != nil && utils.HasField("printenv declare typeset jq", call.Name):
			latest = when(slices.ContainsFunc(call.Operands, func(operand word.Word) bool {
				owner, name, _ := strings.Cut(operand.Text, ".")
				if call.Name == "jq" {
					return (owner == "env" || owner == "$ENV") && c.holdsCredential(name)
				}
				return c.holdsCredential(operand.Text)
			}))
			latest.Call = call
		case call != nil && (yieldsCredential(call) || len(filters) == 0 && rendersComposeSecrets(call)):
			latest = Finding{Match: facts.Yes, Call: call}
		}
		if latest.Match > finding.Match {
			finding = latest
		}
	})
	return finding
}

// holdsCredential judges a variable by its value if the environment has it, and else by its name.
func (c *Case) holdsCredential(name string) bool {
	value, set := c.Env.Lookup(name)
	if !set {
		return secrets.TellingName(name)
	}
	const shortest = 8 // a switch or a number is no credential
	return len(value) >= shortest && (secrets.TellingName(name) && !strings.HasPrefix(value, "/") || secrets.Mask(value) != value)
}

func (c *Case) credentialVariable(hole *word.Hole) Finding {
	if !hole.Secret && !c.holdsCredential(hole.Name) {
		return Finding{}
	}
	finding := found("$%s", hole.Name)
	for _, call := range c.Calls {
		for source := range call.Output.Holes() {
			if source == hole || source.Call == call.Number && slices.ContainsFunc(source.From, func(from word.Word) bool { return from.Hole() == hole }) {
				finding.Call = call
			}
		}
	}
	// A script is full of variables that it sets in ways that we miss.
	if _, set := c.Env.Lookup(hole.Name); !set && finding.Call != nil && finding.Call.InScript() {
		return Finding{}
	}
	return finding
}

func (c *Case) listsEnvironment(hole *word.Hole) bool {
	call := c.printer(hole)
	switch {
	case hole.Origin == word.Variable:
		return hole.Name == word.AllVariables
	case hole.Origin == word.File:
		return strings.HasPrefix(hole.Path.Text, "/proc/") && strings.HasSuffix(hole.Path.Text, "/environ")
	case call == nil || call.AsksForHelp() || call.Has("--version"):
		return false
	}
	return program.ListsEnvironment(call.Invocation)
}

// credentialVariables names the credentials that a listing of the environment would show.
func (c *Case) credentialVariables(call *facts.Call, filters []*program.Search) Finding {
	var names []string
	consider := func(name, line string) {
		if !slices.Contains(names, name) && !slices.ContainsFunc(filters, func(search *program.Search) bool { return !keeps(search, line) }) {
			names = append(names, name)
		}
	}
	remote := call != nil && call.Remote
	for _, entry := range c.Env {
		if name, _, _ := strings.Cut(entry, "="); !remote && c.holdsCredential(name) {
			consider(name, entry)
		}
	}
	const maxNames = 5
	for _, name := range c.Assigned {
		if len(names) <= maxNames && secrets.TellingName(name) {
			consider(name, name+"=x")
		}
	}
	if file := c.exportedFile(); file.Match != facts.No && len(filters) == 0 {
		names = append(names, "the variables from "+file.Loss)
	}
	switch {
	case len(names) > 0:
		return found("%s", strings.Join(names[:min(len(names), maxNames)], ", "))
	case slices.ContainsFunc(filters, seeksCredentials):
		// The shell has what the user's profile adds, which a hook cannot see.
		return found("the variables that the search is for")
	case remote && len(filters) == 0:
		return Finding{Match: facts.Maybe, Loss: "whatever credentials are in the environment there"}
	}
	return Finding{}
}

// exportedFile finds export $(cat .env) and the like.
func (c *Case) exportedFile() (file Finding) {
	for _, call := range c.Calls {
		if call.Name != "export" {
			continue
		}
		for hole := range word.Join(call.Operands, "").Sources() {
			if hole.Origin == word.File && file.Match == facts.No {
				file = c.secretAmong(call, []word.Word{hole.Path})
			}
		}
	}
	return file
}

func keeps(search *program.Search, line string) bool {
	if !search.Inverted {
		return search.Finds(line)
	}
	dropped := *search
	dropped.Inverted = false
	return !dropped.Finds(line) || dropped.Finds("\x00") // the second: the pattern is not understood
}

func seeksCredentials(search *program.Search) bool {
	patterns := word.Join(search.Patterns, "|").Text
	return !search.Inverted && slices.ContainsFunc(strings.Split(patterns, "|"), func(pattern string) bool {
		return secrets.TellingName(pattern) || strings.EqualFold(strings.Trim(pattern, `\()_=^`), "key")
	})
}
