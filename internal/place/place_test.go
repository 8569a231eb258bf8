package place

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/utils"
)

// tree makes a folder with empty files. A name may end in /, or be NAME=TEXT or NAME->TARGET.
func tree(t *testing.T, names ...string) string {
	t.Helper()
	root := utils.Resolve(t.TempDir())
	for _, name := range names {
		name, text, _ := strings.Cut(name, "=")
		name, target, isLink := strings.Cut(name, "->")
		path := root + "/" + name
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		switch {
		case isLink:
			err = errors.Join(err, os.Symlink(target, path))
		case !strings.HasSuffix(name, "/"):
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func runGit(t *testing.T, dir, stdin string, args ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	command.Dir, command.Stdin = dir, strings.NewReader(stdin)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := command.Output()
	if err != nil && args[0] != "check-ignore" { // which fails when nothing is ignored
		t.Fatal(args, err)
	}
	return string(out)
}

type session struct {
	start string
	added []string
	asked int
}

func (s *session) ProjectDir() string { return s.start }
func (s *session) AddedDirs() []string {
	s.asked++
	return s.added
}

// withWorktrees makes home/app, with one worktree beside it and one inside it.
func withWorktrees(t *testing.T) (home string) {
	t.Helper()
	home = tree(t, "app/api/main.go", "lib/a", "Documents/a")
	runGit(t, home+"/app", "", "init", "-q")
	runGit(t, home+"/app", "", "add", ".")
	runGit(t, home+"/app", "", "commit", "-qm", "first")
	runGit(t, home+"/app", "", "worktree", "add", "-q", "../fix")
	runGit(t, home+"/app", "", "worktree", "add", "-q", ".claude/worktrees/w")
	return home
}

func TestZones(t *testing.T) {
	home := withWorktrees(t)
	s := &session{start: home + "/app/api", added: []string{home + "/lib", home, "/tmp", "/", "relative"}}
	places := New(utils.Env{"HOME=" + home, "TMPDIR=/scratch/me"}, s)
	if places.Zone(home+"/app/README.md") != Project || s.asked > 0 {
		t.Errorf("a file of the repository: asked for the added folders %d times", s.asked)
	}
	for path, want := range map[string]Zone{
		home + "/fix/a": Project, home + "/lib/a": Project, home + "/app/.cache/a": Project,
		home: Outside, home + "/Documents/a": Outside, home + "/application": Outside, "/tmp": Outside, "/srv/a": Outside, "/tmpfoo/a": Outside,
		"/tmp/a": Temp, "/scratch/me/a": Temp, "/private/var/folders/x/T/a": Temp,
		home + "/.cache": Cache, home + "/go/pkg/mod": Cache, "/var/cache/apt/a": Cache,
	} {
		if got := places.Zone(path); got != want {
			t.Errorf("%s: zone %d, want %d", path, got, want)
		}
	}
	if got := places.ProjectOf(home + "/app/.claude/worktrees/w/api"); got != home+"/app/.claude/worktrees/w" {
		t.Errorf("the innermost project is %q", got)
	}
	if !At(nil, home+"/fix").InProject(home + "/app/a") {
		t.Error("the main checkout is outside a worktree's project")
	}
}

func TestHomeUnderVersionControlIsNoProject(t *testing.T) {
	home := tree(t, ".git/", "notes/a")
	if got := At(utils.Env{"HOME=" + home}, home+"/notes").Root(); got != home+"/notes" {
		t.Errorf("root %q", got)
	}
}

func TestVitalAndSystem(t *testing.T) {
	places := At(utils.Env{"HOME=/tmp/ci/home"}, "/opt/app")
	for path, want := range map[string][2]bool{
		"/": {true, false}, "/tmp/ci": {true, false}, "/tmp": {false, false}, "/home/other": {true, false}, "/etc": {true, true},
		"/etc/hosts": {false, true}, "/opt/app/a": {false, false}, "/var/tmp/a": {false, false}, "/srv/a": {false, false},
	} {
		if got := [2]bool{places.IsVital(path), places.IsSystem(path)}; got != want {
			t.Errorf("%s: vital and system are %v, want %v", path, got, want)
		}
	}
	if At(utils.Env{"HOME=/var/lib/me"}, "/opt/app").IsSystem("/var/lib/me/a") {
		t.Error("a home under /var belongs to the system")
	}
}

func TestShow(t *testing.T) {
	home := tree(t, "real/a", "link->real")
	places := At(utils.Env{"HOME=" + home}, home+"/link")
	for path, want := range map[string]string{home + "/link/a": "a", home + "/real/a": "a", home + "/b": "~/b", "/etc/a": "/etc/a"} {
		if got := places.Show(path); got != want {
			t.Errorf("%s is shown as %q, want %q", path, got, want)
		}
	}
}

// lstatIgnoringCase looks a path up as the disks of macOS and Windows do.
func lstatIgnoringCase(path string) (fs.FileInfo, error) {
	found := "/"
	for name := range strings.SplitSeq(path[1:], "/") {
		names := namesIn(found)
		at := slices.IndexFunc(names, func(listed string) bool { return strings.EqualFold(listed, name) })
		if at < 0 {
			return nil, fs.ErrNotExist
		}
		found = filepath.Join(found, names[at])
	}
	return os.Lstat(found)
}

func TestTrueCase(t *testing.T) {
	root := tree(t, "Proj/.git/HEAD", "Proj/src/2024/a.txt")
	disk := Disk{lstat: lstatIgnoringCase}
	for spelled, want := range map[string]string{
		"/proj/.GIT": "/Proj/.git", "/Proj/Src/2024": "/Proj/src/2024", "/PROJ/SRC/2024/A.TXT": "/Proj/src/2024/a.txt", "/proj/SRC/New/B": "/Proj/src/New/B",
	} {
		if got := disk.Real(root + spelled); got != root+want {
			t.Errorf("%s is %s, want %s", spelled, got, want)
		}
	}
	if plain := new(Disk); !plain.IgnoresCase(root+"/Proj") && plain.Real(root+"/Proj/.GIT") != root+"/Proj/.GIT" {
		t.Error("a disk that tells case apart changed a name")
	}
}

func TestResolveAgreesWithUtils(t *testing.T) {
	root := tree(t, "a/b/c", "link->a/b", "a/b/up->../..", "loop->loop", "dangling->nowhere/x")
	var disk Disk
	for _, path := range []string{"/link/c", "/link/up/link/new", "/loop/x", "/dangling/y", "/link", "/a/b/c"} {
		if got, want := disk.Resolve(root+path), utils.Resolve(root+path); got != want {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
	}
}

func TestWalk(t *testing.T) {
	root := tree(t, "a/deep/x", "b", "skip/y", "a/back->..")
	walk := func(ctx context.Context, w *Walker) (string, error) {
		var seen []string
		err := w.Walk(ctx, root, func(path string, entry fs.DirEntry) error {
			seen = append(seen, path[len(root):])
			switch entry.Name() {
			case "skip":
				return fs.SkipDir
			case "back":
				return FollowLink
			}
			return nil
		})
		return strings.Join(seen, " "), err
	}
	const all = " /b /a /a/back /a/back/b /skip /a/back/a /a/back/a/back /a/back/skip /a/deep /a/deep/x /a/back/a/deep /a/back/a/deep/x"
	walker := &Walker{Limit: 12}
	if got, err := walk(t.Context(), walker); got != all || err != nil {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	if _, err := walk(t.Context(), walker); !errors.Is(err, ErrTooManyFiles) || !strings.Contains(err.Error(), "the limit is 12") {
		t.Errorf("past the limit: %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := walk(ended, new(Walker)); !errors.Is(err, context.Canceled) {
		t.Errorf("out of time: %v", err)
	}
	if err := new(Walker).Walk(t.Context(), root+"/b/none", nil); err != nil {
		t.Errorf("a missing root: %v", err)
	}
}

func TestWalkReportsWhatItCannotRead(t *testing.T) {
	root := tree(t, "a-loop->a-loop", "z/found")
	var last string
	err := new(Walker).Walk(t.Context(), root, func(path string, entry fs.DirEntry) error {
		if last = path; entry.Name() == "a-loop" {
			return FollowLink
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "a-loop") || last != root+"/z/found" {
		t.Errorf("error %v, and ended at %s", err, last)
	}
	if new(Walker).readError(fs.ErrPermission) != nil || (&Walker{ReportDenied: true}).readError(fs.ErrPermission) == nil {
		t.Error("ReportDenied does not decide about a folder without permission")
	}
}

func TestIsRebuildable(t *testing.T) {
	const vite, tsconfig = `package.json={"scripts":{"build":"tsc && vite build"}}`, "tsconfig.json={\"compilerOptions\":{ // where\n\"outDir\":\"./out/\",}}"
	// The folder in question is the first one of the last name.
	for want, cases := range map[bool][][]string{
		true: {
			{"package.json", "node_modules/a/index.js"}, {"node_modules/.package-lock.json"}, {"package.json", ".next/BUILD_ID"},
			{"Cargo.toml", "target/CACHEDIR.TAG"}, {"pom.xml", "target/app.jar", "target/classes/"}, {"build.gradle.kts", "build/tmp/", "build/classes/"},
			{"env/bin/", "env/pyvenv.cfg"}, {"__pycache__/a.pyc"}, {"CMakeLists.txt", "build/CMakeCache.txt"}, {"a.csproj", "obj/project.assets.json"},
			{vite, "dist/assets/", "dist/index.html"}, {tsconfig, "out/a.js"}, {"go.mod", "vendor/modules.txt"},
		},
		false: {
			{"build/release.sh"}, {"package.json", "build/webpack.js"}, {vite, "build/a.js"}, {vite, "dist/a.js", "dist/notes.md"}, {tsconfig, "out/results.csv"},
			{"out/results.csv"}, {"env/prod.yml"}, {"env/pyvenv.cfg", "env/train.py"}, {"target/CACHEDIR.TAG"}, {"Cargo.toml", "target/customers.csv"},
			{"pom.xml", "target/classes/", "target/plan.txt"}, {"build.gradle", "build/classes/", "build/release.sh"}, {"build/CMakeCache.txt"},
			{"node_modules/mine/index.js"}, {"go.mod", "vendor/patched.go"}, {"a.csproj", "bin/Debug/", "bin/deploy"}, {".cache/a"},
			{vite, "dist/.git/", "dist/a.js"}, {".terraform/providers/", ".terraform/environment"},
		},
	} {
		for _, files := range cases {
			folder, _, _ := strings.Cut(files[len(files)-1], "/")
			if IsRebuildable(tree(t, files...)+"/"+folder) != want {
				t.Errorf("%v: want %v", files, want)
			}
		}
	}
}

func TestIsGenerated(t *testing.T) {
	for path, want := range map[string][2]bool{
		"web/node_modules/a": {true, true}, "a.egg-info/b": {true, true}, "dist/a.js": {false, true}, "vendor/a": {false, true},
		"src/a.o": {false, true}, "a.txt~": {false, true}, "src/a.go": {false, false}, "testdata/a": {false, false},
	} {
		if got := [2]bool{IsGenerated(path, false), IsGenerated(path, true)}; got != want {
			t.Errorf("%s: tracked and untracked give %v, want %v", path, got, want)
		}
	}
}
