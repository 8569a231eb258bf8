package bashblock

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// aheadOfRemote returns a repository on the branch topic, whose main and topic are both ahead of the remote's.
func aheadOfRemote(t *testing.T) (testrepo.Repo, *hooktest.Sandbox) {
	t.Helper()
	repo := testrepo.New(t, "a", "1")
	repo.Do("init -q --bare -b none --template= ../remote", "remote add origin ../remote", "push -q -u origin main main:topic")
	repo.Commit("a", "2")
	repo.Do("tag v1", "switch -q --no-track -c topic", "branch -q -u origin/main")
	box := hooktest.New(t, Hook(), "-protect-branch", "main")
	box.Dir, box.Env = repo.Dir, append(slices.Clone(repo.Env), "CLAUDE_PROJECT_DIR="+repo.Dir)
	return repo, box.With("-protect-branch", "main", "-allow", "git push", "-log", "off")
}

// git's own dry run says which pushes would change the remote's main.
func TestProtectBranchAgreesWithGit(t *testing.T) {
	repo, box := aheadOfRemote(t)
	changesMain := regexp.MustCompile(`(?m)^[ +*-]\t\S*:refs/heads/main\t`)
	pushes := "|origin|origin HEAD|origin @|origin main|origin topic|-u origin topic|origin HEAD:main|origin +topic:heads/main|origin topic:refs/heads/main|" +
		"origin main:topic|origin :main|origin :topic|-d origin main|origin :|--all|--mirror|--tags|origin tag v1|origin v1|origin topic main|origin heads/main|" +
		"origin refs/heads/*:refs/heads/*|origin refs/heads/*:refs/heads/x/*|origin refs/heads/t*|origin HEAD:refs/tags/main|origin topic:main2|--repo=origin"
	stopped := 0
	for _, state := range []struct{ branch, setting string }{
		{"topic", "push.default=current"}, {"main", "push.default=simple"}, {"topic", "push.default=upstream"},
		{"topic", "push.default=matching"}, {"topic", "remote.origin.push=refs/heads/topic:refs/heads/main"},
	} {
		repo.Git("switch", "-q", state.branch)
		for line := range strings.SplitSeq(pushes, "|") {
			command := "git -c " + state.setting + " push"
			for _, arg := range strings.Fields(line) {
				command += " " + utils.ShellQuote(arg)
			}
			output, err := repo.Try(append([]string{"-c", state.setting, "push", "--dry-run", "--porcelain"}, strings.Fields(line)...)...)
			want, got := changesMain.MatchString(output), box.Bash(command)
			if want {
				stopped++
			}
			if (want || err == nil) && want != (got.Verdict == hook.Deny) || got.Status != 0 {
				t.Errorf("on %s, %s: got %s, but git says:\n%s", state.branch, command, got.Verdict, output)
			}
		}
	}
	if stopped < 50 {
		t.Errorf("git would change main in only %d cases", stopped)
	}
}

func TestProtectBranchFollowsTheCommand(t *testing.T) {
	repo, box := aheadOfRemote(t)
	repo.Init("../other", "a", "1")
	for want, commands := range map[hook.Verdict][]string{
		hook.Deny: {
			"git checkout main && git merge topic && git push", "git switch main; git push origin $(git branch --show-current)", "git branch -M main && git push -u origin HEAD",
			"git config push.default upstream && git push", "git -C ../other push", "cd ../other && git push origin HEAD", `b=main; sh -c "git push origin $b"`,
			"git subtree push --prefix docs origin main", "git send-pack ../remote topic:main", "git -c alias.p=push p origin main",
			"git -C ../other switch -c x; git switch main; git push", "git push --prune origin 'refs/heads/*:refs/heads/*'", "git push --force-with-lease origin HEAD~1:main",
		},
		hook.Ask: {`git push origin "$BRANCH"`, "git checkout - && git push", `cd "$DIR" && git push`, `git "p$X" origin main`,
			`git push origin "$(git branch --list)"`, `git push origin "$(./branch --show-current)"`, `git push origin "$(git rev-parse main)"`, `git push origin "$(git describe HEAD)"`},
		hook.Pass: {
			`git push origin "$(git branch --show-current)"`, `git "lo$X" origin main`, `git log "$X" origin main`, "git",
			"git push", "git push -n origin main", `git push origin "$(git rev-parse --abbrev-ref HEAD)"`, `git push origin "fix/$N"`, "git pull origin main", "git fetch origin main:main",
			"git checkout main && git pull && git checkout -b fix && git push -u origin HEAD", "git checkout main -- a && git push", "git checkout main a && git push",
			"git -C ../other switch main; git push", "echo git push origin main", `git push origin "$SHA:refs/heads/topic"`, "git rebase main && git push",
		},
	} {
		for _, command := range commands {
			if got := box.Bash(command); got.Verdict != want || got.Status != 0 {
				t.Errorf("%s: got %s, want %s: %s", command, got.Verdict, want, got.Reason)
			}
		}
	}
	releases := box.With("-protect-branch", "release/*")
	releases.Bash("git push origin HEAD:release/1.2").Want(t, hook.Deny, "")
	releases.Bash("git push origin main").Want(t, hook.Pass, "")
	hooktest.WantText(t, box.With("-protect-branch", "main,develop").Bash("ls").Stderr, "repeat the flag")
}

func TestProtectBranchKnowsOtherWaysToPush(t *testing.T) {
	repo, box := aheadOfRemote(t)
	box = box.With("-protect-branch", "main", "-allow", "gh", "-log", "off")
	const api = "gh api repos/acme/app/"
	for want, commands := range map[hook.Verdict][]string{
		hook.Deny: {
			"gh repo sync acme/fork -b main", api + "git/refs/heads/main -X PATCH -f sha=abc", api + "git/refs/heads/main -X DELETE",
			api + "git/refs -f ref=refs/heads/main -f sha=abc", api + "contents/docs/a.md -X PUT -f branch=main -f content=eA==", api + "merges -f base=main -f head=topic",
			api + "merge-upstream -F branch=main", api + "branches/main/rename -f new_name=old", api + "branches/topic/rename -f new_name=main",
			api + `merges --input - <<< '{"base": "main", "head": "topic"}'`, "gh api -X DELETE 'repos/{owner}/{repo}/contents/a.md?branch=main'",
			"jj git push -b main", "jj -R . git push --remote origin --bookmark=topic --bookmark=main", "jj git push --named main=@", "jj git push -b exact:main",
		},
		hook.Ask: {
			"gh repo sync acme/fork", api + "contents/a.md -X PUT -f content=eA==", api + `merges -f "base=$BASE"`, api + `"git/refs/heads/$B" -X PATCH`,
			api + "merges --input missing.json", api + "merges -F base=@name.txt", `gh api graphql -f query='mutation { updateRef(input: {refId: "1"}) { clientMutationId } }'`,
			"jj git push", "jj git push --all", "jj git push -c @ -r @-", "jj git push -b 'ma*'", "jj git push -b regex:.", `jj git push -b "$B"`,
		},
		hook.Pass: {
			"gh repo sync", "gh repo sync -b main", "gh repo sync acme/fork -b topic", "gh repo sync acme/fork --help", api + "git/refs/heads/main", api + "contents/a.md",
			api + "contents/a.md -X GET -f ref=main", api + "git/refs/heads/main/x -X PATCH", api + "git/refs/tags/main -X DELETE", api + "git/refs -f ref=refs/heads/topic",
			api + "contents/a.md -X PUT -f branch=topic -f message=branch=main", api + "merges -f base=topic -f head=main", api + "pulls -f base=main -f head=topic",
			api + "branches/main/protection -X PUT", "gh api user -X PATCH -f branch=main", api + "git/refs/heads/{branch} -X PATCH", "gh api graphql -f query='{ viewer { login } }'",
			"jj git push -b topic", "jj git push -c @", "jj git push --named topic=main", "jj git push -b main --dry-run", "jj git push -b 'glob:fix/*'",
			"jj git fetch -b main", "jj git push -h",
		},
	} {
		for _, command := range commands {
			if got := box.Bash(command); got.Verdict != want || got.Status != 0 {
				t.Errorf("%s: got %s, want %s: %s", command, got.Verdict, want, got.Reason)
			}
		}
	}
	repo.Do("switch -q main")
	box.Bash(api+"git/refs/heads/{branch} -X PATCH").Want(t, hook.Deny, "")
	box = box.With("-protect-branch", "release/*", "-log", "off")
	box.Bash("jj git push -b 'release/1.*'").Want(t, hook.Ask, "")
	box.Bash("jj git push -b 'fix/*'").Want(t, hook.Pass, "")
}

func TestProductionIsOptInAndReadsTheSelectedTarget(t *testing.T) {
	box := hooktest.New(t, Hook(), "-preset", "default")
	box.Bash("kubectl --context prod apply -f a.yaml").Want(t, hook.Pass, "")
	box = box.With("-preset", "production")
	box.WriteFile("~/.kube/config", "current-context: eu-prod\ncontexts:\n- name: shared\n  context:\n    namespace: production\n")
	box.WriteFile(".terraform/environment", "prod")
	for _, command := range []string{"kubectl apply -f a.yaml", "helm upgrade a b --kube-context shared", "terraform apply"} {
		box.Bash(command).Want(t, hook.Ask, "production.change")
	}
	for _, command := range []string{"kubectl get pods", "kubectl --context shared -n dev apply -f a.yaml", "TF_WORKSPACE=dev terraform apply"} {
		box.Bash(command).Want(t, hook.Pass, "")
	}
}
