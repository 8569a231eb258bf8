package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
)

func usesRealLists(t *testing.T, repo testrepo.Repo, commands ...string) bool {
	t.Helper()
	found := analysis.AnalyzeEach(t.Context(), commands, analysis.Env{Dir: repo.Dir, Vars: repo.Env})
	return slices.ContainsFunc(found.Gaps, func(gap facts.Gap) bool { return strings.Contains(gap.Detail, "the names that it has now") })
}

// The second analysis costs time and ends any proof that a command only reads, so it must be kept to those that need it.
func TestOnlySomeCommandsGetRealLists(t *testing.T) {
	repo := listedRepo(t)
	repo.Write("old.txt", "a\n", "list.sh", "git ls-files | grep a | xargs rm\n", "find.sh", "find d | sort\ngit ls-files\nls\n")
	for _, command := range []string{
		"git ls-files | xargs rm",
		"git diff --quiet && rm a",
		"git diff --quiet && git reset --hard",
		`[ -z "$(ls d)" ] && rm a`,
		"find d -execdir other {} +",
		"find d -name a | xargs -n1 dirname | xargs other",
		"find d -type d | while read d; do (cd $d && other); done",
		"find d -type d -exec make -C {} \\;",
		"find d | sort | xargs rm",
		"git ls-files | tar cf a.tar -T -",
		"ls | xargs -I{} cp {} /tmp/",
		"xargs rm < old.txt",
		"sh find.sh; git ls-files | xargs rm",
		"touch n/x; find d | sort | xargs rm",
		"sh -c true; git ls-files | xargs rm",
		"git ls-files | head -1 | xargs rm",
		"find d -name a.o | head -1 | xargs rm",
		"git ls-files | xargs rm; other > /tmp/log",
		"git ls-files | xargs rm; other \"$(x | y)\"",
	} {
		if !usesRealLists(t, repo, command) {
			t.Errorf("%s: its lists are not worked out", command)
		}
	}
	for _, command := range []string{
		"git status -s && rm a",
		"git diff --quiet && git add a",
		"git diff --quiet && docker rm a",
		"echo $(date) && rm a",
		"echo $(git log) && rm a",
		"git ls-files | xargs wc -l",
		"git ls-files | xargs git push origin",
		"git ls-files; rm a",
		"find d -name a | xargs rm",
		"find d -exec other {} +",
		"other -execdir a",
		"find d | xargs -n1 dirname",
		"find d -type d | while read d; do (cd $d && ls); done",
		"for f in *; do basename $f; other; done",
		"basename $X; other",
		"grep a *.go; rm *.o",
		"grep a same.go; rm *.o",
		"rm $(git log | sort)",
		"xargs rm < missing.txt",
		"xargs wc < old.txt",
		"sh list.sh",
		"ssh host 'git ls-files | xargs rm'",
		"touch d/x; find d | sort | xargs rm",
		"touch $X; find d | sort | xargs rm",

		"git ls-files | xargs rm; echo > \"$(x | y)\"",
		"git ls-files | while read f; do (cd \"$(x | y)\" && rm $f); done",
		"find d n | sort | xargs rm; sh -c 'f() { f; }; eval \"$(yes | head -1)\"'; ls d* n* | xargs rm",
	} {
		if usesRealLists(t, repo, command) {
			t.Errorf("%s: it is analysed twice", command)
		}
	}
	if usesRealLists(t, repo, "git ls-files | xargs rm", "other") {
		t.Error("one of several commands has taken the place of all")
	}
}

func TestRealListsEndAtTheirLimits(t *testing.T) {
	repo := listedRepo(t)
	for i := range analysis.MaxNames + 1 {
		repo.Write(fmt.Sprintf("many/%d/%d", i%2, i), "")
	}
	repo.Write("odd/a\nb", "")
	for _, list := range []string{"find many", "find many/0 many/1", "git ls-files -o many", "find odd", "git ls-files -o odd"} {
		if usesRealLists(t, repo, list+" | sort | xargs rm") {
			t.Errorf("%s: its names are taken as known", list)
		}
	}
	if !usesRealLists(t, repo, "find many/0 | sort | xargs rm") {
		t.Error("a list within the limit is not worked out")
	}
}
