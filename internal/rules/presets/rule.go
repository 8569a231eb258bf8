// Package presets holds bash-block's built-in rules, and applies them to a command's facts.
//
// A rule is one table entry. Its examples are run by the tests, and docs/presets.md is generated
// from the tables. They are static data, so a rule costs nothing until its program is called.
package presets

import (
	"context"
	"fmt"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/loss"
	"github.com/hookrail/hookrail/internal/saved/own"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Preset is a named set of rules.
type Preset struct {
	Name    string
	Summary string
	OptIn   bool // only its own name turns it on
	Rules   []Rule
}

// Rule is one built-in rule. It looks at calls, or else at accesses, gaps or the whole command.
type Rule struct {
	ID      string
	Verdict hook.Verdict // Deny what is almost never intended; Ask for what is sometimes right
	Grade   int          // 1 can be undone, 2 is hard to undo or leaves the machine, 3 is irreversible
	Reason  string       // what would be lost
	Instead string

	// A call must match one of the patterns in Match, or else be one of the space-separated
	// Programs. Both use the usual names from the grammars. A call that one of Unless
	// covers, a dry run, and --help never match. Then Call, if set, has the last word.
	Match    []string
	Programs string
	Domain   program.Domain // stands for all its programs
	AnyCall  bool           // stands for every program
	Unless   []string
	Call     func(*Case, *facts.Call) Finding

	// A call that can only destroy what the command has made passes, unless the rule sets
	// ReadsStatements: statements may turn to another database, so that rule decides for itself.
	ReadsStatements bool

	Access  func(*Case, *facts.Access) Finding
	Gap     func(*Case, facts.Gap) Finding
	Command func(*Case) Finding

	// Examples that this rule must stop, and that no rule may stop. The tests judge them in a project
	// with uncommitted work; see the package testworld. "tidy: " before one picks a clean project.
	Stops, Passes []string
}

// Case is one command under judgement.
type Case struct {
	*facts.Facts
	Ctx    context.Context // carries a workspace cache
	Env    utils.Env
	Places *place.Map

	Session string // the conversation that makes the call
	Dir     string // where its agent stands

	ownWork *own.Work
	judge   *loss.Judge
	reads   map[int][]*facts.Access // by the number of their call
	traced  map[*facts.Access]bool  // reads whose content has been followed
}

// loss returns the judge of what the command would lose, which remembers its answers.
func (c *Case) loss() *loss.Judge {
	if c.judge == nil {
		c.judge = loss.NewJudge(c.Ctx, c.Facts, c.Env, c.Places)
	}
	return c.judge
}

// Finding is a rule's answer. The zero value is no match.
type Finding struct {
	Match facts.Match
	Loss  string      // what exactly would be lost: "3 modified files: src/main.go, ..."
	Lost  loss.Loss   // the same as data, if that is all the rule objects to
	Limit string      // for a Maybe: the limit that kept the rule from reading on. It counts as a gap, also in a script
	Call  *facts.Call // for a Command rule: the call to blame, if there is one
}

// found returns a certain match with a description of the loss.
func found(format string, args ...any) Finding {
	return Finding{Match: facts.Yes, Loss: fmt.Sprintf(format, args...)}
}

// when returns a certain match, or none.
func when(holds bool) Finding {
	if holds {
		return Finding{Match: facts.Yes}
	}
	return Finding{}
}
