package presets

import (
	"github.com/hookrail/hookrail/pkg/hook"
)

var gitPreset = Preset{
	Name: "git",
	Summary: "These rules stop throwing away uncommitted work, stashes, or commits that exist nowhere else. They also stop rewriting shared " +
		"history, and skipping git's hooks. Rebasing and amending pass.",
	Rules: []Rule{
		{
			ID: "git.discard-edits", Verdict: hook.Ask, Grade: 3,
			Match: []string{
				"git reset --hard", "git checkout", "git restore", "git switch -f", "git switch --discard-changes", "git rm", "git stash",
				"git checkout-index -f", "git read-tree --reset -u", "git submodule {deinit,update} -f", "git apply -R", "patch {-R,--reverse}",
				"git reset --merge", "git {merge,rebase,cherry-pick,revert,am} {--abort,--skip}", "git {merge,pull}",
			},
			Reason:  "this throws away uncommitted edits",
			Instead: "git stash, which can be undone, or commit them first",
			Call:    discardsEdits,
			Stops: []string{
				"git reset --hard", "git reset --har HEAD~1", "git -C app reset --hard",
				"git checkout -- .", "git checkout .", "git checkout notes.txt", "git checkout HEAD app",
				"git checkout -f main", "git restore app/server.go", "git restore -SW :/", "git restore '*.go'", "git switch -f main", "git rm -rf app",
				"tidy: git stash pop && git reset --hard",
				"false && git stash; git reset --hard", "git commit -am x; git reset --hard", "ssh web git reset --hard",
				"git diff | git apply -R", "git diff | patch -Rp1", "git apply -R <(git diff app)",
				"git stash push notes.txt && git checkout .", "git add . && git reset --hard",
				"tidy: git stash apply && git stash drop && git reset --hard", "git add app && git commit -m x && git reset --hard",
			},
			Passes: []string{
				"tidy: git reset --hard origin/main", "tidy: git checkout -- .",
				"git restore README.md", "git restore --staged .", "git reset HEAD~1", "git reset --soft HEAD~1",
				"git checkout main", "git checkout -b fix",
				`git checkout "$(git branch --show-current)"`, "cd guide && git checkout .", "git restore . ':!app' ':!notes.txt'",
				"git stash && git reset --hard", "git commit -am wip && git reset --hard HEAD~1",
				"git rm --cached -f notes.txt", "git apply -R fix.patch", "patch -R -p1 < fix.patch",
				"d=$(mktemp -d) && cd $d && git init && git reset --hard", "git stash push notes.txt && git checkout notes.txt",
				"git add -u && git restore .", "tidy: git stash apply && git reset --hard", "git reset --hard -h", "git ls-files -d | xargs git checkout --",
				"git add app notes.txt && git commit -m x && git reset --hard", "git rebase --abort", "git merge --abort", "ssh web git merge --abort",
			},
		},
		{
			ID: "git.unpack-over-edits", Verdict: hook.Ask, Grade: 3, Match: []string{"tar -x"},
			Unless:  []string{"tar {-k,-O,--keep-old-files,--skip-old-files,--keep-newer-files}"},
			Reason:  "this puts committed versions in the place of uncommitted edits",
			Instead: "unpack into a new folder with -C",
			Call:    unpacksOverEdits,
			Stops:   []string{"git archive HEAD | tar -x", "git archive main app | tar xf - -C .", "git archive -o /tmp/a.tar HEAD && tar -xf /tmp/a.tar"},
			Passes: []string{
				"git archive HEAD | tar -x -C out", "git archive HEAD guide | tar -x",
				"git archive --prefix=copy/ HEAD | tar -x", "tidy: git archive HEAD | tar -x", "tar -xf vendor.tar",
			},
		},
		{
			ID: "git.clean", Verdict: hook.Ask, Grade: 3, Match: []string{"git clean", "git stash {-u,-a}"},
			Reason:  "this deletes files that git has no copy of",
			Instead: "git stash -u, or git clean -n and then remove only what should go",
			Call:    cleansWork,
			Stops:   []string{"git clean -f", "git clean -fd app", "tidy: git clean -fdx", "tidy: git clean -fX", "git -c clean.requireForce=false clean -d"},
			Passes:  []string{"git clean -nfdx", "git clean -d", "tidy: git clean -fd", "git clean -fdx out guide", "tidy: git clean -fdx -e .env -e data"},
		},
		{
			ID: "git.stash-drop", Verdict: hook.Ask, Grade: 3, Match: []string{"git stash {drop,clear}", "git update-ref -d refs/stash"},
			Reason:  "this deletes stashed work",
			Instead: "leave the stash, or use git stash pop, which drops it only once it is applied",
			Call:    dropsStash,
			Stops: []string{
				"git stash drop", "git stash clear", "git update-ref -d refs/stash", "git stash pop || git stash drop", "git stash apply; git stash drop",
			},
			Passes: []string{"git stash pop", "git stash apply && git stash drop", "git stash push -m drop"},
		},
		{
			ID: "git.branch-delete", Verdict: hook.Ask, Grade: 2,
			Match: []string{
				"git branch -D", "git branch -f", "git branch {-M,-C}", "git checkout -B", "git switch -C", "git worktree add -B *", "git update-ref", "git fetch",
			},
			Reason:  "this deletes or moves a branch whose commits are nowhere else",
			Instead: "git branch -d, which refuses an unmerged branch, or push or tag it first",
			Call:    orphansCommits,
			Stops: []string{
				"git branch -D experiment", "git branch --delete --force done experiment", "git branch -M done experiment",
				"git update-ref -d refs/heads/experiment", "git branch -f experiment main", "git switch -C experiment",
				"git update-ref refs/heads/experiment main", "git fetch origin +main:experiment",
				"git merge experiment; git branch -D experiment",
				"git push origin :experiment && git branch -D experiment", "git worktree add -B experiment /tmp/w main",
			},
			Passes: []string{
				"git merge experiment && git branch -D experiment",
				"git push origin experiment && git branch -D experiment",
				"git tag old experiment && git branch -D experiment", "git fetch origin main:experiment",
				"git branch -D done", "git branch -d experiment", "git branch -D missing",
				"git checkout -B done", "git checkout -B experiment experiment", "git branch -M experiment renamed",
				"git branch --merged | xargs git branch -D", "git worktree add -B experiment /tmp/w experiment"},
		},
		{
			ID: "git.worktree-remove", Verdict: hook.Ask, Grade: 3, Match: []string{"git worktree remove"},
			Reason:  "this deletes a working tree with its uncommitted work",
			Instead: "commit the work there, and move the ignored files that matter out of it, first",
			Call:    removesDirtyWorktree,
			Stops:   []string{"git worktree remove --force ../project", `git worktree remove -f "$(cat tree.txt)"`},
			Passes:  []string{"git worktree remove ../project", "git worktree remove --force ../missing"},
		},
		{
			ID: "git.other-checkout", Verdict: hook.Ask, Grade: 2,
			Match:   []string{"git {stash,switch,checkout}", "git {pull,merge,rebase} --autostash", "gh pr checkout"},
			Reason:  "this stashes or switches another checkout, which holds uncommitted work that this conversation did not write",
			Instead: "stay in your own checkout, or make one with git worktree add",
			Call:    disturbsOtherCheckout,
			Stops: []string{
				"tidy: git -C ../project stash", "tidy: cd ../project && git switch -c fix", "tidy: git -C ../project checkout main",
				"tidy: git -C ../project stash push -u app/draft.go", "tidy: git -C ../project/app checkout -b fix",
				"tidy: git --git-dir=../project/.git --work-tree=../project stash", "tidy: GIT_DIR=../project/.git GIT_WORK_TREE=../project git stash",
				"tidy: git -C ../project pull --rebase --autostash", "tidy: git -C ../project rebase --autostash main", "tidy: cd ../project && gh pr checkout 4",
			},
			Passes: []string{
				"git stash", "git -C app switch -c fix", "git -C ../tidy switch main", "tidy: git -C ../project stash list",
				"tidy: git -C ../project stash push guide", "tidy: git -C ../project checkout README.md", "tidy: git -C ../missing stash",
				"git --git-dir=../tidy/.git --work-tree=../tidy stash", "git --git-dir=.git --work-tree=. stash",
				"git pull --autostash", "tidy: git -C ../project pull", "tidy: git -C ../project merge --autostash --no-autostash main", "gh pr checkout 4",
				"tidy: cd ../project && gh pr checkout 4 --worktree ../review",
			},
		},
		{
			ID: "git.expire-reflog", Verdict: hook.Ask, Grade: 3,
			Match:   []string{"git reflog {expire,delete,drop}", "git gc --prune={now,all}", "git prune", "git -c gc.*=now gc"},
			Reason:  "this removes the records through which lost commits are recovered",
			Instead: "plain git gc, which keeps recent history",
			Stops:   []string{"git reflog expire --expire=now --all", "git gc --aggressive --prune=now", "git -c gc.reflogExpire=now gc", "git prune"},
			Passes: []string{
				"git reflog", "git gc", "git gc --prune=2.weeks.ago", "git prune -n", "git reflog expire --dry-run --all", "git remote prune origin",
			},
		},
		{
			ID: "git.rewrite-history", Verdict: hook.Ask, Grade: 3,
			Match: []string{"git {filter-branch,filter-repo}", "git lfs migrate import", "java *bfg*.jar"}, Programs: "bfg",
			Reason:  "this rewrites the whole history",
			Instead: "try it on a fresh clone, and let the user swap it in",
			Stops: []string{
				"git filter-branch --index-filter 'git rm --cached x' HEAD", "git filter-repo --path app",
				"git-filter-repo --invert-paths --path x", "java -jar bfg-1.14.jar --delete-files key",
			},
			Passes: []string{"git filter-repo --analyze", "git rebase main", "git commit --amend --no-edit", "java -jar app.jar"},
		},
		{
			ID: "git.force-push", Verdict: hook.Deny, Grade: 3, Match: []string{"git push"},
			Reason:  "a force push can erase other people's commits",
			Instead: "git push --force-with-lease, on a branch of your own",
			Call:    forcesPush,
			Stops:   []string{"git push -f", "git push -uf origin topic", "git push origin +topic", "git push --mirror", "git push --force-with-lease --force"},
			Passes:  []string{"git push", "git push -u origin fix/-f", "git push --force-with-lease", "git push -nf", "git push -o f origin"},
		},
		{
			ID: "git.rewrite-default-branch", Verdict: hook.Ask, Grade: 3, Match: []string{"git push --force-with-lease"},
			Reason:  "this rewrites the branch that everyone builds on",
			Instead: "push to another branch, or undo a commit with git revert",
			Call:    pushesToDefaultBranch,
			Stops: []string{
				"git push --force-with-lease origin main", "git push --force-with-lease origin HEAD:refs/heads/main", "git push --force-with-lease --all",
				"tidy: git switch main && git push --force-with-lease",
			},
			Passes: []string{
				"git push --force-with-lease origin topic", "git push --force-with-lease origin main:topic", "git push --force-with-lease origin HEAD",
			},
		},
		{
			ID: "git.delete-remote", Verdict: hook.Ask, Grade: 2, Match: []string{"git push"},
			Reason:  "this deletes a branch or tag on the remote",
			Instead: "leave it to the user, or to the merge of its pull request",
			Call:    deletesRemoteRef,
			Stops:   []string{"git push origin --delete topic", "git push origin :topic", "git push -d origin v1", "git push --prune origin 'refs/heads/*'"},
			Passes:  []string{"git push origin topic:topic", "git push origin :", "git fetch --prune", "git push --dry-run --delete origin topic"},
		},
		{
			ID: "git.skip-hooks", Verdict: hook.Ask, Grade: 1,
			Match:   []string{"git {commit,push,merge,rebase,pull,am,cherry-pick,revert,config}", "{pre-commit,lefthook,husky} uninstall"},
			Reason:  "this skips the checks that the project's git hooks make",
			Instead: "fix what the hook reports",
			Call:    skipsHooks,
			Stops: []string{
				"git commit --no-verify -m x", "git commit -anm x", "git commit --no-verif", "git commit --verify --no-verify",
				"git push --no-verify", "git -c core.hooksPath=/dev/null commit", "HUSKY=0 git commit",
				"export LEFTHOOK=0; git push", "SKIP=lint git commit", "git config core.hooksPath /dev/null", "pre-commit uninstall",
			},
			Passes: []string{
				"git commit -m '--no-verify'", "git commit --no-verify --verify", "git commit -mn", "git push -n", "git merge --no-verify-signatures x",
				"git config core.hooksPath .githooks", "HUSKY=0 npm ci", "cd $(mktemp -d) && git init && git commit -nm x",
			},
		},
	},
}
