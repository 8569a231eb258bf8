package presets

import "testing"

func TestAPullThatGitGivesUp(t *testing.T) {
	r := conflicted(t, "merge t")
	r.Do("merge --abort", "remote add origin ../origin.git", "update-ref refs/remotes/origin/main t", "branch -qu origin/main",
		"update-index --assume-unchanged other.txt")
	r.Write("other.txt", "hidden\n")
	wantStakes(t, r, "git pull --no-rebase\ngit merge")
	r.Write("m.txt", "in the way\n")
	wantStakes(t, r, `
		git pull --no-rebase => 1 modified file: other.txt$
		git pull --no-rebase origin main => other.txt
		git merge => other.txt
		git pull
		git pull --rebase
		git pull --ff-only`)
	r.Do("config pull.rebase false")
	wantStakes(t, r, "git pull => other.txt")
}
