//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hookrail/hookrail/pkg/hook"
)

// object is a piece of JSON whose shape belongs to a client.
type object = map[string]any

// call is one use of a tool that the model asks for.
type call struct {
	name  string
	input object
}

// bash is a shell command, which each client's mock spells as that client's own tool.
func bash(command string) call { return call{"Bash", object{"command": command}} }

// dialect is what differs between the clients: how one starts, and its model's API.
type dialect interface {
	// command returns the client's argv for one prompt.
	command(c *chat, prompt string) []string
	// lastResult returns what the newest tool result in a request says.
	lastResult(request hook.JSON) string
	// reply answers a request with a call, or ends the model's turn when next is nil.
	reply(w http.ResponseWriter, r *http.Request, id string, next *call)
}

// chat is one conversation of a real client with the scripted model.
type chat struct {
	*sandbox
	dialect dialect
	url     string
	resumed bool

	// Set these before a prompt.
	args    []string // more flags for the client
	mode    string   // Claude Code's permission mode
	allow   []string // Claude Code's allow rules; nil leaves every change to a prompt, which -p refuses
	skipped string   // a request that holds this text gets no call, like one for a summary

	lock     sync.Mutex
	script   []call
	turn     *turn
	waiting  bool // for the result of a call
	requests []string
}

// turn is what came of one prompt.
type turn struct {
	t        *testing.T
	results  []string // what the model was told about each call, in order
	requests []string // every request body since the prompt
	output   string   // what the client printed
	err      error    // how it exited
}

func (s *sandbox) newChat(d dialect) *chat {
	c := &chat{sandbox: s, dialect: d}
	server := httptest.NewServer(c)
	s.t.Cleanup(server.Close)
	c.url = server.URL
	// The mock is also the proxy, and refuses: a second fence, for machines without namespaces.
	for _, variable := range []string{"HTTP_PROXY=" + c.url, "HTTPS_PROXY=" + c.url, "NO_PROXY=127.0.0.1"} {
		s.env = append(s.env, variable, strings.ToLower(variable))
	}
	return c
}

// prompt sends text as the user, and has the model make the calls one after another.
// A second prompt continues the conversation. It fails the test unless every call was answered.
func (c *chat) prompt(text string, calls ...call) *turn {
	c.t.Helper()
	turn := c.tryPrompt(text, calls...)
	if turn.err != nil || len(turn.requests) == 0 || len(turn.results) != len(calls) {
		c.t.Fatalf("the client answered %d of %d calls in %d requests (error: %v)\n%s",
			len(turn.results), len(calls), len(turn.requests), turn.err, turn.output)
	}
	return turn
}

// tryPrompt is prompt for a turn that a hook is meant to cut short.
func (c *chat) tryPrompt(text string, calls ...call) *turn {
	current := &turn{t: c.t}
	c.lock.Lock()
	c.script, c.turn, c.waiting = calls, current, false
	c.lock.Unlock()
	argv := c.dialect.command(c, text)
	current.output, current.err = c.try(argv[0], argv[1:]...)
	c.resumed = true
	c.lock.Lock()
	defer c.lock.Unlock()
	c.turn = &turn{} // a straggler's request must not change what the test is reading
	return current
}

func (c *chat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost || r.URL.IsAbs() {
		http.NotFound(w, r)
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.requests, c.turn.requests = append(c.requests, string(body)), append(c.turn.requests, string(body))
	var next *call
	// Requests without tools are side work, such as a title or a token count.
	if request := hook.JSON(body); len(request.Field("tools")) > len("[]") && (c.skipped == "" || !strings.Contains(string(body), c.skipped)) {
		if c.waiting {
			c.turn.results = append(c.turn.results, c.dialect.lastResult(request))
		}
		if c.waiting = len(c.script) > 0; c.waiting {
			next, c.script = &c.script[0], c.script[1:]
		}
	}
	c.dialect.reply(w, r, fmt.Sprintf("%04d", len(c.requests)), next)
}

// sent reports whether text reached the model in any request of the conversation.
func (c *chat) sent(text string) bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	return anyHolds(c.requests, text)
}

// sent reports whether text reached the model in this turn.
func (t *turn) sent(text string) bool { return anyHolds(t.requests, text) }

func anyHolds(requests []string, text string) bool {
	return slices.ContainsFunc(requests, func(body string) bool {
		return strings.Contains(body, text) || strings.Contains(allText(hook.JSON(body)), text)
	})
}

// wantResult checks that the result of call number i holds each of the texts.
func (t *turn) wantResult(i int, texts ...string) {
	t.t.Helper()
	for _, text := range texts {
		if !strings.Contains(t.results[i], text) {
			t.t.Errorf("the result of call %d lacks %q:\n%s", i, text, t.results[i])
		}
	}
}

// allText joins the strings in a JSON value, leaving out the names of block types.
func allText(value hook.JSON) string {
	var texts []string
	for key, text := range value.Strings() {
		if key != "type" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func marshal(value any) string { return string(must(json.Marshal(value))) }

// stream writes server-sent events, each named after its "type".
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", marshal(event))
	}
}
