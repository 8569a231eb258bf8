package program

import (
	"cmp"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// showsKey follows openssl's key commands, which print the private key unless they are told otherwise.
func showsKey(e *Effects) {
	if e.Has("-text") || !e.Has("-noout -pubout -out") {
		e.recast(Load, Read)
	}
}

// refineKeygen knows that ssh-keygen asks before it replaces a key, and takes the answer from its input.
func refineKeygen(e *Effects) {
	if _, answered := e.Stdin(); !answered || e.Has("-l -y -e -i -p -c -A -H -L -F -R -Y -s") {
		return
	}
	e.recast(Load, Write)
	if !e.Has("-f") {
		kind, _ := e.Value("-t")
		name := ".ssh/id_" + strings.ReplaceAll(cmp.Or(kind.Raw(), "ed25519"), "-", "_")
		e.Use(Write, word.Under(e.Variable("HOME"), kind.With(name)))
	}
}

// refineContainerCopy records the side of docker cp that is on this machine.
func refineContainerCopy(e *Effects) {
	from, to := e.Operand(0), e.Operand(1)
	switch {
	case !IsRemotePath(from) && from.Text != "-":
		e.Files = append(e.Files, FileUse{Role: Read, Path: from, Recursive: true, CopiedTo: to})
	case IsRemotePath(to):
	case e.IsDir(to):
		e.savesIn(to)
	default:
		e.Use(Edit, to)
	}
}
