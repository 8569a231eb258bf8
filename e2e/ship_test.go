//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const thisPlatform = runtime.GOOS + "_" + runtime.GOARCH

// withGo runs a program in dir with the real toolchain.
func (s *sandbox) withGo(dir string, argv ...string) {
	s.t.Helper()
	s.run("env", append(goEnv(), append([]string{"sh", "-c", `cd "$0" && exec env "$@"`, dir}, argv...)...)...)
}

// wantGuarded checks in the real client that the canary is blocked and ordinary work runs.
func (s *sandbox) wantGuarded() {
	s.t.Helper()
	turn := s.claude().prompt("go", bash("sh -c test-block"), bash("touch ordinary"))
	turn.wantResult(0, "bash-block")
	s.wantAbsent("canary-ran")
	s.wantPresent("ordinary")
}

func TestInstallFromARelease(t *testing.T) {
	s := newSandbox(t)
	checkout, dist := must(filepath.Abs("..")), s.root+"/dist"
	// The release's own configuration, narrowed to the one archive that can run here.
	config := regexp.MustCompile(`targets: .*`).ReplaceAllString(s.read(checkout+"/.goreleaser.yaml"), "targets: ["+thisPlatform+"]")
	s.write(s.root+"/goreleaser.yaml", config+"dist: "+dist+"\n")
	s.withGo(checkout, "HOOKRAIL_VERSION=1.2.3", must(toolPath("goreleaser")), "release", "--snapshot", "--config", s.root+"/goreleaser.yaml")

	name := "hookrail_1.2.3_" + thisPlatform
	archive := filepath.Join(dist, name+".tar.gz")
	if want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(s.read(archive))), name); s.read(dist+"/checksums.txt") != want {
		t.Errorf("checksums.txt is not %q", want)
	}
	listing := s.run("tar", "-tzf", archive)
	for _, binary := range must(os.ReadDir(checkout + "/cmd")) {
		if !strings.Contains(listing, name+"/"+binary.Name()+"\n") {
			t.Errorf(".goreleaser.yaml does not list %s", binary.Name())
		}
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dist)))
	defer server.Close()
	formula := s.run(checkout+"/scripts/formula", dist+"/checksums.txt", server.URL)
	if want := fmt.Sprintf("url \"%s/%s.tar.gz\"\n      sha256 \"%.64s\"", server.URL, name, s.read(dist+"/checksums.txt")); !strings.Contains(formula, want) {
		t.Errorf("the formula lacks %s:\n%s", want, formula)
	}

	good := s.read(archive)
	s.write(archive, good+"tampered")
	for url, want := range map[string]string{server.URL: "the checksum of", server.URL + "/missing": "cannot download"} {
		if output, err := s.try("sh", checkout+"/install.sh", url); err == nil || !strings.Contains(output, want) || s.exists("~/.local") {
			t.Errorf("want a refusal with %q, got %v: %s", want, err, output)
		}
	}
	s.write(archive, good)
	s.run("sh", "-c", `sh -s -- "$1" --with bash-allow <"$0"`, checkout+"/install.sh", server.URL)
	if left := must(filepath.Glob(s.root + "/tmp/tmp.*")); len(left) > 0 || !strings.Contains(s.hookctl("list"), "bash-allow") {
		t.Errorf("the script left %v behind, or dropped its options", left)
	}
	if version := s.hookctl("version"); version != "hookctl 1.2.3\n" {
		t.Errorf("the version is %q", version)
	}
	s.wantGuarded()
}

func TestInstallFromGoInstall(t *testing.T) {
	s := newSandbox(t)
	s.withGo(must(filepath.Abs("..")), "GOBIN="+s.path("~/go/bin"), "go", "install", "./cmd/...")
	s.run(s.path("~/go/bin/hookctl"), "install")
	s.wantGuarded()
}

func TestInstallFromAClone(t *testing.T) {
	s := newSandbox(t)
	clone := s.path("~/a clone")
	s.run("git", "clone", "-q", "file://"+must(filepath.Abs("..")), clone)
	s.withGo(clone, "make", "install-user", "PREFIX=~/my tools")
	s.run("rm", "-r", clone+"/bin")
	s.wantGuarded()
	s.withGo(clone, "make", "uninstall-user")
	if s.exists("~/my tools") || s.exists("~/.claude/settings.json") {
		t.Error("make uninstall-user left the binaries or the settings behind")
	}
}

func TestPlugin(t *testing.T) {
	s := newSandbox(t)
	market, claude := s.root+"/marketplace", must(toolPath("claude"))
	s.make("plugin", "PLATFORMS="+thisPlatform, "PLUGIN_DIR="+market)
	s.env = append(s.env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	s.run(claude, "plugin", "validate", market)
	s.run(claude, "plugin", "validate", market+"/hookrail")
	s.run(claude, "plugin", "marketplace", "add", market)
	s.run(claude, "plugin", "install", "hookrail@hookrail")
	s.wantGuarded()

	// The audit skill is offered, and finds hookctl, which finds the plugin's hooks.
	turn := s.claude().prompt("go", bash("hookctl list"), call{"Skill", object{"skill": "hookrail:audit"}})
	if !regexp.MustCompile(`plugin +PreToolUse +bash-block -preset default`).MatchString(turn.results[0]) {
		t.Errorf("hookctl list printed %q", turn.results[0])
	}
	if !strings.Contains(turn.results[1], "hookrail:audit") {
		t.Errorf("the skill answered %q", turn.results[1])
	}

	// One platform is a quarter of the whole plugin.
	var size int64
	for _, path := range must(filepath.Glob(market + "/hookrail/libexec/*/*")) {
		size += must(os.Stat(path)).Size()
	}
	if size == 0 || 4*size >= 50e6 {
		t.Errorf("the binaries of one platform take %d bytes", size)
	}

	// The plugin's hookctl can replace the plugin by an install.
	s.run(market+"/hookrail/bin/hookctl", "install")
	s.run(claude, "plugin", "uninstall", "hookrail@hookrail")
	s.wantGuarded()
}
