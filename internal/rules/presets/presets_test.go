package presets

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
)

// judge returns the hits of every rule, as bash-block counts them.
func judge(ctx context.Context, world *testworld.World, example string, optIn ...string) (hits []Hit) {
	dir, command := world.Place(example)
	found := detector.Analyze(ctx, command, detector.Env{Dir: dir, Vars: world.Env})
	everything := Selection{Names: append(optIn, Default), IsOff: func(string) bool { return false }}
	for hit := range everything.Apply(&Case{Facts: found, Ctx: ctx, Env: world.Env, Places: place.At(world.Env, dir), Dir: dir}) {
		if hit.Match == facts.Yes || !hit.Scope.InScript() {
			hits = append(hits, hit)
		}
	}
	for _, gap := range found.Gaps {
		if gap.Hides() {
			hits = append(hits, Hit{Rule: hook.Rule{ID: "gap: " + gap.Detail}})
		}
	}
	return hits
}

func ids(hits []Hit) (ids []string) {
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func newWorld(t *testing.T) (context.Context, *testworld.World) {
	t.Helper()
	world, err := testworld.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return git.WithCache(t.Context()), world
}

func TestExamples(t *testing.T) {
	ctx, world := newWorld(t)
	for _, preset := range all {
		for _, rule := range preset.Rules {
			t.Run(rule.ID, func(t *testing.T) {
				for _, example := range rule.Stops {
					if got := ids(judge(ctx, world, example, preset.Name)); !slices.Contains(got, rule.ID) {
						t.Errorf("must stop, but got %q: %s", got, example)
					}
				}
				for _, example := range rule.Passes {
					if got := ids(judge(ctx, world, example, preset.Name)); len(got) > 0 {
						t.Errorf("must pass, but got %q: %s", got, example)
					}
				}
			})
		}
	}
}

// The look-up by names must find every pattern that matches: each of its own forms, and the calls of all examples.
func TestLookupFindsEveryMatch(t *testing.T) {
	var patterns []string
	var calls []*facts.Call
	for _, preset := range all {
		for _, rule := range preset.Rules {
			patterns = append(patterns, rule.Match...)
			for _, example := range slices.Concat(rule.Stops, rule.Passes) {
				calls = append(calls, detector.Analyze(t.Context(), strings.TrimPrefix(example, "tidy: "), detector.Env{}).Calls...)
			}
		}
	}
	for _, source := range patterns {
		forms, _ := shell.PatternWords(source)
		for _, words := range forms {
			for i, w := range words {
				words[i] = word.Plain(w.Text)
			}
			if !isFiledUnder(source, program.Parse(words)) {
				t.Errorf("%q is never tried on %s", source, word.Join(words, " "))
			}
		}
		pattern, err := detector.ParsePattern(source)
		if err != nil || !isListOfNames(strings.Fields(source)[0]) {
			t.Fatalf("%q must start with the names of its programs: %v", source, err)
		}
		for _, call := range calls {
			if !isFiledUnder(source, call.Invocation) && pattern.Match(call) == facts.Yes {
				t.Errorf("%q is never tried on %s", source, call)
			}
		}
	}
}

func BenchmarkApply(b *testing.B) {
	everything := Selection{Names: []string{Default}, IsOff: func(string) bool { return false }}
	for _, command := range []string{"ls -l", "git status", "npm test", "docker ps", "kubectl get pods", "gh pr view", "aws s3 ls"} {
		b.Run(command, func(b *testing.B) {
			found := detector.Analyze(b.Context(), command, detector.Env{Dir: b.TempDir()})
			for b.Loop() {
				for hit := range everything.Apply(&Case{Facts: found, Ctx: b.Context()}) {
					b.Fatal(hit.ID)
				}
			}
		})
	}
}

func TestRulesAreComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, preset := range all {
		for _, rule := range preset.Rules {
			if seen[rule.ID] || !strings.HasPrefix(rule.ID, preset.Name+".") {
				t.Errorf("%s: an id is unique, and starts with its preset's name", rule.ID)
			}
			seen[rule.ID] = true
			if rule.Reason == "" || rule.Instead == "" || rule.Verdict < hook.Ask || rule.Grade < 1 ||
				rule.Grade > 3 || len(rule.Stops) == 0 || len(rule.Passes) == 0 {
				t.Errorf("%s needs a verdict, a grade, a reason, an alternative and both kinds of example", rule.ID)
			}
			for _, pattern := range slices.Concat(rule.Match, rule.Unless) {
				if _, err := detector.ParsePattern(pattern); err != nil {
					t.Errorf("%s: %q: %v", rule.ID, pattern, err)
				}
			}
		}
	}
}
