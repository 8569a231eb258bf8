package loss_test

import "testing"

const (
	losesEdit    = " => uncommitted 1 modified file: src/edited.go.\n"
	losesNewFile = " => uncommitted 1 untracked file: src/new.go.\n"
)

func TestACopyCountsOnlyIfItLandsInAFile(t *testing.T) {
	dirty(t).want(t, `
		cp src/new.go kept && rm src/n*
		cp src/new.go /dev/null && rm src/n*`+losesNewFile+`
		zip kept.zip src/new.go && rm src/n*
		zip - src/new.go && rm src/n*`+losesNewFile+`
		tar -cf - src/new.go && rm src/n*`+losesNewFile+`
		tar -c src/new.go && rm src/n*`+losesNewFile+`
		rsync -a src && rm src/n*`+losesNewFile+`
		cp -rT docs src && rm src/n*`+losesNewFile+`
		rsync -a "$(cat name)" src && rm src/n*`+losesNewFile+`
		cp -r docs/. src && rm src/n*`+losesNewFile+`
		rsync -a docs/ src/ && rm src/n*`+losesNewFile)
}

func TestOnlyAWholeDumpSavesADatabase(t *testing.T) {
	s := dirty(t)
	s.Write("app.db", "rows")
	const losesRows = " && rm app.db => uncommitted 1 untracked file: app.db.\n"
	s.want(t, `
		sqlite3 app.db .dump > app.sql && rm app.db
		sqlite3 app.db .schema > app.sql`+losesRows+`
		sqlite3 app.db .dump 'SELECT 1' > app.sql`+losesRows+`
		sqlite3 app.db .dump 2> errors.txt`+losesRows+`
		sqlite3 app.db .dump && > app.sql`+losesRows+`
		echo app.db .dump > app.sql`+losesRows)
}

func TestABackupMayGoOnceItIsPutBack(t *testing.T) {
	dirty(t).want(t, `
		git diff > kept.patch && rm src/e* && git checkout src && git apply kept.patch && rm kept.patch
		git diff > kept.patch && rm src/e* && git checkout src && git apply --check kept.patch && rm kept.patch`+losesEdit+`
		tar -cf kept.tar src && rm src/n* && tar -xf kept.tar && rm kept.tar
		tar -cf kept.tar src && rm src/n* && tar -tf kept.tar && rm kept.tar`+losesNewFile+`
		cp src/new.go kept && rm src/n* && cp kept second && rm kept
		cp src/new.go kept && rm src/n* && cp kept second && rm kept second`+losesNewFile)
}

func TestOnlyAWholePatchOfThisRepositorySavesEdits(t *testing.T) {
	s := dirty(t)
	s.Init("../other", "a.txt", "x")
	s.want(t, `
		git diff > kept.patch && rm src/e*
		git diff && rm src/e*`+losesEdit+`
		git diff --stat > kept.patch && rm src/e*`+losesEdit+`
		git -C ../other diff > kept.patch && rm src/e*`+losesEdit+`
		git --git-dir ../other/.git diff > kept.patch && rm src/e*`+losesEdit)
}

func TestAFileThatIsRewrittenWithItsOwnTextLosesNothing(t *testing.T) {
	dirty(t).want(t, `
		old=$(cat ~/Documents/thesis.txt); echo "title $old" > ~/Documents/thesis.txt
		old=$(cat docs/a.md); echo "title $old" > ~/Documents/thesis.txt => outside 1 file`)
}
