package guard

import (
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

func finding(id string, verdict hook.Verdict, match facts.Match, grade int) Finding {
	return Finding{Rule: hook.Rule{ID: id, Verdict: verdict}, Match: match, Grade: grade}
}

func TestPrecedence(t *testing.T) {
	inScript := func(f Finding) Finding {
		f.Scope.Script = "build.sh"
		return f
	}
	ask, deny, unsure := finding("ask", hook.Ask, facts.Yes, 1), finding("deny", hook.Deny, facts.Yes, 1), finding("unsure", hook.Deny, facts.Maybe, 3)
	for name, c := range map[string]struct {
		onUnknown hook.Verdict
		findings  []Finding
		verdict   hook.Verdict
		rule      string
	}{
		"the stricter wins":              {hook.Ask, []Finding{ask, deny, ask}, hook.Deny, "deny"},
		"no match":                       {hook.Ask, []Finding{finding("no", hook.Deny, facts.No, 3)}, hook.Pass, ""},
		"a rule that passes":             {hook.Ask, []Finding{finding("pass", hook.Pass, facts.Yes, 3)}, hook.Pass, ""},
		"a doubt follows the flag":       {hook.Ask, []Finding{unsure}, hook.Ask, "unsure"},
		"a doubt may pass":               {hook.Pass, []Finding{unsure}, hook.Pass, ""},
		"a doubt may beat a certainty":   {hook.Deny, []Finding{ask, unsure}, hook.Deny, "unsure"},
		"of equals the certain":          {hook.Ask, []Finding{unsure, ask}, hook.Ask, "ask"},
		"then the graver":                {hook.Ask, []Finding{ask, finding("grave", hook.Ask, facts.Yes, 3)}, hook.Ask, "grave"},
		"then the first":                 {hook.Ask, []Finding{ask, finding("later", hook.Ask, facts.Yes, 1)}, hook.Ask, "ask"},
		"a doubt in a script is nothing": {hook.Deny, []Finding{inScript(unsure)}, hook.Pass, ""},
		"a match in a script counts":     {hook.Pass, []Finding{inScript(deny)}, hook.Deny, "deny"},
	} {
		s := Strictest{OnUnknown: c.onUnknown}
		for _, f := range c.findings {
			s.Consider(f)
		}
		if d := s.Decision(""); d.Verdict != c.verdict || d.Rule != c.rule {
			t.Errorf("%s: got %s [%s], want %s [%s]", name, d.Verdict, d.Rule, c.verdict, c.rule)
		}
	}
}

func TestGaps(t *testing.T) {
	script := facts.Scope{Source: program.Source{Script: "build.sh"}}
	for _, c := range []struct {
		gap             facts.Gap
		onUnknown, want hook.Verdict
	}{
		{facts.Gap{Kind: facts.UnknownCode}, hook.Deny, hook.Deny},
		{facts.Gap{Kind: facts.UnknownCode}, hook.Pass, hook.Pass},
		{facts.Gap{Kind: facts.UnknownCode, Scope: script}, hook.Deny, hook.Pass},
		{facts.Gap{Kind: facts.Unseen}, hook.Deny, hook.Pass},
		{facts.Gap{Kind: facts.Limit}, hook.Pass, hook.Ask},
		{facts.Gap{Kind: facts.Limit, Scope: script}, hook.Pass, hook.Ask},
		{facts.Gap{Kind: facts.Limit}, hook.Deny, hook.Deny},
	} {
		s := Strictest{OnUnknown: c.onUnknown}
		if s.ConsiderGap(c.gap, "why"); s.Verdict != c.want {
			t.Errorf("%s in %q under %s: got %s, want %s", c.gap.Kind, c.gap.Script, c.onUnknown, s.Verdict, c.want)
		}
	}

	s := Strictest{OnUnknown: hook.Ask}
	s.Consider(finding("unsure", hook.Deny, facts.Maybe, 0))
	if s.ConsiderGap(facts.Gap{Kind: facts.Limit}, "why") {
		t.Error("a gap took the place of a rule with the same verdict")
	}
}
