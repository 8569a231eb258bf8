package permit

import (
	"cmp"
	"slices"
)

// Report is the outcome of a trace.
type Report struct {
	OK        bool      `json:"ok"`
	Policy    string    `json:"policy"`
	Totals    Totals    `json:"totals"`
	Integrity []Finding `json:"integrity"`
	Findings  []Finding `json:"findings"`
}

// Totals counts the actions by effect.
type Totals struct {
	Allow int `json:"allow"`
	Warn  int `json:"warn"`
	Deny  int `json:"deny"`
}

// Finding is the effect on one action, or one fault in the files themselves.
type Finding struct {
	ActionID string   `json:"actionId"`
	Tool     string   `json:"tool"`
	Kind     string   `json:"kind"`
	Effect   Effect   `json:"effect"`
	RuleID   string   `json:"ruleId"`
	Reason   string   `json:"reason"`
	Evidence []string `json:"evidence"` // "key=value", as in AgentPermit
	Expect   Effect   `json:"expect,omitempty"`
	Subject  string   `json:"-"` // the part of the evidence that a table shows
}

// Failed reports whether the effect is not the expected one, or is a denial where none is stated.
func (f Finding) Failed() bool {
	if f.Expect != "" {
		return f.Effect != f.Expect
	}
	return f.Effect == Deny
}

// Check evaluates a trace against the policy.
func (p *Policy) Check(trace *Trace) Report {
	report := trace.Check(p.Name, func(action Action) Rule {
		rule, _ := p.Decide(action.Request())
		return rule
	})
	for _, id := range p.DuplicateIDs() {
		report.addFault(Finding{
			Tool: "policy", RuleID: "policy.duplicateRuleId", Reason: "More than one rule has the id " + id + ".",
			Evidence: []string{"ruleId=" + id}, Subject: id,
		})
	}
	return report
}

// Check evaluates the trace with any judge, under a policy's name.
func (t *Trace) Check(policy string, judge func(Action) Rule) Report {
	report := Report{OK: true, Policy: policy, Integrity: []Finding{}, Findings: make([]Finding, 0, len(t.Actions))}
	counts := map[Effect]int{}
	for _, action := range t.Actions {
		rule := judge(action)
		finding := Finding{
			ActionID: action.ID, Tool: action.Tool, Kind: action.Kind, Effect: rule.Effect, RuleID: rule.ID, Reason: rule.Reason,
			Evidence: action.evidence(), Expect: action.Expect,
			Subject: cmp.Or(action.Command, action.Path, action.URL, action.Target, action.Description),
		}
		counts[rule.Effect]++
		report.OK = report.OK && !finding.Failed()
		report.Findings = append(report.Findings, finding)
	}
	report.Totals = Totals{counts[Allow], counts[Warn], counts[Deny]}
	for _, id := range duplicates(t.Actions, func(action Action) string { return action.ID }) {
		report.addFault(Finding{
			ActionID: id, Tool: "trace", RuleID: "trace.duplicateActionId", Reason: "More than one action has the id " + id + ".",
			Evidence: []string{"actionId=" + id}, Subject: id,
		})
	}
	return report
}

func (r *Report) addFault(fault Finding) {
	fault.Kind, fault.Effect = "integrity", Deny
	r.OK, r.Integrity = false, append(r.Integrity, fault)
}

func (a Action) evidence() (evidence []string) {
	for _, field := range slices.Concat([][2]string{{"tool", a.Tool}, {"kind", a.Kind}}, a.operands()) {
		evidence = append(evidence, field[0]+"="+field[1])
	}
	return evidence
}
