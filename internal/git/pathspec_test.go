package git

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/utils"
)

func TestPathspecAgreesWithGit(t *testing.T) {
	names := strings.Fields("a.txt b.go [id].txt i.txt src/a.txt src/B.go src/deep/c.txt src/deep/er/d.go srcs/e.txt docs/src/a.txt")
	slices.Sort(names)
	r := testrepo.New(t)
	for _, name := range names {
		r.Write(name, "")
	}
	r.Commit()
	magic := []string{"", "", "", ":/", ":(top)", ":(glob)", ":(icase)", ":(literal)", ":(glob,icase)"}
	texts := strings.Fields(`src src/ deep a.txt *.txt *.go s* sr? src/* src/*.txt */a.txt **/a.txt src/** **/deep/** src/**/*.go [id].txt \[id].txt [ab].* SRC b.GO * sr*/`)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range 400 {
		in := r.In(pick([]string{".", ".", "src"}))
		specs := []string{pick(magic) + pick(texts)}
		switch random.IntN(5) {
		case 0:
			specs = []string{":/", pick([]string{":!", ":^", ":(exclude,glob)", ":/!"}) + pick(texts)}
		case 1:
			specs = append(specs, pick([]string{r.Path("docs"), r.Path("src/*.go"), "../project/b.go", "./deep/../a.txt"}))
		}
		listing, err := in.Try(append([]string{"ls-files", "--full-name", "--"}, specs...)...)
		if err != nil {
			continue // it leads out of the repository
		}
		spec := ParsePathspec(r.Dir, in.Dir, specs)
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !spec.Matches(r.Path(name)) })
		if want := strings.Fields(listing); !slices.Equal(got, want) {
			t.Errorf("%q in %s: got %q, want %q", specs, in.Dir, got, want)
		}
		for _, name := range got {
			isStart := func(start string) bool { return utils.Within(r.Path(name), start) }
			if !slices.ContainsFunc(spec.Starts(), isStart) || !spec.MayMatchBelow(r.Path(name+"/..")) {
				t.Errorf("%q in %s: a walk would not find %s", specs, in.Dir, name)
			}
		}
	}
}
