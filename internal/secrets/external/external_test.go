package external

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// stub installs a script under a scanner's name.
func stub(t *testing.T, name, script string) utils.Env {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return utils.Env{"PATH=" + dir + ":/usr/bin:/bin", "GITLEAKS_CONFIG=loose.toml"}
}

func TestReports(t *testing.T) {
	for _, c := range []struct {
		name, offline, report string
		want                  secrets.Known
	}{
		{"gitleaks", "stdin", `[{"RuleID":"acme","Secret":"abc","StartLine":2}]`, secrets.Known{Rule: "gitleaks.acme", Level: secrets.Certain, Value: "abc"}},
		{"betterleaks", "--validation=false", `[{"RuleID":"generic-key","Secret":"abc"}]`, secrets.Known{Rule: "betterleaks.generic-key", Value: "abc"}},
		{
			"trufflehog", "--no-verification --no-update", `{"DetectorName":"Acme","Raw":"abc"}`,
			secrets.Known{Rule: "trufflehog.acme", Level: secrets.Certain, Value: "abc"},
		},
		{
			"detect-secrets", "--no-verify", `{"results":{"input.txt":[{"type":"Secret Keyword","line_number":2}]}}`,
			secrets.Known{Rule: "detect-secrets.secret-keyword", Value: "x = abc"},
		},
	} {
		env := stub(t, c.name, `set -e; test -z "$GITLEAKS_CONFIG"; echo "$*" | grep -qe '`+c.offline+`'
			if test -f input.txt; then grep -q abc input.txt; else grep -q abc; fi; echo '`+c.report+`'`)
		scanner := Scanner(c.name)
		if got, err := scanner.Scan(t.Context(), env, "one\n x = abc\n"); err != nil || !slices.Equal(got, []secrets.Known{c.want}) {
			t.Errorf("%s gave %+v, %v", c.name, got, err)
		}
	}
}

func TestFailuresAreErrors(t *testing.T) {
	for _, script := range []string{"echo []; exit 1", "echo banner", "true"} {
		for _, scanner := range []Scanner{"gitleaks", Auto} {
			if _, err := scanner.Scan(t.Context(), stub(t, "gitleaks", script), "text"); err == nil {
				t.Errorf("%s passed with %q", scanner, script)
			}
		}
	}
}

func TestAMarkerDoesNotHideALineFromTrufflehog(t *testing.T) {
	env := stub(t, "trufflehog", `grep -q trufflehog:ignore input.txt || echo '{"DetectorName":"Acme","Raw":"abc"}'`)
	scanner := Scanner("trufflehog")
	if got, err := scanner.Scan(t.Context(), env, "x = abc # trufflehog:ignore\n"); err != nil || len(got) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}
