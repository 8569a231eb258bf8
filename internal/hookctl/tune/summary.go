// Package tune explains decisions: of one command, of the audit log, or of a replay of past transcripts.
package tune

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
)

// RuleCount is how often one rule decided.
type RuleCount struct {
	Hook    string    `json:"hook"`
	Rule    string    `json:"rule"`
	Deny    int       `json:"deny"`
	Ask     int       `json:"ask"`
	Allow   int       `json:"allow"`
	Pass    int       `json:"pass"`
	Trial   int       `json:"trial,omitempty"` // of the passes, those that it would have stopped
	Last    time.Time `json:"last"`
	Example string    `json:"example"` // the last call

	asks map[question]*asked
}

// question is what makes two asks of one rule the same.
type question struct{ subject, cwd string }

// asked is how often a question came, and its last record.
type asked struct {
	count int
	last  audit.Record
}

// Summary counts decisions by rule. The zero value is ready for use.
type Summary struct {
	Decisions int
	First     time.Time
	rules     map[[2]string]*RuleCount
}

// Add counts one decision.
func (s *Summary) Add(record audit.Record) {
	if s.Decisions++; s.First.IsZero() || record.Time.Before(s.First) {
		s.First = record.Time
	}
	if record.Rule == "" && record.Verdict == hook.Pass.String() {
		return
	}
	count := s.rules[[2]string{record.Hook, record.Rule}]
	if count == nil {
		if s.rules == nil {
			s.rules = map[[2]string]*RuleCount{}
		}
		count = &RuleCount{Hook: record.Hook, Rule: record.Rule, asks: map[question]*asked{}}
		s.rules[[2]string{record.Hook, record.Rule}] = count
	}
	switch record.Verdict {
	case hook.Deny.String():
		count.Deny++
	case hook.Ask.String():
		count.Ask++
		key := question{strings.Clone(record.Subject), strings.Clone(record.Cwd)}
		if count.asks[key] == nil {
			count.asks[key] = &asked{}
		}
		count.asks[key].count++
		count.asks[key].last = record
	case hook.Allow.String():
		count.Allow++
	default:
		count.Pass++
	}
	if record.Trial != "" {
		count.Trial++
	}
	if example := CallOf(record); cmp.Or(record.Time.Compare(count.Last), cmp.Compare(example, count.Example)) > 0 {
		count.Last, count.Example = record.Time, example
	}
}

// Rules returns the rules that decided, those that interrupted most first.
func (s *Summary) Rules() []*RuleCount {
	rules := slices.AppendSeq([]*RuleCount{}, maps.Values(s.rules))
	slices.SortFunc(rules, func(a, b *RuleCount) int {
		return cmp.Or(b.Deny+b.Ask-a.Deny-a.Ask, cmp.Compare(a.Hook, b.Hook), cmp.Compare(a.Rule, b.Rule))
	})
	return rules
}

// CallOf returns what a record was about, in a few words.
func CallOf(record audit.Record) string {
	if record.Call != "" && record.Tool != "Bash" {
		return record.Tool + " " + record.Call
	}
	return cmp.Or(record.Call, record.Tool, record.Event)
}

// Latest keeps the newest records of any number, in bounded memory.
type Latest struct {
	Limit   int // 0 keeps all
	records []audit.Record
}

// Add offers one record.
func (l *Latest) Add(record audit.Record) {
	if l.records = append(l.records, record); l.Limit > 0 && len(l.records)/2 > l.Limit {
		l.records = l.Records()
	}
}

// Records returns those that were kept, oldest first.
func (l *Latest) Records() []audit.Record {
	slices.SortStableFunc(l.records, func(a, b audit.Record) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Call, b.Call))
	})
	from := 0
	if l.Limit > 0 {
		from = max(len(l.records)-l.Limit, 0)
	}
	return append([]audit.Record{}, l.records[from:]...)
}
