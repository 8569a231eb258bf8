// Package loss works out what a deletion, an overwrite or a git command would really lose.
//
// It looks at the disk, asks git only when the answer depends on it, and counts the earlier
// steps of the same command. When git fails or is slow, it assumes the loss.
package loss

import (
	"cmp"
	"context"
	"errors"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Kind says how grave a loss is. A graver one compares greater.
type Kind uint8

// The kinds.
const (
	Nothing       Kind = iota
	UnknownTarget      // a tree whose place cannot be worked out
	Uncommitted        // work in the project that git does not have
	Outside            // files beyond the project
	UnsetVariable      // whatever a path reaches when its variable is empty
	History            // a repository's .git
	Project            // the project as a whole
	Everything         // the disk, a system folder or the home directory
)

// Form says what an [Item] is.
type Form uint8

// The forms, in the order in which a message names them.
const (
	Folder        Form = iota // everything in it
	WholeProject              // with its history
	Records                   // a .git, or a part of one
	SharedTemp                // every program's files in a temp folder
	MovedAway                 // a place that others rely on
	Unseen                    // whatever is there: it cannot be listed
	RemoteFolder              // everything in it, on another machine
	RemotePath                // on another machine
	UnpushedRepo              // a repository whose commits are not all elsewhere
	Unstashed                 // a file whose work lay in a stash before the command
	ModifiedFile              // tracked, with edits
	UntrackedFile             // new, and not ignored
	IgnoredFile               // ignored, and private or data
	PlainFile                 // one that git does not answer for

	// These have a name in place of a path.
	Branch       // the commits that only it has
	RemoteBranch // the commits that the remote has on it
	Stash
)

// Item is one thing that would be lost.
type Item struct {
	Form Form
	// Path is real. Where that cannot be known, as on another machine, it is spelled as in the command.
	Path string
	// Commits is the number of commits that a Branch would lose, or 0 if it is unknown.
	Commits int
	// Unverified marks a file that may only have been touched, which only its filter could tell.
	Unverified bool
}

// Loss is what one step would lose. [Judge.Describe] puts it into words.
type Loss struct {
	Kind  Kind
	Match facts.Match
	Items []Item
	Cut   error  // why Items is not complete, or nil if it is
	Unset string // the variable whose emptiness leads to the loss
}

// maxItems bounds the files that are collected by walking folders.
const maxItems = 1000

var errLongList = errors.New("the list ends at 1,000 files")

// Sure returns the certain loss of one thing.
func Sure(kind Kind, form Form, path string) Loss {
	return Loss{Kind: kind, Match: facts.Yes, Items: []Item{{Form: form, Path: path}}}
}

// assumed is the loss where the check itself has failed.
func assumed(err error) Loss { return Loss{Kind: Uncommitted, Match: facts.Yes, Cut: err} }

// doubtful weakens a loss that rests on something unknown.
func (l Loss) doubtful() Loss {
	l.Match = min(l.Match, facts.Maybe)
	return l
}

// add joins another loss to this one. The more certain, and then the graver, gives the kind.
func (l *Loss) add(other Loss) {
	if cmp.Or(cmp.Compare(other.Match, l.Match), cmp.Compare(other.Kind, l.Kind)) > 0 {
		l.Kind, l.Match = other.Kind, other.Match
	}
	l.Items, l.Cut, l.Unset = append(l.Items, other.Items...), cmp.Or(l.Cut, other.Cut), cmp.Or(l.Unset, other.Unset)
}

// addWalked adds a file that a walk has found, and reports whether there is room for more.
func (l *Loss) addWalked(kind Kind, form Form, path string) bool {
	if len(l.Items) >= maxItems {
		l.add(Loss{Kind: kind, Match: facts.Yes, Cut: errLongList})
		return false
	}
	l.add(Sure(kind, form, path))
	return true
}

// Judge assesses the steps of one command.
type Judge struct {
	ctx    context.Context
	facts  *facts.Facts
	env    utils.Env
	places *place.Map

	assessed map[*facts.Access]Loss
	roots    map[string]string // of the working tree around each folder
	trees    map[string]*tree
	disk     *diskSteps
	calls    *gitcall.Command
	acting   []*facts.Call   // see gitCalls
	collided map[string]bool // the names that movedOverEachOther has looked at
	copies   *copies
}

// NewJudge returns a judge for a command that runs among places.
func NewJudge(ctx context.Context, f *facts.Facts, env utils.Env, places *place.Map) *Judge {
	return &Judge{
		ctx: ctx, facts: f, env: env, places: places, calls: gitcall.Of(f),
		assessed: map[*facts.Access]Loss{}, roots: map[string]string{}, trees: map[string]*tree{}, collided: map[string]bool{},
	}
}
