//go:build unix

package sys

import (
	"os"
	"os/exec"
	"syscall"
)

// StopSignals returns the signals with which a client or a terminal asks a process to end.
func StopSignals() []os.Signal { return []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} }

// OwnGroup makes cmd start in a process group of its own, which its children inherit. It also has no
// terminal, so it cannot prompt on the client's.
func OwnGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// TerminateGroup asks a process that was started with [OwnGroup], and all its children, to end.
func TerminateGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGTERM) }

// KillGroup is [TerminateGroup] that leaves them no choice.
func KillGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
