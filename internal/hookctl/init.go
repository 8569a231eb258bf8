package hookctl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) initCommand() *ffcli.Command {
	return &ffcli.Command{
		Name:       "init",
		ShortUsage: "hookctl init [DIR]",
		ShortHelp:  "Write a starter AgentPermit policy and trace",
		LongHelp:   "It overwrites nothing: if either file exists, it writes neither.",
		Exec: func(_ context.Context, operands []string) error {
			dir, err := a.workspaceDir(operands)
			if err != nil {
				return err
			}
			policy, trace := filepath.Join(dir, permit.PolicyFile), filepath.Join(dir, permit.TraceFile)
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			if err := createFile(policy, permit.StarterPolicy); err != nil {
				return err
			}
			if err := createFile(trace, permit.StarterTrace); err != nil {
				_ = os.Remove(policy)
				return err
			}
			a.printf("Wrote %s\nWrote %s\nEdit them, and run `hookctl check` in that folder.\n", utils.Printable(policy), utils.Printable(trace))
			return nil
		},
	}
}

// workspaceDir returns the folder that the optional operand names.
func (a *App) workspaceDir(operands []string) (string, error) {
	if len(operands) == 0 {
		return a.Dir, nil
	}
	return utils.Abs(a.Dir, operands[0]), wantOperands(operands, 0, 1)
}

func createFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s already exists, and init does not overwrite; name another folder", path)
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
