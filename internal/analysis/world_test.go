package analysis

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

func lastCall(t *testing.T, command string) (*facts.Facts, *facts.Call) {
	t.Helper()
	found := Analyze(t.Context(), command, Env{Dir: t.TempDir()})
	return found, found.Calls[len(found.Calls)-1]
}

func TestACallKeepsItsEnvironment(t *testing.T) {
	for command, want := range map[string]string{
		"A=1 run":                      "1",
		"export A=1; B=2; A=3; run":    "3",
		"env A=1 sh -c run":            "1",
		"A=1; run":                     "unset",
		"A=1 other; run":               "unset",
		"export A=1; unset A; run":     "unset",
		"export A=1; env -i run":       "unset",
		"(export A=1; other); B=2 run": "unset",
	} {
		_, call := lastCall(t, command)
		got := "unset"
		if value, ok := call.World.Getenv("A"); ok {
			got = value.Text
		}
		if got != want {
			t.Errorf("%s: A is %s, want %s", command, got, want)
		}
	}
}

func TestAssignments(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/s.sh", []byte("inner=1"), 0o600); err != nil {
		t.Fatal(err)
	}
	found := Analyze(t.Context(), `a=1; f() { :; }; alias l=ls; declare "$X=1"; sh s.sh`, Env{Dir: dir})
	want := []facts.Assignment{
		{Kind: facts.OfVariable, Name: "a"}, {Kind: facts.OfFunction, Name: "f"}, {Kind: facts.OfAlias, Name: "l"},
		{Kind: facts.OfUnknown, Name: "$X"}, {Kind: facts.OfVariable, Name: "inner", InChild: true},
	}
	if !slices.Equal(found.Assignments, want) || !slices.Equal(found.Assigned, []string{"a", "inner"}) {
		t.Errorf("got %v and %v", found.Assignments, found.Assigned)
	}
}

func TestACallKnowsWhatHasSucceeded(t *testing.T) {
	for command, want := range map[string]bool{
		"git commit && run": true, "git commit || exit; A=1 run": true, "git commit; run": false, "git commit || run": false,
	} {
		if found, call := lastCall(t, command); call.After(found.Calls[0]) != want {
			t.Errorf("%s: want After to be %v", command, want)
		}
	}
}

func TestAStepKnowsHowACopyHasEnded(t *testing.T) {
	for command, want := range map[string]facts.Outcome{
		"cp a b && run": facts.Succeeded, "cp a b; run": facts.HasRun, "cp a b || :; run": facts.HasRun, "cp a b || run": facts.Failed,
		"x && cp a b || run": facts.Failed, "cp a b & run": facts.MayHaveRun, "x && cp a b; run": facts.MayHaveRun, "sudo tar cf b a && run": facts.Succeeded,
		"x | xargs cp a && run": facts.MayHaveRun, "cat a > b && run": facts.Succeeded, "if x; then cat a > b; fi; run": facts.MayHaveRun,
	} {
		found, call := lastCall(t, command)
		if got := call.OutcomeOf(found.Accesses[len(found.Accesses)-1].Milestone); got != want {
			t.Errorf("%s: got outcome %d, want %d", command, got, want)
		}
	}
}

func TestACallSeesWhatWasWritten(t *testing.T) {
	_, call := lastCall(t, "mkdir d; echo text > d/f; ln -s d link; run")
	if text, ok := call.World.ReadFile(word.Plain("link/f")); !ok || text != "text\n" || !call.World.IsDir(word.Plain("link")) {
		t.Errorf("got %q, %v", text, ok)
	}
}

func TestFactsHoldNoPartOfTheEvaluator(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type, string)
	visit = func(typ reflect.Type, way string) {
		if seen[typ] {
			return
		}
		seen[typ] = true
		if typ.Kind() == reflect.Interface || strings.HasSuffix(typ.PkgPath(), "/shell") || strings.HasSuffix(typ.PkgPath(), "/analysis") {
			t.Errorf("%s is a %s", way, typ)
		}
		switch typ.Kind() {
		case reflect.Struct:
			for i := range typ.NumField() {
				visit(typ.Field(i).Type, way+"."+typ.Field(i).Name)
			}
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			visit(typ.Elem(), way)
		default:
		}
	}
	visit(reflect.TypeFor[facts.Facts](), "Facts")
}
