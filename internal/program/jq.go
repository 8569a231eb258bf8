package program

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// JqLooksOutside reports whether a jq program may read the environment or a module. A field such as .env does not.
func JqLooksOutside(code string) bool {
	isSeparator := func(r rune) bool { return r != '.' && r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') }
	for token := range strings.FieldsFuncSeq(code, isSeparator) {
		if first, _, _ := strings.Cut(token, "."); first != "" && utils.HasField("env ENV import include", first) {
			return true
		}
	}
	return false
}

func refineJq(e *Effects) {
	files := e.Operands[min(1, len(e.Operands)):]
	if e.Has("-f") {
		e.Use(Load, e.Operand(0))
	}
	role := Read
	if e.Has("-i") {
		role = Edit
	}
	for _, file := range files {
		e.Use(role, file)
	}
	for _, option := range e.Options {
		if option.Is("--slurpfile --rawfile") {
			e.Use(Read, option.Second)
		}
	}
}

func refineYq(e *Effects) {
	operands := e.Operands
	if first := e.Operand(0).Text; first == "e" || first == "eval" || first == "ea" || first == "eval-all" {
		operands = operands[1:]
	}
	role := Read
	if e.Has("-i") {
		role = Edit
	}
	// A lone operand is taken for a file if there is no input, as yq does.
	_, piped := e.Stdin()
	needsNoFile := piped || e.Has("-n")
	if startsWithExpression := len(operands) > 1 || len(operands) == 1 && needsNoFile; startsWithExpression && !e.Has("--from-file") {
		operands = operands[1:]
	}
	for _, file := range operands {
		e.Use(role, file)
	}
}
