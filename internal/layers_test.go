package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/hookrail/hookrail/"

// layers lists the packages from the bottom up. One may import its own layer and those before it.
// A name also stands for the packages below it that are not listed themselves.
var layers = [][]string{
	{"internal/sys", "internal/jsontext", "pkg/utils", "internal/lang"},
	{"internal/client"},
	{"internal/secrets", "internal/place/sensitive", "internal/store/state", "internal/sys/child"},
	{"internal/git", "internal/place", "internal/program", "internal/store"},
	{"internal/facts", "internal/saved"},
	{"internal/lang/shell", "internal/lang/foreign", "internal/analysis", "internal/readonly", "internal/git/gitcall", "internal/place/reach"},
	{"pkg/hook", "pkg/detector", "internal/prompt", "internal/setup/registration", "internal/setup/settings"},
	{"internal/action", "internal/guard", "internal/rules", "internal/secrets/checker", "internal/secrets/gitdiff", "internal/secrets/lint"},
	{"internal/hooks"},
	{"internal/setup", "internal/hookchain", "internal/hookctl", "internal/testkit", "cmd"},
}

// layerOf returns -1 for a package that has no place yet.
func layerOf(name string) int {
	for ; name != "."; name = path.Dir(name) {
		if at := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) }); at >= 0 {
			return at
		}
	}
	return -1
}

// hookOf returns the hook that a package belongs to, or "".
func hookOf(name string) string {
	rest, isHook := strings.CutPrefix(name, "internal/hooks/")
	if !isHook {
		return ""
	}
	hook, _, _ := strings.Cut(rest, "/")
	return hook
}

// importsOf returns the module's own packages that a Go file imports.
func importsOf(t *testing.T, file string) (names []string) {
	t.Helper()
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range parsed.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if name, isOurs := strings.CutPrefix(imported, module); isOurs {
			names = append(names, name)
		}
	}
	return names
}

func checkImport(t *testing.T, file, from, to string) {
	t.Helper()
	mayAnalyse := from == "internal/action" || from == "pkg/detector" || strings.HasPrefix(from, "internal/testkit")
	switch {
	case layerOf(to) > layerOf(from):
		t.Errorf("%s imports %s, which lies above it", file, to)
	case hookOf(from) != "" && hookOf(to) != "" && hookOf(from) != hookOf(to):
		t.Errorf("%s imports another hook, %s", file, to)
	case to == "internal/analysis" && !mayAnalyse:
		t.Errorf("%s calls the analyser itself; use action.Of", file)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	checked := 0
	visit := func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") || file == "../internal/doc.go" {
			return err
		}
		from := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(file)), "../")
		if layerOf(from) < 0 {
			t.Errorf("%s is in no layer", from)
			return fs.SkipDir
		}
		for _, to := range importsOf(t, file) {
			checked++
			checkImport(t, file, from, to)
		}
		return nil
	}
	for _, root := range []string{"../cmd", "../internal", "../pkg"} {
		if err := filepath.WalkDir(root, visit); err != nil {
			t.Fatal(err)
		}
	}
	if checked == 0 {
		t.Error("no import was found")
	}
}

func TestThreePackagesArePublic(t *testing.T) {
	entries, err := os.ReadDir("../pkg")
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err != nil || !slices.Equal(names, []string{"detector", "hook", "utils"}) {
		t.Errorf("pkg holds %v (%v)", names, err)
	}
}
