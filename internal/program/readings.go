package program

import (
	"slices"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// The parser takes an option that its grammar lacks for a flag. If it really has a value, that value
// is then taken for an operand, and the true operands lose their places: the command of a wrapper,
// the target of a copy, the subcommand. Where that would matter, the other reading is judged too.

// maxUnlistedValues is the number of unlisted options with a value that may stand before a wrapper's command.
const maxUnlistedValues = 8

// otherReading returns the call's words with the doubtful ones attached to their options, or nil.
func (e *Effects) otherReading() []word.Word {
	if len(e.doubts) == 0 || len(e.Specs) == 0 {
		return nil
	}
	first, last := e.doubts[0], e.doubts[len(e.doubts)-1]
	switch {
	case first.hidesSubcommand:
		return withValueAttached(e.Args, first.arg)
	case e.commandIndex() >= 0:
		return e.readingWithKnownCommand()
	case len(e.Files) > 0 && len(e.Operands) > 2 && e.MayBeValue(len(e.Operands)-1):
		return withValueAttached(e.Args, last.arg)
	case e.Spec().Style&OptionsFirst != 0 && len(e.Operands) > 1 && e.MayBeValue(0):
		return withValueAttached(e.Args, last.arg)
	}
	return nil
}

// commandIndex returns the place among the operands where the grammar expects a command, or -1.
func (inv *Invocation) commandIndex() int {
	return slices.IndexFunc(inv.Spec().Operands, func(role Role) bool { return role == Argv || role == Command })
}

// readingWithKnownCommand takes doubtful words for values, one by one, until the command is a program that we know.
func (inv *Invocation) readingWithKnownCommand() []word.Word {
	for reading, tries := inv, 0; tries <= maxUnlistedValues; tries++ {
		if spec, _ := Lookup(reading.Operand(reading.commandIndex()).Base().Text); spec != nil {
			if reading == inv {
				return nil
			}
			return reading.Args
		}
		if len(reading.doubts) == 0 {
			break
		}
		reading = Parse(withValueAttached(reading.Args, reading.doubts[0].arg))
	}
	return nil
}

// withValueAttached joins the word at an index to the option before it.
func withValueAttached(args []word.Word, value int) []word.Word {
	return slices.Concat(args[:value-1], []word.Word{word.Join(args[value-1:value+1], "=")}, args[value+1:])
}
