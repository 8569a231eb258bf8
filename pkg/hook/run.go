package hook

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/term"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/sys/stack"
	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxInput is the size of the largest event that a hook reads.
const MaxInput = 64 << 20

const unknownClientNotice = " does not know this client's calls, and judges them by their shape alone, so it may miss some. " +
	"`hookctl install --help` lists the clients that it knows."

const largeOutput = 12 << 20

// Process is a hook's connection to the outside.
type Process struct {
	Args           []string // without the program's name
	Env            utils.Env
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run is a hook's whole main function. It exits with status 0 or 2, never 1, which
// the client would take as leave to run the tool.
func Run(h Hook) {
	os.Exit(h.Main(Process{Args: os.Args[1:], Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

// Main is [Run] with its I/O injected. It returns the exit status.
func (h Hook) Main(p Process) int {
	in, loadErr := h.loadSafely(p)
	if status, done := in.serveUser(p, loadErr); done {
		return status
	}

	var event *Event
	var decision Decision
	ctx, cancel := withDeadline(in.deadline())
	defer cancel()
	decoded, judged := make(chan *Event, 1), make(chan error, 1)
	go func() {
		stack.Grow()
		judged <- recovered(func() error {
			event, err := readEvent(p, in.Client)
			decoded <- event
			in.limitMemory(event)
			if loadErr != nil {
				return badFlags(loadErr)
			}
			if err == nil {
				decision, err = in.Decide(ctx, event)
			}
			return err
		})
	}()
	var err error
	select {
	case err = <-judged:
	case <-ctx.Done():
		err = errDeadline
	}
	if errors.Is(err, errDeadline) {
		err = in.missedDeadline()
	}
	select {
	case event = <-decoded:
	default:
		event = &Event{Client: in.Client, Env: p.Env}
	}
	if err != nil {
		return in.fail(p, event, err)
	}
	return in.In(event).respond(p, event, decision)
}

// loadSafely is [Hook.Load], with a panic as an error.
func (h Hook) loadSafely(p Process) (*Instance, error) {
	in := &Instance{Hook: h, Client: client.Default}
	err := recovered(func() (err error) {
		in, err = h.Load(p.Args, p.Env)
		return err
	})
	return in, err
}

func badFlags(cause error) error {
	return fmt.Errorf("%w. The user can mend this hook's flags; `hookctl doctor` shows where they are", cause)
}

func (in *Instance) deadline() time.Duration { return cmp.Or(in.Timeout, DefaultTimeout) }

func (in *Instance) missedDeadline() error { return fmt.Errorf("%w of %s", errDeadline, in.deadline()) }

// limitMemory makes the collector keep up with a redaction, each step of which leaves a copy of the output behind.
func (in *Instance) limitMemory(event *Event) {
	if in.Role == Redactor && len(event.Tool.Response) > largeOutput {
		debug.SetMemoryLimit(int64(2*len(event.Tool.Response)) + 48<<20)
	}
}

func recovered(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return f()
}

// serveUser handles the calls that come from a person rather than a client.
func (in *Instance) serveUser(p Process, loadErr error) (status int, done bool) {
	file, isFile := p.Stdin.(*os.File)
	onTerminal := isFile && term.IsTerminal(int(file.Fd()))
	switch {
	case in.wantVersion:
		_, _ = fmt.Fprintln(p.Stdout, in.Name, utils.Version())
	case errors.Is(loadErr, flag.ErrHelp):
		in.PrintHelp(p.Stdout)
	case in.Standalone != nil:
		return in.Standalone(p), true
	case loadErr != nil && (in.wantList || onTerminal && len(p.Args) > 0):
		_, _ = fmt.Fprintln(p.Stderr, in.Name+":", utils.Printable(loadErr.Error()))
		return 2, true
	case in.wantList:
		in.printRules(p.Stdout, p.Stderr)
	case onTerminal && in.flags != nil:
		in.PrintHelp(p.Stdout)
	default:
		return 0, false
	}
	return 0, true
}

func readEvent(p Process, name Client) (*Event, error) {
	input, err := readAll(p.Stdin)
	if err == nil && len(input) > MaxInput {
		err = fmt.Errorf("the input is larger than the limit of %d MB", MaxInput>>20)
	}
	if err != nil {
		return client.Sniff(input, name, p.Env), err
	}
	return Decode(input, name, p.Env)
}

// readAll copies a small input once, and a large one not at all. A buffer that grows would copy it five times over.
// It stops one byte past [MaxInput].
func readAll(reader io.Reader) (string, error) {
	var pieces [][]byte
	for size := 4 << 10; size <= 256<<10; size *= 4 {
		piece := make([]byte, size)
		n, err := io.ReadFull(reader, piece)
		if pieces = append(pieces, piece[:n]); err != nil {
			return asString(bytes.Join(pieces, nil)), unlessEOF(err)
		}
	}
	all, err := sys.Reserve(MaxInput + 1)
	if err != nil {
		return asString(bytes.Join(pieces, nil)), fmt.Errorf("no memory for the input: %w", err)
	}
	head := copy(all, bytes.Join(pieces, nil))
	n, err := io.ReadFull(reader, all[head:])
	return asString(all[:head+n]), unlessEOF(err)
}

// asString is for bytes that nothing else refers to.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) } //nolint:gosec // see above

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

func (in *Instance) respond(p Process, event *Event, d Decision) int {
	answered, logged := in.settle(p, event, d)
	status := send(p, event, answered)
	in.record(event, logged, time.Now())
	return status
}

// settle turns a policy's decision into the one for the client, and the one for the log.
func (in *Instance) settle(p Process, event *Event, d Decision) (answered, logged Decision) {
	if in.Role == Approver && (d.Verdict != Allow || event.Tool.IsGuessed) {
		d.Verdict = Pass
	}
	if event.Client == client.Unknown && in.Role != Approver {
		d.Notice = strings.TrimSpace(d.Notice + "\n" + in.Name + unknownClientNotice)
		if d.Verdict < Ask {
			_, _ = fmt.Fprintln(p.Stderr, d.Notice)
		}
	}
	if d.Verdict >= Ask && d.Reason == "" {
		d.Reason = in.Name + " objects to this call" // Codex ignores a block without a reason
	}
	return in.deliverAsk(p.Args, event, d)
}

// send prints an answer, and returns the exit status.
func send(p Process, event *Event, d Decision) (status int) {
	if event.Name == SessionEnd && d.Verdict >= Ask {
		// Nothing is left to block, and the client shows only what a failing hook prints.
		_, _ = fmt.Fprintln(p.Stderr, d.Reason)
		status = 2
	} else if text := answer(event, d); text != "" {
		_, err := io.WriteString(p.Stdout, string(text))
		_, _ = io.WriteString(p.Stdout, "\n")
		if d.Verdict >= Ask && (err != nil || event.Client.Can(client.BlocksByStatus)) {
			_, _ = fmt.Fprintln(p.Stderr, d.Reason)
			status = 2
		}
	}
	return status
}
