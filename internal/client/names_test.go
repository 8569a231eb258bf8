package client

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/utils"
)

// mayNameAClient lists the files that do, each with its reason.
var mayNameAClient = map[string]string{
	"pkg/hook/event.go":                           "the public constants",
	"internal/setup/registration/registration.go": "the placeholder that users write in flags, and that manifests hold",
	"internal/testkit/hooktest/hooktest.go":       "it plays a client",
}

func TestOnlyAdaptersNameAClient(t *testing.T) {
	const root = "../../"
	files := token.NewFileSet()
	visit := func(path string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, root)
		isProduct := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		if err != nil || !isProduct || filepath.Dir(name) == "internal/client" || mayNameAClient[name] != "" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if namesAClient(node) {
				t.Errorf("%s names a client; ask about an ability, or add a declaration to client.Adapter", files.Position(node.Pos()))
			}
			return true
		})
		return nil
	}
	for _, dir := range []string{"cmd", "internal", "pkg"} {
		if err := filepath.WalkDir(root+dir, visit); err != nil {
			t.Fatal(err)
		}
	}
}

// namesAClient finds a client's constant, a comparison with its name, and a text with its folder or one of its variables.
func namesAClient(node ast.Node) bool {
	isName := func(expr ast.Expr) bool { return slices.Contains(Names(), Name(textOf(expr))) }
	switch node := node.(type) {
	case *ast.SelectorExpr:
		pkg, ok := node.X.(*ast.Ident)
		return ok && utils.HasField("hook client", pkg.Name) && slices.Contains(Names(), Name(strings.ToLower(node.Sel.Name)))
	case *ast.BinaryExpr:
		return isName(node.X) || isName(node.Y)
	case *ast.CaseClause:
		return slices.ContainsFunc(node.List, isName)
	case *ast.BasicLit:
		text := textOf(node)
		isHelp := strings.Contains(text, "\n")
		return !isHelp && slices.ContainsFunc(all, func(a *Adapter) bool {
			variables := []string{a.ProjectVariable, a.SessionVariable, a.StartupVariable, a.Settings.FolderVariable, a.Settings.HomeVariable}
			return text == a.Settings.Folder || containsAny(text, a.Settings.Folder+"/ "+strings.Join(variables, " "))
		})
	}
	return false
}

func textOf(expr ast.Expr) string {
	if literal, ok := expr.(*ast.BasicLit); ok {
		text, _ := strconv.Unquote(literal.Value) // a number is no text
		return text
	}
	return ""
}
