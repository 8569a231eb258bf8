// Package program knows the command lines of programs: which options take values, what each
// operand is, and what running one reads, writes, prints and runs in turn.
//
// A program is one [Spec] in a table. One parser, [Parse], serves them all, and [Describe] turns
// the result into [Effects]. Only an irregular program needs a Refine function. The tables are
// static data, and their sets are strings, so that a hook pays nothing for them at start-up.
package program

import (
	"iter"
	"strings"
)

// Spec is the grammar of a program, or of one of its subcommands.
type Spec struct {
	// Names lists those that share this grammar, separated by spaces.
	// Other spellings of one name follow it after a bar: "remove|rm list|ls".
	Names string

	// Options lists the options in the same way: "-r|-R|--recursive -f|--force". Suffixes:
	//
	//	=       takes a value, attached or as the next word
	//	=?      takes a value only if it is attached
	//	=2      takes two words
	//	=read   takes a value in that role (see roleNames); also =?read
	//	!       last of all: with this option the program does more than read
	//
	// -NUM stands for a number as an option, as in head -5.
	Options string

	Operands []Role // one for each operand; the last one repeats
	Last     Role   // the role of the last of two or more operands, if it differs
	Subs     []Spec
	Style    Style

	Domain    Domain // of a program, not of a subcommand
	Effect    Effect
	Prints    Printing
	Recursive string // the options that make it descend into folders, or Always
	DryRun    string // the options with which it changes nothing; dryRuns has more
	Proof     Proof  // the conditions on ReadOnly

	// Refine corrects what the fields above yield. A subcommand's runs before its parent's.
	Refine func(*Effects)
}

// Always is the Recursive value of a program that needs no option to descend.
const Always = "always"

// Style holds a grammar's departures from GNU conventions. Subcommands inherit SingleDash and Prefixes.
type Style uint16

// The styles.
const (
	SingleDash   Style = 1 << iota // -name is one option, and the same as --name
	Prefixes                       // a unique prefix stands for a long option
	OptionsFirst                   // the first operand ends the options
	OwnOptions                     // subcommands do not inherit the options: see Invocation.Globals
	Remote                         // what it runs is on another machine or in a container
	AllSubs                        // every nested subcommand is listed, so a pattern can be checked
	FreeWords                      // an operand may well be a subcommand's name: git help push
	GroupFirst                     // the first word names a group of commands, even if it looks like a verb: az search
	OnlyQueries                    // the grammar covers only the subcommands that read; any other call is read like an unknown program's
)

// Role says what an operand or an option's value is.
type Role uint8

// The roles.
const (
	Text    Role = iota
	Read         // a file whose content is printed, copied or sent
	Load         // a file that is used without being shown: a config, a checksum's input
	List         // a file or folder of which only names and metadata are shown
	Create       // made if it is missing, and otherwise left as it is
	Append       // added to
	Edit         // changed in place
	Write        // replaced
	Delete       // removed
	Chmod        // given another mode or owner
	Dir          // the folder in which the program works
	Env          // NAME=value, for what it runs
	Code         // shell code
	Argv         // this and the remaining words are a command
	Command      // this and the remaining words, joined, are shell code
	Query        // statements for a database
	Queries      // a file of such statements
)

var roleNames = [...]string{
	"text", "read", "load", "list", "create", "append", "edit", "write", "delete", "chmod", "dir", "env", "code", "argv", "command", "query", "queries",
}

func (r Role) String() string { return roleNames[r] }

// Changes reports whether a file in this role is altered.
func (r Role) Changes() bool { return Create <= r && r <= Chmod }

// Effect is how far a program's own doing reaches. What it runs in turn is judged apart.
type Effect uint8

// The effects. A subcommand without one counts as Local, whatever its parent has.
const (
	Local        Effect = iota // changes something on this machine, or is not known not to
	ReadOnly                   // changes nothing, unless an option marked ! or a role says so
	Outside                    // is hard to undo, or reaches beyond the machine
	Irreversible               // cannot be undone
)

// Grade returns 0 for ReadOnly, 1 for Local, 2 for Outside and 3 for Irreversible.
func (e Effect) Grade() int { return [...]int{1, 0, 2, 3}[e] }

// Printing says what a program's output is made of.
type Printing uint8

// The kinds of output.
const (
	OwnText    Printing = iota // its own report
	ItsInput                   // something made from standard input or the files that it reads
	Downloaded                 // text from the network
	Nothing                    // nothing of its own
)

// findName returns the entry of a Names or Options list that has name as one of its spellings.
func findName(list, name string) string {
	for from := 0; name != ""; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			return ""
		}
		start, end := from+at, from+at+len(name)
		startsSpelling := start == 0 || list[start-1] == ' ' || list[start-1] == '|'
		if startsSpelling && endsSpelling(list[end:]) && !strings.ContainsAny(name, separators) {
			entry, _, _ := strings.Cut(list[strings.LastIndexByte(list[:start], ' ')+1:], " ")
			return entry
		}
		from = start + 1
	}
	return ""
}

// separators can follow a spelling in a list.
const separators = " |=!"

func endsSpelling(rest string) bool { return rest == "" || strings.IndexByte(separators, rest[0]) >= 0 }

// findSpec returns the spec for name, and the name's usual spelling.
func findSpec(specs []Spec, name string) (spec *Spec, usual string) {
	for i := range specs {
		if entry := findName(specs[i].Names, name); entry != "" {
			usual, _, _ = strings.Cut(entry, "|")
			return &specs[i], usual
		}
	}
	return nil, name
}

// Sub returns the subcommand of that name, or nil.
func (s *Spec) Sub(name string) *Spec {
	sub, _ := findSpec(s.Subs, name)
	return sub
}

// All yields the grammar of every known program.
func All() iter.Seq[*Spec] {
	return func(yield func(*Spec) bool) {
		for _, table := range tables {
			for i := range *table {
				if !yield(&(*table)[i]) {
					return
				}
			}
		}
	}
}

// Lookup returns a program's grammar, or nil, and the usual spelling of its name.
// Case does not count, as on macOS, nor does a version such as the one in python3.12.
func Lookup(name string) (spec *Spec, usual string) {
	name = strings.TrimSuffix(strings.ToLower(name), ".exe")
	for _, table := range tables {
		if spec, usual := findSpec(*table, name); spec != nil {
			return spec, usual
		}
	}
	if bare := strings.TrimRight(name, "0123456789.-"); bare != name {
		if spec, usual := Lookup(bare); spec != nil {
			return spec, usual
		}
	}
	if stem, _, ok := strings.Cut(name, "."); ok && stem == "mkfs" {
		return Lookup(stem)
	}
	return nil, name
}
