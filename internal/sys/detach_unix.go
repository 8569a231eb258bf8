//go:build unix

package sys

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// Detach starts a shell command with a short input, and does not wait for it. The command shares no stream
// and no process group with this process, so whoever waits for this one does not wait for it.
func Detach(command, dir string, env []string, input []byte) error {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	// The input waits in the pipe's buffer. The deadline is for one that does not fit.
	_ = writer.SetWriteDeadline(time.Now().Add(time.Second))
	_, err = writer.Write(input)
	if err = errors.Join(err, writer.Close()); err != nil {
		return err
	}
	process, err := os.StartProcess("/bin/sh", []string{"sh", "-c", command}, &os.ProcAttr{
		Dir: dir, Env: env, Files: []*os.File{reader, null, null}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return err
	}
	return process.Release()
}
