package permit

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hookrail/hookrail/pkg/hook"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		pattern, text string
		want          bool
	}{
		{"src/*", "src/a.go", true},
		{"src/*", "src/a/b.go", false},
		{"src/**", "src/a/b.go", true},
		{"src/**", "src", false},
		{"**/.env", "a/b/.env", true},
		{"**/.env", ".env", false},
		{"rm -rf *", "rm -rf /", false},
		{"git push**", "git push origin a/b\n", true},
		{"a?[b]{c,d}\\*", "a?[b]{c,d}\\x", true},
		{"a?", "ab", false},
		{"a*a", "a", false},
		{"**a**a**a**a**b**", strings.Repeat("a", 1<<20), false},
	} {
		if got := match(test.pattern, test.text); got != test.want {
			t.Errorf("%q on %.20q: got %v", test.pattern, test.text, got)
		}
	}
}

func TestDecide(t *testing.T) {
	policy := Policy{DefaultEffect: Deny, Rules: []Rule{
		{ID: "z-read", Effect: Allow, Kinds: []string{FileRead}, Paths: []string{}},
		{ID: "y-read", Effect: Allow, Tools: []string{"other", "read"}},
		{ID: "log", Effect: Warn, Paths: []string{"*.log"}},
		{ID: "secret", Effect: Deny, Tools: []string{"read"}, Paths: []string{"secret*"}},
		{ID: "any-url", Effect: Warn, URLs: []string{"**"}},
	}}
	for range 2 {
		for want, action := range map[string]Action{
			"y-read":  {Tool: "read", Kind: FileRead, Path: "a"},
			"z-read":  {Tool: "file_fetch", Kind: FileRead, Path: "secret"},
			"log":     {Tool: "read", Kind: FileRead, Path: "a.log"},
			"secret":  {Tool: "read", Kind: FileRead, Path: "secret.log"},
			"default": {Tool: "exec", Command: "ls"},
		} {
			if got, _ := policy.Decide(action.Request()); got.ID != want {
				t.Errorf("%+v: got %s, want %s", action, got.ID, want)
			}
		}
		slices.Reverse(policy.Rules)
	}
}

func TestInferredKinds(t *testing.T) {
	for kind, tools := range map[string]string{
		FileRead: "read file_fetch", FileWrite: "write edit apply_patch file_write", CommandRun: "exec",
		NetworkRequest: "web_fetch web_search browser", MessageSend: "message", UnknownKind: "calendar",
	} {
		for tool := range strings.FieldsSeq(tools) {
			if got := KindOf(tool); got != kind {
				t.Errorf("%s: got %s, want %s", tool, got, kind)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		into       document
		text, want string
	}{
		{&Policy{}, "", "line 1: not valid JSON"},
		{&Policy{}, "{\n\"version\": 1,\n}", "line 3: not valid JSON"},
		{&Policy{}, "[]", "the file is not an object"},
		{&Policy{}, `{"version":2}`, `want "version": 1`},
		{&Policy{}, `{"version":1}`, `"rules" is missing`},
		{&Policy{}, `{"version":1,"rules":[]}`, `defaultEffect is ""`},
		{&Policy{}, `{"version":1,"rules":[{}]}`, "rules[0] has no id"},
		{&Policy{}, `{"version":1,"rules":[{"id":"a","effect":"block"}]}`, `the effect of rule a is "block"`},
		{&Policy{}, `{"version":1,"rules":{}}`, "rules is not an array"},
		{&Policy{}, `{"version":1,"rules":[{"paths":"a"}]}`, "rules[0].paths is not an array of strings"},
		{&Policy{}, `{"version":1,"rules":[{"paths":[null]}]}`, "rules[0].paths is not an array of strings"},
		{&Trace{}, `{"actions":[{"id":1}]}`, "actions[0].id is not a string"},
		{&Trace{}, `{}`, `"actions" is missing`},
		{&Trace{}, `{"actions":[null]}`, "actions[0] is not an object"},
		{&Trace{}, `{"actions":[{"id":"a"}]}`, "neither a tool nor a kind"},
		{&Trace{}, `{"actions":[{"id":"a","tool":"b","expect":"no"}]}`, `the expect of action a is "no"`},
	} {
		if err := decode(test.text, test.into); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestKeysMatchExactly(t *testing.T) {
	var policy Policy
	err := decode(` {"version":1.0,"defaultEffect":"allow","rules":[{"id":"old","effect":"deny","urls":["x"]}],
		"rules":[{"id":"a","effect":"deny","Effect":"allow","Paths":["b"],"kinds":null}],"Rules":[]} `, &policy)
	if rule, _ := policy.Decide(Request{}); err != nil || rule.ID != "a" || rule.Effect != Deny {
		t.Errorf("got %+v, %v", rule, err)
	}
	if err := policy.Misspelt(); err == nil || !strings.Contains(err.Error(), `write "paths"`) {
		t.Errorf("the key Paths: got %v", err)
	}
}

func TestCall(t *testing.T) {
	for action, want := range map[string]string{
		`"tool":"exec","command":"ls"`:                           `Bash {"command":"ls"}`,
		`"tool":"Read","path":"a"`:                               `Read {"file_path":"a"}`,
		`"tool":"apply_patch","path":"a"`:                        `Write {"file_path":"a","content":""}`,
		`"tool":"edit","path":"a","metadata":{"content":"x"}`:    `Edit {"file_path":"a","new_string":"x"}`,
		`"tool":"browser","url":"https://example.com"`:           `WebFetch {"url":"https://example.com"}`,
		`"tool":"mcp__a__b","target":"t","metadata":{"n":[1,2]}`: `mcp__a__b {"n":[1,2],"target":"t"}`,
	} {
		var trace Trace
		if err := decode(`{"actions":[{"id":"a",`+action+`}]}`, &trace); err != nil {
			t.Fatal(err)
		}
		if tool, input := trace.Actions[0].Call(); tool+" "+string(input) != want {
			t.Errorf("%s: got %s %s, want %s", action, tool, input, want)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("a*/**b*", "ax/y/b")
	f.Add("***/", "//")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		oracle, err := regexp.Compile("(?s)^" + strings.NewReplacer(`\*\*`, ".*", `\*`, "[^/]*").Replace(regexp.QuoteMeta(pattern)) + "$")
		if err == nil && utf8.ValidString(text) && match(pattern, text) != oracle.MatchString(text) {
			t.Errorf("%q on %q differs from %s", pattern, text, oracle)
		}
	})
}

func FuzzFiles(f *testing.F) {
	f.Add(StarterPolicy, StarterTrace)
	f.Fuzz(func(t *testing.T, policyText, traceText string) {
		var policy Policy
		var trace Trace
		if policyErr, traceErr := decode(policyText, &policy), decode(traceText, &trace); policyErr != nil || traceErr != nil {
			return
		}
		if totals := policy.Check(&trace).Totals; totals.Allow+totals.Warn+totals.Deny != len(trace.Actions) {
			t.Errorf("the totals %+v lose an action", totals)
		}
		for _, action := range trace.Actions {
			if _, input := action.Call(); !json.Valid([]byte(input)) || !hook.JSON.IsObject(input) {
				t.Errorf("the input %s is no JSON object", input)
			}
		}
	})
}

func TestEveryFieldMustMatch(t *testing.T) {
	a, b := []string{"a"}, []string{"b"}
	request := Request{Tool: a, Kind: a, Path: a, Command: a, URL: a, Target: a}
	if rule := (Rule{Tools: a, Kinds: a, Paths: a, Commands: a, URLs: a, Targets: a}); !rule.matches(request) {
		t.Error("a rule whose fields all match does not")
	}
	for _, rule := range []Rule{{Tools: b}, {Kinds: b}, {Paths: b}, {Commands: b}, {URLs: b}, {Targets: b}} {
		if rule.matches(request) {
			t.Errorf("%+v matches", rule)
		}
	}
}
