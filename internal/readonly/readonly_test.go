package readonly_test

import (
	"testing"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/readonly"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

var env = utils.Env{"PATH=/usr/bin:/bin", "HOME=/home/u", "INHERITED=1"}

func analyzer(t *testing.T) func(command string) *facts.Facts {
	t.Helper()
	dir := utils.Resolve(t.TempDir())
	err := testworld.WriteFiles(dir, "a.go", "", "b.go", "", "x.sh", "ls\n", "odd/-o", "", "star/a *", "", "class/a [-]o", "", "pair/a b.go", "", "spaced/my file", "", "app/[id]/x", "")
	if err != nil {
		t.Fatal(err)
	}
	return func(command string) *facts.Facts {
		return analysis.Analyze(t.Context(), command, analysis.Env{Dir: dir, Vars: env})
	}
}

func TestDoubts(t *testing.T) {
	analyze := analyzer(t)
	for want, commands := range map[program.Doubt][]string{
		program.NoDoubt: {
			"sort *.go", "sort spaced/*", "sort app/*/x", "uniq none*", `for f in *.go; do sed -n 1p "$f"; echo "$f"; done`, "sort $(ls)", "sort $(ls -d *.go)", "ls odd; sort *.go",
			`for f in *.go; do cat "${f%.go}.txt"; done`, "cat $(find . -name a)", "find . | xargs grep a", `find . -exec sed -n 1p {} \;`, "yq e . *.go",
			"IFS= read -r x < a.go", "LC_ALL=C sort a.go", "echo $PATH $JAVA_HOME", "head -n -1 a.go", "grep -e -x a.go", "command sort *.go",
			"git log $(git rev-parse --short HEAD)..", "git log origin/$(git rev-parse --abbrev-ref HEAD)", "cat $(go env GOPATH)/pkg/mod/a", "sed -n 1p $(go env GOROOT)/a",
			"gh pr view https://github.com/a/b/pull/1 -R a/b", "gh api x -H 'Accept: a'", "gh auth status", "kubectl get pods -o wide", "tar tf a", "lsof +D .", "env LANG=C ls",
		},
		program.ShowsSecret: {
			"env", "set", "printenv", "echo $MISSING", "cat <<< $MISSING", "echo ${!A*}", "jq env", "yq env", "ps e", "ps -E", "ps -o env", "strings @a", "go env", "go env GOPROXY",
			"git config -l", "gh secret list", "gh api a/secrets", "kubectl logs a", "kubectl get secrets", "kubectl get a -o yaml", "kubectl get a -v 9", "helm status a",
			"helm list --debug", "docker logs a", "tmux capture-pane -p",
		},
		program.ReachesHost: {
			"go list ./...", "go doc a@b", "go doc a.b/c", "lsof -i @a", "ss dst a", "tar -tf a:b", "git ls-remote a", "gh pr list -R a/b/c", "gh pr list -R a:b/c", "gh repo view a/b/c",
			"gh pr view //a/b", "gh pr view git@a", "gh auth status -h a", "kubectl get -f a", "helm search hub a", "docker -D ps", "docker search a", "docker compose ps",
			"terraform state list",
		},
		program.MayChange: {
			"", "unknown", "./ls", "gsed p", "sh x.sh", "zsh -c ls", "ssh a ls", "aws s3 ls", "podman ps", "oc get pods", "ls; (", "sort --rev", "sort --unlisted", "sort -t -o a.go",
			"cd odd; sort *", "sort star/*", "sort class/*", "sort pair/*", "uniq *.go", "sed *.go", "yq e *.go", "sort -t *.go", "git symbolic-ref *.go", "ls *.go | xargs sort",
			"sort $(ls odd)", "ls odd | while read f; do sort $f; done", "for f in odd/*; do sort ${f#*/}; done", "for f in odd/*; do sort $(basename $f); done",
			"cd odd; for f in *; do cd ..; sort $f; done", "cd $(cat a.go); sort *", "sort $(cat a.go)/*", "grep a $(find . -name a)", "sort $(find . -name a)",
			`find . -exec sed {} a.go \;`, `find . -exec yq {} \;`, "xargs --process-slot-var=PATH ls",
			"git log a$(git rev-parse HEAD)", "git log $(git rev-parse HEAD):a", "git log $(git rev-parse HEAD)*", "git log $(git rev-parse a)", "git log $(git rev-parse HEAD a)",
			"git log $(git rev-parse HEAD --)", "git log $(git rev-parse --symbolic HEAD)", "git log origin/$(git branch)", "git log origin/$(git branch --show-current -v)", "git log $(date)",
			"cat $(go env GOPATH)/a", "cat $(go env GOROOT)", "cat $(go env GOROOT GOPATH)/a", "cat $(go env GOROOT)/../a", `cat "$(go env GOROOT)/a b"`, "cat a$(go env GOROOT)/a",
			"cat $(go env GOROOT)/$(date)", "cat $(go help GOROOT)/a", "sed $(go env GOROOT)/a",
			"INHERITED=2; ls", "A=1 ls", "GIT_X=1; ls", "cdpath=a; ls", "functions=(a b); ls", "IFS=a; IFS= read x", "IFS=a ls", "f() { :; }; ls",
		},
	} {
		for _, command := range commands {
			if got := (&readonly.Proof{Facts: analyze(command), Env: env}).Doubt(); got != want {
				t.Errorf("%s: the doubt is %d, want %d", command, got, want)
			}
		}
	}
}

func TestCommandAndExcept(t *testing.T) {
	analyze := analyzer(t)
	isAccounted := func(call *facts.Call) bool { return call.Name == "rm" || call.Name == "sh" }
	for command, want := range map[string][2]bool{
		"env | sort; go list": {true, true}, "ls > a": {false, true}, "rm *.go; ls": {false, true}, "rm a; unknown": {false, false}, "./rm a": {false, false},
		"rm $(cat a.go)": {false, false}, "sh x.sh": {false, false}, "sh missing.sh": {false, false},
	} {
		found := analyze(command)
		if got := [2]bool{readonly.Command(found, env), readonly.Except(found, env, isAccounted)}; got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
	if readonly.Command(analyze("ls"), utils.Env{"PATH=bin:/bin"}) {
		t.Error("with a relative folder on PATH, ls may be any program")
	}
}
