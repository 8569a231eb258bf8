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

func TestAScriptsUnsetVariableLeavesAPathInItsWorkingFolder(t *testing.T) {
	s := dirty(t)
	s.Write("prefix.sh", "cd src && rm -r $PREFIX*\n", "whole.sh", "cd src && rm -r $PREFIX\n", "computed.sh", "cd src && rm -r $PREFIX$(fetch-name)\n",
		"find.sh", "find $DIR -name '*.go' -delete\n", "quoted.sh", "find \"$DIR\" -name '*.go' -delete\n")
	s.want(t, `
		sh prefix.sh => unset
		sh find.sh => unset
		sh quoted.sh
		sh whole.sh => unknown?
		sh computed.sh => unknown?
		cd src && rm -r $PREFIX* => unknown?`)
}

func TestAVariableIsCertainlyUnsetOnlyIfMakeCannotExportIt(t *testing.T) {
	s := dirty(t)
	const plain = "clean:\n\tsh clean.sh\n"
	const exporting = "export NAME = $(shell fetch-name)\n" + plain
	s.Write("clean.sh", "rm -rf src/$NAME\n", "GNUmakefile", plain)
	s.want(t, "make clean => unset? ")
	s.Write("Makefile", plain, "other.mk", plain)
	s.want(t, `
		make clean => unset $NAME is not set
		make -f other.mk clean => unset?
		make clean NAME=old
		make clean NAME:=old
		make clean NAME+=old
		make clean OTHER_NAME=old => unset $NAME is not set
		make -E 'export NAME=old' clean => unset?`)
	s.Write("tools/Makefile", "export NAME = old\nclean:\n\tcd .. && sh clean.sh\n")
	s.want(t, "make -C tools clean => unset?")
	s.Write("Makefile", exporting)
	s.want(t, "make clean => unset?")
}
