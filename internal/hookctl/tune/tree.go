package tune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
)

// Node is a call, an access or a gap, with what it leads to.
type Node struct {
	Kind     string   `json:"kind"` // "call", "gap", or the role of an access, such as "delete"
	Text     string   `json:"text"`
	Notes    []string `json:"notes,omitempty"`
	Children []*Node  `json:"children,omitempty"`
}

// Tree arranges a command's facts by the call that led to each. dir is where the command starts.
func Tree(found *facts.Facts, dir string, masker secrets.Scanner) []*Node {
	// nodes[n] is call number n, and nodes[0] the command itself.
	nodes := []*Node{{Children: []*Node{}}}
	scopes := []facts.Scope{{}}
	add := func(parent int, kind, text string, notes ...string) *Node {
		for i, note := range notes {
			notes[i] = masker.Mask(note)
		}
		node := &Node{Kind: kind, Text: masker.Mask(text), Notes: notes}
		nodes[parent].Children = append(nodes[parent].Children, node)
		return node
	}
	accesses := slices.Concat(found.Accesses, found.Indirect)
	slices.SortStableFunc(accesses, func(a, b *facts.Access) int { return cmp.Compare(a.Step, b.Step) })
	addAccesses := func(step int) {
		for ; len(accesses) > 0 && accesses[0].Step <= step; accesses = accesses[1:] {
			access, parent := accesses[0], accesses[0].Parent
			if access.Call != nil {
				parent = access.Call.Number
			}
			add(parent, access.Role.String(), strings.TrimSuffix(access.Path.String(), "/."), accessNotes(access)...)
		}
	}
	addAccesses(0)
	for _, call := range found.Calls {
		nodes = append(nodes, add(call.Parent, "call", call.String(), scopeNotes(call.Scope, scopes[call.Parent], dir)...))
		scopes = append(scopes, call.Scope)
		addAccesses(call.Number)
	}
	for _, gap := range found.Gaps {
		notes := []string{gap.Kind.String()}
		if gap.Hides() {
			notes = append(notes, "could hide any command")
		}
		add(gap.Parent, "gap", gap.Detail, notes...)
	}
	return nodes[0].Children
}

// scopeNotes says how a call's surroundings differ from those of the call that led to it.
func scopeNotes(scope, outer facts.Scope, start string) (notes []string) {
	if len(scope.Route) > len(outer.Route)+1 || scope.Parent == 0 && len(scope.Route) > 0 {
		notes = append(notes, "via "+facts.Route(scope))
	}
	if scope.Source != outer.Source {
		notes = append(notes, "from "+scope.Where())
	}
	if scope.Remote {
		notes = append(notes, "remote")
	} else if dir := scope.Dir.String(); dir != start {
		notes = append(notes, "in "+dir)
	}
	return notes
}

func accessNotes(access *facts.Access) (notes []string) {
	if access.Recursive {
		notes = append(notes, "recursive")
	}
	if access.Filter != nil {
		notes = append(notes, "some entries")
	}
	if access.MovedTo.Text != "" {
		notes = append(notes, "moved to "+access.MovedTo.String())
	}
	if access.Means != program.Directly {
		notes = append(notes, access.Means.String())
	}
	if access.Call == nil {
		notes = append(notes, "redirection")
	}
	return notes
}
