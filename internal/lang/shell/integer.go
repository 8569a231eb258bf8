package shell

import (
	"strconv"

	"github.com/hookrail/hookrail/pkg/utils"
)

// The variables whose values the shells evaluate as arithmetic, with no declare -i.
const (
	bashIntegers = "RANDOM SRANDOM OPTIND HISTCMD SECONDS BASHPID MAILCHECK"
	zshIntegers  = "COLUMNS LINES LINENO ARGC PPID TTYIDLE ZSH_SUBSHELL status SHLVL HISTSIZE SAVEHIST FUNCNEST KEYTIMEOUT LISTMAX LOGCHECK ERRNO UID EUID GID EGID " +
		"TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT ZLE_RPROMPT_INDENT BAUD DIRSTACKSIZE PERIOD REPORTTIME REPORTMEMORY TMOUT"
)

// isInteger reports whether what is assigned to a variable is evaluated as arithmetic.
func (e *Evaluator) isInteger(f *frame, st *state, name string) truth {
	name = e.target(st, name)
	switch {
	case utils.HasField(bashIntegers, name):
		return yes
	case f.mayBeZsh() && utils.HasField(zshIntegers, name):
		return maybe
	case !e.declaresIntegers:
		return no
	case e.marked(st, integerPrefix+name):
		return yes
	case e.mayBeMarked(st, integerPrefix+name):
		return maybe
	}
	return no
}

// evaluated returns what a variable holds once v has been assigned to it.
func (x *expander) evaluated(name string, v value) value {
	isInteger := x.isInteger(x.frame, x.state, name)
	if isInteger == no {
		return v
	}
	numbers := make([]string, len(v.items))
	for i, item := range v.items {
		// What RANDOM and SECONDS give back is not what they were given.
		if n, known := x.operand(item); known && !utils.HasField(bashIntegers, name) {
			numbers[i] = strconv.Itoa(n)
		} else {
			numbers[i] = x.number("$" + name)
		}
	}
	if isInteger == yes {
		v.items = numbers
	}
	return v
}

// dropInteger takes back declare -i.
func (x *expander) dropInteger(name string) {
	if x.declaresIntegers {
		x.state = x.state.bind(integerPrefix+name, value{kind: isUnset}, false)
	}
}
