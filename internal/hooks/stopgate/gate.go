package stopgate

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	maxFileSize = 4 << 20
	// maxBlockSize also bounds the depth to which the shell parser recurses.
	maxBlockSize = 16 << 10
)

// gate is a list of checks, and where they run.
type gate struct {
	dir, root string
	commands  []command
	warnings  []string // about blocks that look like a gate, and are not run
}

// command is one check. Its script also holds the earlier lines that set the shell up.
type command struct{ text, script string }

func (g *gate) key() string {
	parts := []string{g.dir}
	for _, c := range g.commands {
		parts = append(parts, c.script)
	}
	return state.Key(parts...)
}

// load reads the nearest gate at or above g.dir. file is "" if there is none.
func (g *gate) load() (file string, err error) {
	for dir := g.dir; ; dir = filepath.Dir(dir) {
		for _, name := range [...]string{"AGENTS.md", "CLAUDE.md"} {
			file = filepath.Join(dir, name)
			text, err := utils.ReadText(file, maxFileSize)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err != nil {
				return file, err
			}
			block, warning, err := gateBlock(text)
			if warning != "" {
				g.warnings = append(g.warnings, file+": "+warning)
			}
			if errors.Is(err, errNoSection) {
				continue
			}
			g.dir = dir
			if err == nil {
				g.commands, err = splitCommands(block)
			}
			if err != nil {
				return file, fmt.Errorf("%s: %w", file, err)
			}
			return file, nil
		}
		if dir == g.root {
			return "", nil
		}
	}
}

// splitCommands divides a block into its lines as the shell reads them, so that a loop stays whole.
func splitCommands(block string) ([]command, error) {
	if len(block) > maxBlockSize {
		return nil, fmt.Errorf("the gate is longer than the limit of %d KB; move it into a script", maxBlockSize>>10)
	}
	block = withoutPrompts(block)
	file, err := syntax.NewParser().Parse(strings.NewReader(block), "")
	if err != nil {
		return nil, fmt.Errorf("the gate is not valid shell at %w", err)
	}
	if len(file.Stmts) == 0 {
		return nil, errors.New("the gate holds no command")
	}
	var commands []command
	var setUp string
	for rest := file.Stmts; len(rest) > 0; {
		count, lasting := 1, setsUp(rest[0])
		for ; count < len(rest) && rest[count].Pos().Line() <= rest[count-1].End().Line(); count++ {
			lasting = lasting && setsUp(rest[count])
		}
		start, end := rest[0].Pos().Offset(), uint(len(block))
		if count < len(rest) {
			end = rest[count].Pos().Offset()
		}
		script := setUp + block[start:end]
		commands = append(commands, command{block[start:min(rest[count-1].End().Offset(), end)], script})
		rest = rest[count:]
		if lasting {
			setUp = script
		}
	}
	return commands, nil
}

// setsUp reports whether a statement does nothing but change the shell, so is meant for later lines.
func setsUp(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.DeclClause, *syntax.FuncDecl:
		return true
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.OrStmt {
			return setsUp(cmd.X) // cd web || exit
		}
		return cmd.Op == syntax.AndStmt && setsUp(cmd.X) && setsUp(cmd.Y)
	case *syntax.CallExpr:
		return len(cmd.Args) == 0 || utils.HasField(". source cd pushd popd eval set shopt ulimit umask unset", cmd.Args[0].Lit())
	}
	return false
}

// withoutPrompts keeps only the commands of a block that is written as a terminal session.
func withoutPrompts(block string) string {
	if !strings.HasPrefix(block, "$ ") && !strings.Contains(block, "\n$ ") {
		return block
	}
	var commands strings.Builder
	continued := false
	for line := range strings.Lines(block) {
		if text, prompted := strings.CutPrefix(line, "$ "); prompted || continued {
			commands.WriteString(text)
			text = strings.TrimSpace(text)
			continued = strings.HasSuffix(text, `\`) || strings.HasSuffix(text, "&&") || strings.HasSuffix(text, "|")
		}
	}
	return commands.String()
}
