package place

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/utils"
)

func flags(t *testing.T, sources ...string) *Patterns {
	t.Helper()
	var patterns Patterns
	for _, source := range sources {
		if err := patterns.Set(source); err != nil {
			t.Fatalf("%s: %v", source, err)
		}
	}
	return &patterns
}

func ignoreFile(t *testing.T, path, text string) *Patterns {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	patterns, err := ReadIgnoreFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return patterns
}

// expect checks paths from dir. Those with a leading ! must not be covered.
func expect(t *testing.T, matcher *Matcher, dir string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		path, free := strings.CutPrefix(path, "!")
		if matcher.Covers(utils.Abs(dir, path), strings.HasSuffix(path, "/")) == free {
			t.Errorf("%s: covers %s is %v", matcher.patterns, path, free)
		}
	}
}

func TestPatterns(t *testing.T) {
	const project = "/home/me/data/app"
	for source, paths := range map[string][]string{
		"*.{js,ts}":              {"a.js", "src/b.ts", "/srv/c.js", "!a.go"},
		"{src/gen,lib}/*.go":     {"src/gen/a.go", "lib/a.go", "!x/lib/a.go"},
		"/src/gen":               {"src/gen/a", "/src/gen/a", "!x/src/gen/a"},
		"data/":                  {"data/a", "x/data/", "/srv/data/a", "!data", "!a", "!../other/a"},
		"src/**.js":              {"src/a.js", "src/x/y.js", "!a.js"},
		"**/secret/key":          {"secret/key", "a/secret/key", "/srv/secret/key", "!secret/a/key"},
		"$HOME/Documents":        {"/home/me/Documents/a", "!Documents/a"},
		"../other":               {"../other/a", "!other/a"},
		".":                      {"a", "./", "!../a"},
		"[a-cX-Z[:digit:]]?.txt": {"b1.txt", "Yx.txt", "7x.txt", "!d1.txt"},
		"{{name}}/":              {"{{name}}/a", "!name/a"},
		`a.csv\ b.csv`:           {"a.csv b.csv"},
		"My Documents/v1.2 b.md": {"My Documents/v1.2 b.md"},
		"cafe\u0301/":            {"caf\u00e9/a", "cafe\u0301/a"},
		"./caf\u00e9/*":          {"caf\u00e9/a", "cafe\u0301/a"},
		"invoice #12.pdf":        {"invoice #12.pdf"},
		"$RECYCLE.BIN/":          {"$RECYCLE.BIN/a"},
		"~$*.docx":               {"~$a.docx"},
	} {
		expect(t, flags(t, source).In(At(utils.Env{"HOME=/home/me"}, project)), project, paths...)
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	for source, cause := range map[string]string{
		`data\a.csv`: "separate folders with /", `data\`: "ends in a backslash", "a.csv b.csv": "a space makes no list", "data/ logs": "a space makes no list",
		"a,b": "a comma makes no list", "data/ # private": "a comment", "data // private": "a comment", "  data/": "spaces at its start",
		"data\u200b": "U+200B", "a\u00a0b": "U+00A0", `"data/"`: "quotes", "“data”": "quotes", "- data/": "list marker", "Read(./.env)": "permission rule",
		"file:///etc": "URL", "^data": "regular expression", `.*\.pem$`: "regular expression", "$PWD/data": "variable", "%USERPROFILE%/a": "variable",
		"~bob/a": "your own home", "{~/a,~/b}": "inside braces", "[a-": "not closed", "*.{a,b": "not closed", "[z-a]": "backwards", "[ -\u4e00]": "limit",
		"*.{csv, json}": "space after the comma", "{a,b}/{c, d}": "space after the comma", "*.csv;": "semicolon", `data/.*\.csv`: "regular expression",
		"*/../a": "after a wildcard", "!a": "there is none", "": "names no file",
	} {
		if err := new(Patterns).Set(source); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v, want %q", source, err, cause)
		}
	}
	root := tree(t, "bad=*,cover\nIcon[\r]\n\n  # fine\ndata/ # private\n")
	if _, err := ReadIgnoreFile(root + "/bad"); err == nil || !strings.Contains(err.Error(), `"data/ # private": a comment`) {
		t.Errorf("ignore file: %v", err)
	}
}

func TestPatternsFollowWorktrees(t *testing.T) {
	home := withWorktrees(t)
	env, nested := utils.Env{"HOME=" + home}, home+"/app/.claude/worktrees/w"
	for _, dir := range []string{home + "/app", home + "/fix", nested} {
		expect(t, flags(t, "config/prod.yml", "migrations/**", ".claude/").In(At(env, home+"/app/api")), dir,
			"api/config/prod.yml", "api/migrations/1.sql", "!api/x/config/prod.yml", "!api/main.go", "api/.claude/a")
		expect(t, ignoreFile(t, home+"/app/.aiignore", ".claude/worktrees/\n*.csv\n/top\n").In(At(env, home+"/app")), dir, "x/a.csv", "top", "!api/main.go")
	}
}

func TestIgnoreFileScope(t *testing.T) {
	home := tree(t, "app/web/")
	places := At(utils.Env{"HOME=" + home}, home+"/app")
	expect(t, ignoreFile(t, home+"/app/.aiignore", "*.log\ntmp/\n~/Documents\n").In(places), home, "app/a.log", "Documents/a", "!a.log", "!/var/tmp/a")
	expect(t, ignoreFile(t, home+"/app/web/.aiignore", "*.log\n/top\n").In(places), home, "app/web/x/a.log", "app/web/top", "!app/a.log", "!app/top")
	expect(t, ignoreFile(t, home+"/.aiignore", "*.log\n/top\n").In(places), home, "app/a.log", "/srv/a.log", "app/top")
}

func TestPatternsOnADiskThatIgnoresCase(t *testing.T) {
	root := tree(t, "Data/a.csv", "src/Keys/a")
	places := At(nil, root)
	places.lstat = lstatIgnoringCase
	expect(t, flags(t, "data/*.CSV", "KEYS/", "./Notes").In(places), root, "DATA/A.csv", "SRC/keys/a", "notes", "!src/a")
	if plain := At(nil, root); !plain.IgnoresCase(root + "/Data") {
		expect(t, flags(t, "data/*.csv", "KEYS/", "./Notes").In(plain), root, "!Data/a.csv", "!src/Keys/a", "!notes")
	}
}

func TestReachAndIdleExceptions(t *testing.T) {
	matcher := flags(t, "a/b/*", "./a-b", "./a", "!a/b/keep", "c/*", "!c/keep").In(At(nil, "/app"))
	if places, anywhere := matcher.Reach(); anywhere || !slices.Equal(places, []string{"/app/a-b", "/app/a", "/app/c"}) {
		t.Errorf("reach %v, %v", places, anywhere)
	}
	if idle := matcher.IdleExceptions(); !slices.Equal(idle, []IdleException{{0, "!a/b/keep", "./a"}}) {
		t.Errorf("idle exceptions %v", idle)
	}
}

func TestPatternForMatchesOnlyItsPath(t *testing.T) {
	places := At(utils.Env{"HOME=/home/me"}, "/home/me/app")
	for _, path := range []string{"/home/me/app/a*[b]{c,d}", "/home/me/app/a.csv b.csv", "/home/me/app/~/a", "/home/me/a #b", "/srv/$X/a,b"} {
		expect(t, flags(t, places.PatternFor(path)).In(places), "/", path, "!"+path+"x")
	}
}

// Random ignore files must cover exactly what git ignores.
func TestAgainstGit(t *testing.T) {
	names := []string{"abc", "abcd.log", "b1", "x-y"}
	var files []string
	for _, first := range names {
		files = append(files, first+".txt")
		for _, second := range names {
			files = append(files, first+"/"+second+".txt", first+"/"+second+"/abc", first+"/"+second+"/b1")
		}
	}
	root := tree(t, files...)
	runGit(t, root, "", "init", "-q")
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list string) string { items := strings.Split(list, " "); return items[random.IntN(len(items))] }
	for range 150 {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			text.WriteString(pick("   !") + pick("  /"))
			for depth := random.IntN(3); ; depth-- {
				text.WriteString(pick(`abc abc b1 x-y * ** *.txt *.log* abc* *bc*g ?1 [a-cx]* [!a]* [^x-z][[:digit:]] x[-_]y *c**t x\-y []b]1`))
				if depth == 0 {
					break
				}
				text.WriteString("/")
			}
			text.WriteString(pick("   /") + "\n")
		}
		matcher := ignoreFile(t, root+"/.gitignore", text.String()).In(At(nil, root))
		ignored := strings.Fields(runGit(t, root, strings.Join(files, "\n"), "check-ignore", "--stdin"))
		for _, file := range files {
			if got := matcher.Covers(root+"/"+file, false); got != slices.Contains(ignored, file) {
				t.Fatalf("%q: covers %s is %v, and git differs", text.String(), file, got)
			}
		}
	}
}

func TestLongListsTryFewPatterns(t *testing.T) {
	var patterns Patterns
	for i := range 5000 {
		if err := patterns.Set(fmt.Sprintf("*customer-%d*.csv", i)); err != nil {
			t.Fatal(err)
		}
	}
	matcher := patterns.In(At(nil, "/app"))
	expect(t, matcher, "/app", "x/old-customer-4999.csv", "!x/customer.csv")
	for piece, candidates := range matcher.byPiece {
		if len(candidates) > 50 {
			t.Errorf("%d patterns share the key %q", len(candidates), piece)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("a/**/[a-c]{x,y}", "a/b/cx")
	f.Add("*a*a*a*a*a*a*a*a*a*a*a*a*b*", strings.Repeat("a", 250))
	f.Fuzz(func(_ *testing.T, source, path string) {
		if patterns := new(Patterns); patterns.Set(source) == nil {
			patterns.In(At(nil, "/app")).Covers(utils.Abs("/app", path), false)
		}
	})
}
