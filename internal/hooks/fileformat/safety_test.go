package fileformat

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withProgram returns a sandbox for the preset, in which a shell script stands in for a formatter.
func withProgram(t *testing.T, name, script string) *hooktest.Sandbox {
	box := hooktest.New(t, Hook(), "-preset", "default")
	check(t, os.Chmod(box.WriteFile("~/bin/"+name, "#!/bin/sh\n"+script), 0o700))
	box.Env = append(box.Env, "PATH="+box.Home+"/bin:"+box.Env.Get("PATH"))
	return box
}

func folderOf(t *testing.T, box *hooktest.Sandbox, name string) state.Folder {
	folder, err := state.Open(box.Env, name)
	check(t, err)
	return folder
}

func TestFilesThatAreLeftAlone(t *testing.T) {
	box := withProgram(t, "prettier", "echo 1")
	box.WriteFile(".prettierrc", "{}")
	box.WriteFile("chart/Chart.yaml", "")
	for _, test := range []struct {
		name, text string
		want       outcome
	}{
		{"latin1.js", "var a=\"caf\xe9\"\n", notUTF8},
		{"utf16.md", "a\x00\n\x00", notUTF8},
		{"c.md", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> t\n", hasConflict},
		{"half.md", "a\r\n>>>>>>>\r\n", hasConflict},
		{"base.md", "||||||| base\n", hasConflict},
		{"heading.md", "Heading\n=======\n>>> a\n>>>>>>>a\n", formatted},
		{"pnpm-lock.yaml", "a:  1", isALockfile},
		{"npm-shrinkwrap.json", "{}", isALockfile},
		{"packages.lock.json", "{}", isALockfile},
		{"clock.json", "{}", formatted},
		{"file-lock.js", "a", formatted},
		{"h.yaml", "name: {{ .Values.name }}\n", isATemplate},
		{"apostrophe.yaml", "a: it's {{ b }} isn't it\n", isATemplate},
		{"salt.yaml", "{% if a %}\nb: 1\n{% endif %}\n", isATemplate},
		{"database.yml", "pool: <%= 5 %>\n", isATemplate},
		{"chart/templates/x/a.yaml", "name: '{{ .Values.name }}'\n", isATemplate},
		{"values.tmpl.yaml", "a: 1", isATemplate},
		{"{{cookiecutter.name}}/a.js", "a", isATemplate},
		{"ansible.yml", "a: \"\\\" {{ b }}\"\nc:\n  - '{{ d }}'\n", formatted},
		{"workflow.yml", "a: ${{ github.ref }}\n", formatted},
		{"page.html", "{{ if .A }}<p>{{ end }}", isATemplate},
		{"page.md", "```yaml\na: {{ .B }}\n```\n", isATemplate},
		{"link.html", "<a href={{ url }}>a</a>", isATemplate},
		{"note.md", "!!! note\r\n    text\r\n", isATemplate},
		{"spaced-note.md", "!!! note\n\n    text\n\nTitle\n===\n  text\n", formatted},
		{"app.min.js", "a", isMinified},
		{"min.js", "a", formatted},
		{"a.component.html", "<p>{{ a }}</p>", formatted},
		{"a.vue", "<template>{{ a }}</template>", formatted},
		{"jekyll.js", "---\n---\n{{ a }}", isATemplate},
		{"templates/a.js", "{{ a }}", isATemplate},
		{"templates/a.jsx", "<p style={{ a: 1 }} />", formatted},
		{"strings.js", "render('{{ a }}')", formatted},
	} {
		result := write(box, test.name, test.text)
		if got := result.Rule; got != string(test.want) || result.Stdout != "" {
			t.Errorf("%s: got %s, want %s\n%s", test.name, got, test.want, result.Stdout)
		}
		if test.want != formatted {
			wantFile(t, box, test.name, test.text)
		}
	}
	path := box.WriteFile("read-only.js", "a")
	check(t, os.Chmod(path, 0o444))
	wrote(box, path).Want(t, hook.Pass, string(readOnly))
}

func TestOwnCommandsAndSpecialFiles(t *testing.T) {
	const template = "a: {{ b }}\n"
	box := withProgram(t, "prettier", `echo changed >"$1"`)
	write(box.With("-cmd", "prettier"), "a.yaml", template).Want(t, hook.Pass, string(isATemplate))
	write(box.With("-cmd", "npm run format"), "a.lock", "a").Want(t, hook.Pass, string(isALockfile))
	own := box.With("-cmd", sh(`echo changed >"$1"`))
	write(own, "a.yaml", template).Want(t, hook.Pass, string(formatted))
	write(own, "a.txt", "caf\xe9").Want(t, hook.Pass, string(notUTF8))
	write(own, "a.txt", "<<<<<<< HEAD\n").Want(t, hook.Pass, string(hasConflict))
}

func TestAnEditDuringARealFormatterIsKept(t *testing.T) {
	gofmt, err := exec.LookPath("gofmt")
	check(t, err)
	for edit, want := range map[string]string{
		`echo "// USER" >>a.go`:                    messyGo + "// USER\n",
		`echo "// USER" >a.new; mv a.new a.go`:     "// USER\n",
		`printf P | dd of=a.go conv=notrunc 2>err`: "P" + messyGo[1:],
	} {
		box := withProgram(t, "gofmt", gofmt+"; "+edit)
		write(box, "a.go", messyGo).Want(t, hook.Pass, string(editedMeanwhile))
		wantFile(t, box, "a.go", want)
	}
}

func TestThePresetKeepsAFilesModeAndLinks(t *testing.T) {
	box := hooktest.New(t, Hook(), "-preset", "default")
	linked, executable := box.WriteFile("a.go", messyGo+"\n\n\n"), box.WriteFile("b.go", messyGo)
	check(t, os.Link(linked, box.Dir+"/link"))
	check(t, os.Chmod(executable, 0o751))
	wrote(box, linked).Want(t, hook.Pass, string(formatted))
	wrote(box, executable).Want(t, hook.Pass, string(formatted))
	wrote(box, executable).Want(t, hook.Pass, string(alreadyFormatted))
	wantFile(t, box, "link", tidyGo)
	if info, err := os.Stat(executable); err != nil || info.Mode() != 0o751 {
		t.Errorf("the mode changed: %v, %v", info, err)
	}
	if left := folderOf(t, box, copiesFolder).Names(""); len(left) > 0 {
		t.Errorf("copies are left: %q", left)
	}
}

func TestWhatAFormatterPrintsIsChecked(t *testing.T) {
	for _, test := range []struct{ script, want, report string }{
		{"echo", "a  = '✔'\n", "emptied"},
		{"echo loaded a plugin; cat", "a  = '✔'\n", "prints messages"},
		{"test -e seen || echo installing; touch seen; tr -s ' '", "a = '✔'\n", ""},
		{"sed '1{/pragma/!s|^|/* pragma */ |;}'", "/* pragma */ a  = '✔'\n", ""},
		{"sed s/✔/√/", "a  = '✔'\n", "symbols"},
		{"echo The content was not formatted because it is ignored >&2; echo 1; exit 1", "a  = '✔'\n", ""},
	} {
		box := withProgram(t, "biome", test.script)
		box.WriteFile("biome.json", "{}")
		if got := write(box, "a.js", "a  = '✔'\n").Context; !strings.Contains(got, test.report) || (got == "") != (test.report == "") {
			t.Errorf("%s: the report is %q, want %q", test.script, got, test.report)
		}
		wantFile(t, box, "a.js", test.want)
	}
}

func TestNothingIsChangedInPlaceWithoutACopy(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", sh(`echo changed >"$1"`))
	box.Env = append(box.Env, "XDG_STATE_HOME="+box.WriteFile("~/a-file", ""))
	hooktest.WantText(t, write(box, "a.txt", "written").Context, "no copy of it can be kept")
	wantFile(t, box, "a.txt", "written")
}

func TestAnEditThatCannotBeKeptIsNotOverwritten(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", sh(`printf edit >"$1"; exit 1`))
	// A folder under the copy's name makes keeping it fail, as a full disk would.
	check(t, os.MkdirAll(folderOf(t, box, copiesFolder).Path(state.Key(box.Dir+"/a.txt", "edit")), 0o700))
	_, kept, _ := strings.Cut(write(box, "a.txt", "written").Context, "earlier text is kept in ")
	wantFile(t, box, "a.txt", "edit")
	if got, err := os.ReadFile(strings.TrimSuffix(kept, ".")); string(got) != "written" {
		t.Errorf("the copy holds %q, %v", got, err)
	}
}

func TestTheNextRunMendsWhatAKilledOneLeft(t *testing.T) {
	for _, test := range []struct{ left, want, report string }{
		{"", "written", "put back"},
		{"writ", "writ", "earlier text is kept in"},
		{"written", "written", ""},
	} {
		box := hooktest.New(t, Hook(), "-cmd", "true")
		original, err := takeSnapshot(box.WriteFile("a.txt", "written"))
		check(t, err)
		_, err = startBackup(box.Env, original)
		check(t, err)
		box.WriteFile("a.txt", test.left)

		unlock, err := lockFolder(t.Context(), original.path)
		check(t, err)
		if got := box.Event(hook.Stop, "").Stdout; got != "" {
			t.Errorf("while the hook still runs: %s", got)
		}
		unlock()
		if got := write(box, "other.txt", "").Context; !strings.Contains(got, test.report) || (got == "") != (test.report == "") {
			t.Errorf("%q: the report is %q, want %q", test.left, got, test.report)
		}
		wantFile(t, box, "a.txt", test.want)
		if got := box.Event(hook.Stop, "").Stdout; got != "" {
			t.Errorf("the report repeats: %s", got)
		}
	}
}

func TestTheKeysOfAnAssociativeArrayStay(t *testing.T) {
	box := withProgram(t, "shfmt", `sed 's/b-1/b - 1/; s/  */ /g'`) // as shfmt spaces arithmetic
	box.WriteFile(".editorconfig", "[*.sh]\n")
	for script, want := range map[string]outcome{
		"declare  -A m\nm[web-1]=80\n":          failed,
		"f() { local  -rA m=([web-1]=80); }\n":  failed,
		"declare  -A m\necho ${list[b-1]}\n":    formatted,
		"declare  -A m\n[ -n \"${m[web]}\" ]\n": formatted,
		"declare  -a m\nm[b-1]=80\n":            formatted,
	} {
		if got := write(box, "a.sh", script).Rule; got != string(want) {
			t.Errorf("%q: got %s, want %s", script, got, want)
		}
		if want == failed {
			wantFile(t, box, "a.sh", script)
		}
	}
}
