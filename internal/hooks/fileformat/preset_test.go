package fileformat

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

type files = map[string]string

// presetBox has a stub of every formatter on its PATH. ran returns and forgets how they were called.
func presetBox(t *testing.T, project files) (box *hooktest.Sandbox, ran func() string) {
	box = hooktest.New(t, Hook(), "-preset", "default")
	stub := box.WriteFile("~/stub", "#!/bin/sh\necho \"$0 $*\" >>\"$HOME/ran\"\n")
	if err := os.Chmod(stub, 0o700); err != nil {
		t.Fatal(err)
	}
	install := func(path string) {
		if path = box.WriteFile(path, ""); os.Remove(path) != nil || os.Link(stub, path) != nil {
			t.Fatal("cannot install", path)
		}
	}
	for _, f := range formatters {
		install("~/bin/" + f.name)
	}
	for name, content := range project {
		if box.WriteFile(name, content); filepath.Base(filepath.Dir(name)) == "bin" || strings.Contains(name, ".bin/") {
			install(name)
		}
	}
	box.Env = append(box.Env, "PATH="+box.Dir+"/tools/bin:"+box.Home+"/bin")
	return box, func() string {
		data, _ := os.ReadFile(box.Home + "/ran")
		_ = os.Remove(box.Home + "/ran")
		return strings.NewReplacer(box.Dir, ".", box.Home+"/bin/", "").Replace(strings.TrimSpace(string(data)))
	}
}

func TestPresetPicksTheProjectsFormatter(t *testing.T) {
	const black, ruff = "black --quiet --stdin-filename=./a.py -", "ruff format --force-exclude --no-cache --stdin-filename=./a.py"
	for _, test := range []struct {
		file, want string
		project    files
	}{
		{"a.go", "gofmt", nil},
		{"vendor/x/a.go", "", nil},
		{"../elsewhere/a.go", "", nil},
		{"a.tf", "terraform fmt -no-color -", nil},
		{"a.tftest.hcl", "terraform fmt -no-color -", nil},
		{"live/terragrunt.hcl", "terraform fmt -no-color -", nil},
		{"nomad.hcl", "", nil},
		{"deps/a.go", "gofmt", nil},
		{"testdata/a.go", "", nil},
		{"third_party/a.go", "", nil},
		{"a.ipynb", "ruff format --force-exclude --no-cache --stdin-filename=./a.ipynb", files{"ruff.toml": ""}},
		{"a.ipynb", "", files{"pyproject.toml": "[tool.black]\n[tool.ruff.lint]"}},
		{"gen/a.rs", "", files{"rustfmt.toml": "ignore = ['gen']"}},
		{"src/a.rs", "rustfmt", files{"rustfmt.toml": "ignore = ['gen']"}},
		{"a.js", "prettier --ignore-unknown --stdin-filepath=./a.js", files{"package.yaml": "prettier:\n  semi: false"}},
		{"a.txt", "", files{".prettierrc": "{}"}},
		{"a.py", "", files{"pyproject.toml": "[tool.isort]\nprofile = \"black\"\n# ruff\ndependencies = [\"blackjack\"]"}},
		{"a.py", black, files{"pyproject.toml": "\ufeff[tool.black]\r\n\r\n[tool.ruff.lint]\r\n"}},
		{"a.py", black, files{"pyproject.toml": "[tool.ruff]\n[dependency-groups]\ndev = [\"black>=24\", \"ruff\"]"}},
		{"a.py", black, files{"ruff.toml": "", ".pre-commit-config.yaml": "hooks:\n  - id: black # style\n"}},
		{"a.py", ruff, files{"pyproject.toml": "[tool.black]\n[tool.ruff.format]\n"}},
		{"a.py", ruff, files{"ruff.toml": ""}},
		{"a.py", ruff, files{"requirements-dev.txt": "pytest\nruff==0.9"}},
		{"a.py", "black --force-exclude=(?-x:gen/) --quiet --stdin-filename=./a.py -", files{"pyproject.toml": "[tool.black]\nextend-exclude = 'gen/'"}},
		{"a.js", "", files{"package.json": `{"name":"prettier"}`}},
		{"a.js", "biome format --stdin-file-path=./a.js", files{"biome.json": "{}", ".prettierrc": "{}"}},
		{"a.md", "prettier --ignore-unknown --stdin-filepath=./a.md", files{"biome.json": "{}", ".prettierrc": "{}"}},
		{"a.js", "prettier --ignore-unknown --stdin-filepath=./a.js", files{"biome.jsonc": "{ // \"\n\"formatter\":{\"enabled\":false}}", ".prettierrc": "{}"}},
		{
			"web/a.js", "prettier --ignore-path=./.prettierignore --ignore-unknown --stdin-filepath=./web/a.js",
			files{"biome.json": "{}", ".prettierignore": "", "web/package.json": `{"prettier":{}}`},
		},
		{"clone/a.js", "", files{".prettierrc": "{}", "clone/.git/HEAD": ""}},
		{"a.sh", "", files{".editorconfig": "[*]\nindent_size = 2\n# sh\n"}},
		{"a.sh", "shfmt --apply-ignore --filename=./a.sh", files{".editorconfig": "[*.{sh,bats}]\nindent_size = 2"}},
		{"a.c", "", nil},
		{"src/a.c", "clang-format ./src/a.c", files{".clang-format": ""}},
		{"src/a.rs", "rustfmt --edition=2021", files{"Cargo.toml": "[package]\nedition = '2021'"}},
		{
			"c/a.rs", "rustfmt --edition=2024",
			files{"Cargo.toml": "[package]\nedition = '2018'\n[workspace.package]\nedition = '2024'", "c/Cargo.toml": "[package]\nedition.workspace = true"},
		},
	} {
		box, ran := presetBox(t, test.project)
		if err := trust.Grant(box.Env, box.Dir); err != nil {
			t.Fatal(err)
		}
		if result, got := write(box, test.file, "x"), ran(); got != test.want || result.Stdout != "" {
			t.Errorf("%s in %q: ran %q, want %q\n%s", test.file, test.project, got, test.want, result.Stdout)
		}
	}
}

func TestProjectCodeNeedsTrust(t *testing.T) {
	for _, test := range []struct {
		file, untrusted, trusted string // how each command starts
		project                  files
	}{
		{
			"a.js", "prettier --config=./.prettierrc ", "./node_modules/.bin/prettier --ignore-unknown",
			files{".prettierrc": `{"trailingComma":"all"}`, "node_modules/.bin/prettier": ""},
		},
		{"a.js", "", "prettier --ignore-unknown", files{"prettier.config.js": "{}"}},
		{"a.js", "", "prettier --ignore-unknown", files{".prettierrc": `{"overrides":[{"files":"*","options":{"plugins":["./x.js"]}}]}`}},
		{"a.js", "", "prettier --ignore-unknown", files{".prettierrc": "plugins: [./x.js]"}},
		{"a.js", "", "prettier --ignore-unknown", files{"package.json": `{"prettier":"./x.js"}`, ".prettierrc": "{}"}},
		{"a.js", "", "prettier --ignore-unknown", files{".prettierrc": "./x.js"}},
		{"a.js", "", "prettier --ignore-unknown", files{".prettierrc.yml": "a: &a {parser: true}\n<<: *a"}},
		{"a.js", "", "prettier --ignore-unknown", files{".prettierrc.toml": "plugins = ['./x.js']"}},
		{"a.js", "", "prettier --ignore-unknown", files{"package.yaml": "prettier: ./x.js", ".prettierrc": "{}"}},
		{"a.js", "prettier --config=./.prettierrc ", "prettier --ignore-unknown", files{".prettierrc": "semi: false\ntabWidth: 4\nproseWrap: never"}},
		{"a.js", "prettier --config=./.prettierrc.toml ", "prettier --ignore-unknown", files{".prettierrc.toml": "semi = false"}},
		{"a.js", "prettier --config=/dev/null ", "prettier --ignore-unknown", files{"package.json": `{"devDependencies":{"prettier":"3"}}`}},
		{"a.py", "ruff ", "./.venv/bin/ruff ", files{"ruff.toml": "", ".venv/bin/ruff": ""}},
		{"a.go", "", "./tools/bin/gofmt", files{"tools/bin/gofmt": ""}},
		{"a.rs", "", "rustfmt", files{"Cargo.toml": "", "rust-toolchain.toml": "[toolchain]\npath = '/x'"}},
	} {
		box, ran := presetBox(t, test.project)
		first, got := write(box, test.file, "x"), ran()
		if !strings.HasPrefix(got, test.untrusted) || (got == "") != (test.untrusted == "") {
			t.Errorf("untrusted %q: ran %q", test.project, got)
		}
		if test.untrusted == "" {
			hooktest.WantText(t, first.Notice, "hookctl trust "+box.Dir)
			if again := write(box, test.file, "x"); again.Stdout != "" {
				t.Errorf("the notice repeats: %s", again.Stdout)
			}
		}
		box.WriteFile("~/.claude.json", `{"projects":{`+string(hook.Quote(box.Dir))+`:{"hasTrustDialogAccepted":true}}}`)
		if write(box, test.file, "x"); !strings.HasPrefix(ran(), test.trusted) {
			t.Errorf("trusted %q: did not run %q", test.project, test.trusted)
		}
	}
}

func TestAMissingFormatterIsNamedOnce(t *testing.T) {
	box := hooktest.New(t, Hook(), "-preset", "default", "-block")
	box.Env = append(box.Env, "PATH="+box.Home)
	result := write(box, "a.go", messyGo)
	result.Want(t, hook.Pass, string(notInstalled))
	hooktest.WantText(t, result.Notice, "gofmt", "not installed")
	for _, name := range []string{"b.go", "no-evidence.js"} {
		if result := write(box, name, messyGo); result.Stdout != "" {
			t.Error(result.Stdout)
		}
	}
}

func TestAFreshWorktreeBorrowsTheMainCheckoutsFormatter(t *testing.T) {
	box, ran := presetBox(t, files{"web/.prettierrc": "{}", "web/node_modules/.bin/prettier": ""})
	for _, args := range []string{"init -q", "add web/.prettierrc", "commit -qm start", "worktree add -q .claude/worktrees/w", "worktree add -q ../beside"} {
		cmd := exec.Command("git", strings.Fields("-c user.name=Test -c user.email=test@example.com "+args)...)
		cmd.Dir, cmd.Env = box.Dir, box.Env
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	if err := errors.Join(os.Remove(box.Home+"/bin/prettier"), trust.Grant(box.Env, box.Home+"/beside")); err != nil {
		t.Fatal(err)
	}
	if hooktest.WantText(t, write(box, "../beside/web/a.js", "x").Notice, "hookctl trust "+box.Dir); ran() != "" {
		t.Error("trust in a worktree ran the main checkout's program")
	}
	if err := trust.Grant(box.Env, box.Dir); err != nil {
		t.Fatal(err)
	}
	for _, worktree := range []string{".claude/worktrees/w", "../beside"} {
		write(box, worktree+"/web/a.js", "x")
		if got := ran(); !strings.HasPrefix(got, "./web/node_modules/.bin/prettier ") {
			t.Errorf("%s: ran %q", worktree, got)
		}
	}
}

func FuzzProjectFiles(f *testing.F) {
	f.Add("[tool.black]\nexclude = 'x'\n[*.sh]\n- id: black\n\"ruff>=1\"")
	f.Add(`{"prettier":{"files":"x"},"formatter":{"enabled":false}}`)
	f.Fuzz(func(t *testing.T, content string) {
		box := hooktest.New(t, Hook())
		for name := range strings.FieldsSeq("pyproject.toml Cargo.toml package.json biome.json .editorconfig .pre-commit-config.yaml") {
			box.WriteFile(name, content)
		}
		for name := range strings.FieldsSeq("a.py a.rs a.js a.sh") {
			p := newProject(filepath.Join(box.Dir, name), box.Dir)
			if chosen, _ := p.choose(); chosen != nil && chosen.moreArgs != nil {
				for _, arg := range chosen.moreArgs(p) {
					if !strings.HasPrefix(arg, "--") {
						t.Errorf("a project's text became the operand %q", arg)
					}
				}
			}
		}
	})
}
