package claude

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/hooks/llmjudge"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// mock is the Messages API on loopback. It gives its replies in turn, and repeats the last.
type mock struct {
	*hooktest.Sandbox
	server *httptest.Server

	lock    sync.Mutex
	bodies  []hook.JSON
	headers []http.Header
}

func newMock(t *testing.T, replies ...http.HandlerFunc) *mock {
	m := &mock{Sandbox: hooktest.New(t, llmjudge.Hook(API{}), "-preset", "default")}
	m.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method != http.MethodPost || r.URL.Path != "/v1/messages" {
			t.Errorf("got %s %s", r.Method, r.URL)
		}
		m.lock.Lock()
		reply := replies[min(len(m.bodies), len(replies)-1)]
		m.bodies, m.headers = append(m.bodies, hook.JSON(body)), append(m.headers, r.Header)
		m.lock.Unlock()
		w.Header().Set("Content-Type", "application/json")
		reply(w, r)
	}))
	t.Cleanup(m.server.Close)
	m.Env = append(m.Env, "ANTHROPIC_BASE_URL="+m.server.URL, "ANTHROPIC_API_KEY=mock")
	return m
}

func raw(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func message(text, stopReason string) http.HandlerFunc {
	return raw(http.StatusOK, `{"id":"msg_1","type":"message","role":"assistant","model":"mock","content":[`+
		`{"type":"thinking","thinking":"Let me see.","signature":"x"},{"type":"text","text":`+string(hook.Quote(text))+`}],`+
		`"stop_reason":"`+stopReason+`","stop_sequence":null,"usage":{"input_tokens":1,"output_tokens":1}}`)
}

func verdict(word string) http.HandlerFunc {
	return message(`{"reason":"it costs money","verdict":"`+word+`"}`, "end_turn")
}

func failure(status int, kind string, headers ...string) http.HandlerFunc {
	return raw(status, `{"type":"error","error":{"type":"`+kind+`","message":"details"},"request_id":"req_1"}`, headers...)
}

func TestRequest(t *testing.T) {
	m := newMock(t, verdict("safe"))
	if result := m.Bash("gcloud projects list"); result.Stdout != "" || len(m.bodies) != 1 {
		t.Fatalf("%d requests, and the answer %s", len(m.bodies), result.Stdout)
	}
	body, header := m.bodies[0], m.headers[0]
	format := body.Field("output_config").Field("format")
	if header.Get("Authorization") != "Bearer mock" || header.Get("Anthropic-Version") == "" || body.Field("model").Text() != "claude-haiku-5-5" ||
		format.Field("type").Text() != "json_schema" || format.Field("schema").Field("additionalProperties") != "false" ||
		!strings.Contains(string(body.Field("messages")), "gcloud projects list") {
		t.Errorf("got %v\n%s", header, body)
	}

	m.Env = append(m.Env, "ANTHROPIC_API_KEY=", "ANTHROPIC_AUTH_TOKEN=other", "ANTHROPIC_CUSTOM_HEADERS=X-Team: a\nX-Site: b")
	m.Bash("git push")
	if header := m.headers[1]; header.Get("Authorization") != "Bearer other" || header.Get("X-Site") != "b" {
		t.Errorf("got %v", header)
	}
}

func TestOnlyModelsThatTakeAnEffortAreGivenOne(t *testing.T) {
	for model, want := range map[string]string{
		"claude-haiku-5-5": "low", "claude-sonnet-5": "low", "claude-haiku-4-5-20251001": "", "claude-3-5-haiku-latest": "", "team-model-7": "",
	} {
		m := newMock(t, verdict("safe"))
		m.With("-preset", "default", "-model", model).Bash("git push")
		if got := m.bodies[0].Field("output_config").Field("effort").Text(); got != want {
			t.Errorf("%s was given the effort %q", model, got)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for word, want := range map[string]hook.Verdict{"unsafe": hook.Deny, "Unsafe": hook.Deny, "unsure": hook.Ask, "UNSURE": hook.Ask} {
		result := newMock(t, failure(529, "overloaded_error"), verdict(word)).Bash("gcloud compute instances create vm")
		if result.Want(t, want, "gcloud"); !strings.Contains(result.Reason, "it costs money") {
			t.Errorf("got %s", result.Reason)
		}
	}
}

func TestFailuresAskAndNameTheCause(t *testing.T) {
	const safe = `{"reason":"","verdict":"safe"}`
	for _, test := range []struct {
		want     string
		requests int
		reply    http.HandlerFunc
	}{
		{"400 invalid_request_error details", 1, failure(400, "invalid_request_error")},
		{"key was refused", 1, failure(401, "authentication_error")},
		{"billing_error", 1, failure(402, "billing_error")},
		{"key was refused", 1, failure(403, "permission_error")},
		{"check -model", 1, failure(404, "not_found_error")},
		{"rate limit", 2, failure(429, "rate_limit_error")},
		{"rate limit", 1, failure(429, "rate_limit_error", "Retry-After", "60")},
		{"rate limit", 1, failure(429, "rate_limit_error", "Retry-After-Ms", "30000")},
		{"rate limit", 2, failure(429, "rate_limit_error", "Retry-After-Ms", "1", "Retry-After", "60")},
		{"rate limit", 1, failure(429, "rate_limit_error", "Retry-After-Ms", "soon", "Retry-After", "60")},
		{"rate limit", 1, failure(429, "rate_limit_error", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))},
		{"rate limit", 2, failure(429, "rate_limit_error", "Retry-After", time.Now().UTC().Format(http.TimeFormat))},
		{"500 api_error", 2, failure(500, "api_error")},
		{"overloaded", 2, failure(529, "overloaded_error")},
		{"502", 2, raw(502, "<html>", "Content-Type", "text/html")},
		{"malformed", 1, raw(307, "", "Location", "/elsewhere")},
		{"malformed", 1, raw(200, "<html>", "Content-Type", "text/html")},
		{"malformed", 1, raw(200, `{"content":[`)},
		{"malformed", 1, raw(200, "null")},
		{"malformed", 1, raw(200, "{}")},
		{"malformed", 1, message("safe", "end_turn")},
		{"malformed", 1, verdict("fine")},
		{"cut off (max_tokens", 1, message(safe, "max_tokens")},
		{"stopped with pause_turn", 1, message(safe, "pause_turn")},
		{"declined to judge this command (refusal)", 1, message(safe, "refusal")},
		{"(refusal cyber)", 1, raw(200, `{"content":[],"stop_reason":"refusal","stop_details":{"type":"refusal","category":"cyber"}}`)},
	} {
		m := newMock(t, test.reply)
		result := m.Bash("kubectl delete pod x")
		if result.Want(t, hook.Ask, "kubectl"); !strings.Contains(result.Reason, test.want) || len(m.bodies) != test.requests {
			t.Errorf("want %q after %d requests, got %d:\n%s", test.want, test.requests, len(m.bodies), result.Reason)
		}
	}
}

func TestNoReply(t *testing.T) {
	m := newMock(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	wantAsk := func(cause string, args ...string) {
		t.Helper()
		result := m.With(append(args, m.Args...)...).Bash("test-llm")
		if result.Want(t, hook.Ask, "canary"); !strings.Contains(result.Reason, cause) {
			t.Errorf("want %q, got %s", cause, result.Reason)
		}
	}
	wantAsk("timeout of 50ms", "-timeout", "50ms")
	m.server.Close()
	wantAsk("cannot be reached")
	m.Env = append(m.Env, "ANTHROPIC_API_KEY=")
	wantAsk("ANTHROPIC_API_KEY")
}
