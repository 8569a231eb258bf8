package sys

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// Tests and the benchmark may call the system directly, since they are not shipped.
func TestOnlyThisPackageDependsOnTheSystem(t *testing.T) {
	checked := 0
	for _, top := range []string{"cmd", "internal", "pkg", "plugin"} {
		err := filepath.WalkDir(filepath.Join("..", "..", top), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			checked++
			for _, spec := range file.Imports {
				if dependsOnSystem(strings.Trim(spec.Path.Value, `"`)) && !mayDependOnSystem(path) {
					t.Errorf("%s imports %s; put the call in a file of internal/sys that is named for its system", path, spec.Path.Value)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked < 100 {
		t.Errorf("only %d files were found", checked)
	}
}

func dependsOnSystem(imported string) bool {
	return imported == "syscall" || strings.HasPrefix(imported, "golang.org/x/sys/") || strings.Contains(imported, "/renameio")
}

func mayDependOnSystem(path string) bool {
	switch path[strings.LastIndexByte(path, '_')+1:] {
	case "unix.go", "linux.go", "darwin.go":
		return filepath.Dir(path) == filepath.Join("..", "..", "internal", "sys")
	}
	return false
}
