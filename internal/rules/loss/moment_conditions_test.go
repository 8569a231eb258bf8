package loss_test

import "testing"

// A deletion loses nothing that an earlier call of git has already thrown away.
func TestAForcedCheckoutLeavesTheFilesOfAnUnbornBranch(t *testing.T) {
	s := dirty(t)
	s.want(t, "git checkout -f && rm src/e*")
	s.Do("checkout -q --orphan unborn")
	s.want(t, `
		git checkout -f -b renamed && rm src/e*`+losesEdit+`
		git checkout -f main && rm src/e*
		git reset --hard && rm src/e*`)
}

func TestGitDoesNothingIfOnePathIsUnknownToIt(t *testing.T) {
	s := dirty(t)
	s.want(t, `
		git checkout -- src/edited.go; rm src/e*
		git checkout -- src/edited.go missing; rm src/e*`+losesEdit+`
		git checkout -- src/edited.go src/new.go; rm src/e*`+losesEdit+`
		git add src/edited.go src/new.go; git commit -m x && rm src/e*
		git add -u src/edited.go src/new.go; git commit -m x && rm src/e*`+losesEdit+`
		git stash push -u src/new.go; rm src/n*
		git stash push -a .env; rm .e*`)
	s.Do("rm -q docs/a.md")
	s.want(t, "git add docs/a.md src/new.go; git commit -m x && rm src/n*"+losesNewFile)
}

func TestWorkThatGitBringsIntoADeletedFolder(t *testing.T) {
	s := dirty(t)
	s.Write("docs/__pycache__/a.pyc", "x")
	s.want(t, `
		git mv src/edited.go docs/moved.go && rm -rf docs`+losesEdit+`
		git mv docs guide && rm -rf guide`)
	s.Do("stash -q")
	s.want(t, `
		git stash pop && rm src/e* => uncommitted the stashed changes to src/edited.go.
		git stash pop && rm -rf docs`)
}
