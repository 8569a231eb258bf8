package word

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestHoles(t *testing.T) {
	var table Table
	variable := table.New(Hole{Origin: Variable, Name: "X", Source: "$X"})
	download := table.New(Hole{Origin: Network, Source: "$(curl)"})
	filtered := table.Derive(Computed, "$(sed)", variable)
	inside := Join([]Word{Plain("pu"), variable, Plain("h")}, "")
	glob := table.Word(Wild("*.go"))
	for name, holds := range map[string]bool{
		"a hole is not known":              !variable.Known() && variable.Hole().Name == "X",
		"a hole inside is not the word":    inside.Hole() == nil && inside.Leading() == nil && inside.Prefix() == "pu",
		"a hole shows its source":          inside.String() == "pu$Xh",
		"a hole could be any text":         inside.CouldBe("push") && inside.CouldBe("puh") && !inside.CouldBe("pull"),
		"a hole survives cutting":          inside.With(inside.Raw()[2:]).Leading() == variable.Hole(),
		"a hole can be filled":             inside.Fill(func(*Hole) string { return "s" }).Text == "push",
		"derived text stays downloaded":    table.Derive(Computed, "", download).Has(Network) && !filtered.Has(Network),
		"sources lead back to the input":   slices.Equal(slices.Collect(filtered.Sources()), []*Hole{filtered.Hole(), variable.Hole()}),
		"outside text cannot forge one":    Plain(variable.Raw()).Known() && !Plain(Star).IsGlob(),
		"a glob is known":                  glob.Known() && glob.IsGlob() && glob.Text == "*.go" && glob.CouldBe("a.go"),
		"a quoted star is no glob":         !Plain("*").IsGlob() && !Plain("*").CouldBe("a"),
		"holes written alike are alike":    table.Alike(variable.Raw(), table.New(*variable.Hole()).Raw()),
		"other holes and texts are not":    !table.Alike(variable.Raw(), download.Raw()) && !table.Alike("abcd", variable.Raw()),
		"a path may start with any hole":   Under(Plain("/a"), variable) == variable,
		"a quote inside quotes is spelled": Plain("it's").Quote() == `'it'\''s'`,
	} {
		if !holds {
			t.Errorf("not so: %s", name)
		}
	}
}

func TestPaths(t *testing.T) {
	for _, c := range []struct{ dir, path, under, base string }{
		{"/a", "b", "/a/b", "b"},
		{"/", "b", "/b", "b"},
		{"/a", "/b/c", "/b/c", "c"},
		{"/a/", "../b/", "/a/../b/", "b"},
		{"/a", "/", "/", ""},
	} {
		if got := Under(Plain(c.dir), Plain(c.path)); got.Text != c.under || got.Base().Text != c.base {
			t.Errorf("%s under %s: got %s with base %q", c.path, c.dir, got, got.Base())
		}
	}
}

func TestGlobber(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.go", ".b.go", "sub/c.go", "sub/deep/d.go", "sub/e.txt"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		glob, want string
		hidden     bool
	}{
		{glob: "*.go", want: "a.go"},
		{glob: "*.go", want: ".b.go a.go", hidden: true},
		{glob: ".*", want: ".b.go"},
		{glob: "*/[c-e].*", want: "sub/c.go sub/e.txt"},
		{glob: "*/deep", want: "sub/deep"},
		{glob: "**/*.go", want: "a.go sub/c.go sub/deep/d.go"},
		{glob: "*.rs", want: "*.rs"},
	} {
		globber := Globber{Hidden: c.hidden}
		paths, err := globber.Expand(Word{}.With(dir + "/" + Wild(c.glob)))
		if got := strings.ReplaceAll(strings.Join(paths, " "), dir+"/", ""); got != c.want || err != nil {
			t.Errorf("%s: got %s (%v), want %s", c.glob, got, err, c.want)
		}
	}
}
