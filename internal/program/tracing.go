package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Tracing is what a shell shows of its own work.
type Tracing struct {
	Commands bool // set -x: each command, expanded
	Source   bool // set -v: each line, as it is read
}

// tracingOf returns what a shell's options turn on.
func tracingOf(inv *Invocation) Tracing {
	named := func(option string) bool {
		return slices.ContainsFunc(inv.Values("-o"), func(value word.Word) bool { return value.Text == option })
	}
	return Tracing{Commands: inv.Has("-x --xtrace") || named("xtrace"), Source: inv.Has("-v --verbose") || named("verbose")}
}

// traceLines records a line of the trace for each word.
func (e *Effects) traceLines(prefix string, words ...word.Word) {
	for _, w := range words {
		e.Traced = append(e.Traced, word.Join([]word.Word{word.Plain(prefix), w}, ""))
	}
}

// traceCurl records the request as curl -v shows it. Only --trace shows the body too.
func traceCurl(e *Effects) {
	shows, showsBody := e.IsOn("-v"), false
	if format, _ := e.Value("-w"); strings.Contains(format.Text, "%{url") {
		e.traceLines("", append(e.Values("--url"), e.Operands...)...)
	}
	for _, option := range e.Options {
		toTerminal := utils.HasField("- % /dev/stdout /dev/stderr /dev/tty", option.Value.Text)
		if option.Spelled == "--stderr" && !toTerminal {
			return
		}
		if strings.HasPrefix(option.Spelled, "--trace") && option.HasValue {
			shows, showsBody = toTerminal, toTerminal
		}
	}
	if !shows {
		return
	}
	request, _ := e.Request()
	e.traceLines("> GET ", append(e.Values("--url-query"), request.Targets...)...)
	for _, header := range e.Values("-H") {
		if file, isFile := strings.CutPrefix(header.Raw(), "@"); isFile {
			header = e.Input([]word.Word{header.With(file)})
		}
		e.traceLines("> ", header)
	}
	e.traceLines("> Authorization: ", e.Values("-u -U --oauth2-bearer")...)
	e.traceLines("> Cookie: ", e.Values("-b")...)
	if e.Has("-n --netrc --netrc-optional --netrc-file") {
		e.traceLines("> Authorization: ", e.Holes().New(word.Hole{Origin: word.Variable, Name: "NETRC", Source: "the password in .netrc", Secret: true}))
	}
	if showsBody || e.Has("-G") {
		e.traceLines("> ", request.Body...)
	}
}

func traceWget(e *Effects) {
	if e.Has("-d --debug") && !e.Has("-o -a") {
		e.traceLines("GET ", e.Operands...)
		e.traceLines("", e.Values("--header --post-data")...)
		e.traceLines("Authorization: ", e.Values("--password")...)
	}
}

// traceGRPC knows that grpcurl -v prints the request's headers to its output.
func traceGRPC(e *Effects) {
	if e.Has("-v") {
		e.printTrace(e.Values("-H"))
	}
}

// printTrace is for a program that prints the lines of its request before the response.
func (e *Effects) printTrace(lines []word.Word) {
	var shown []word.Word
	for _, line := range lines {
		if !line.Known() {
			shown = append(shown, e.Holes().New(word.Hole{Origin: word.Computed, Source: e.Source(), From: []word.Word{line}, Traced: true}))
		}
	}
	if shown != nil {
		e.Print(word.Join(append(shown, e.Unknown(word.Network)), "\n"))
	}
}

// traceHTTPie records the parts of the request that HTTPie prints before the response.
func traceHTTPie(e *Effects) {
	parts, chosen := e.Value("-p")
	if !chosen && e.Has("-v --offline") {
		parts = word.Plain("HB")
	}
	request, _ := e.Request()
	var shown []word.Word
	for _, item := range slices.Concat(e.Operands, e.Values("-a --raw")) {
		part := "H"
		if slices.Contains(request.Body, item) {
			part = "B"
		}
		if strings.Contains(parts.Text, part) {
			shown = append(shown, item)
		}
	}
	e.printTrace(shown)
}
