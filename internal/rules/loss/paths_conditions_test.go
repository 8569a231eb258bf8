package loss_test

import (
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

func TestMovesCollideOnlyUnderOneName(t *testing.T) {
	s := dirty(t)
	s.Write("../Photos/a.jpg", "a", "../Photos/b.jpg", "b", "../Photos/c.jpg", "c", "../empty", "",
		"sort.py", "import os\nos.rename('../Photos/a.jpg', '../a.jpg')\nos.rename('../Photos/b.jpg', '../b.jpg')\n")
	link(t, "empty", s.Path("../alias"))
	const each = "for f in ~/Photos/a.jpg ~/Photos/b.jpg; do "
	s.want(t, each+`mv $f ~/old; done => outside 1 file: ~/Photos/a.jpg.
		`+each+`mv $f ~/old-$(date +%s); done => outside 1 file: ~/Photos/a.jpg.
		`+each+`mv $f ~/old-$(date +%s%N); done
		`+each+`mv $f ~/old-$(date -r $f +%s); done
		`+each+`mv $f ~/old-$(date "+$(cat format)"); done
		`+each+`mv $f ~/old-$(uuidgen); done
		mv ~/Photos/a.jpg ~/Photos/b.jpg ~/Photos/c.jpg ~/Documents
		mv -t ~/Documents ~/Photos/a.jpg
		mv ~/Photos/a.jpg ~/alias
		rename 's/jpg/jpeg/' ~/Photos/*.jpg
		python3 sort.py now`)
}

func TestAMoveByAFileToolLosesNothing(t *testing.T) {
	s := dirty(t)
	judge, _ := s.losses(t, "true")
	move := facts.NewAccess(program.FileUse{Role: program.Delete, Path: word.Plain(s.Path("src/new.go")), MovedTo: word.Plain(s.Path("src/old.go"))})
	if lost := judge.Of(move); len(lost.Items) > 0 {
		t.Errorf("got %+v", lost)
	}
}

func TestATreeBesideTheTempFolderIsOutside(t *testing.T) {
	dirty(t).want(t, `
		rm -rf "$RUNNER_TEMP/../tmp/gone" => outside whatever is in $RUNNER_TEMP/../tmp/gone.
		rm -f "$RUNNER_TEMP/../tmp/gone"
		rm -rf "$RUNNER_TEMP/tmp/gone$(cat name)"
		rm -rf "$(cat name)/../gone" => unknown?`)
}

func TestALossOfSingleFilesIsToldFromOthers(t *testing.T) {
	s := dirty(t)
	for command, want := range map[string]bool{
		"rm src/e*": true, "rm src/n*": true, "rm .e*": true, "rm ~/Documents/thesis.txt": true, "mv .git old": false, "rm /etc/missing.pid": false,
	} {
		_, found := s.losses(t, command)
		if len(found) != 1 || found[0].IsOnly(func(string) bool { return true }) != want {
			t.Errorf("%s: got %+v", command, found)
		}
	}
}
