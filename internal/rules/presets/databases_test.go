package presets

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/detector"
)

func TestStatementsInFiles(t *testing.T) {
	ctx, world := newWorld(t)
	const wipe = "-- tidy up\r\nDROP TABLE users"
	err := testworld.WriteFiles(world.Project,
		"wipe.sql", wipe, "bom.sql", "\ufeff"+wipe, "utf16.sql", "\xff\xfe"+strings.Join(strings.Split(wipe, ""), "\x00")+"\x00",
		"outer.sql", "\\i wipe.sql\r\n", "loop.sql", "\\i loop.sql\n", "huge.sql", strings.Repeat(" ", detector.MaxScript+1),
		"report.sql", "SELECT 'DROP TABLE users'; -- DROP TABLE users\n", "wipe.js", "db.users.drop()\n")
	if err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		"psql -f wipe.sql": true, "psql --file=bom.sql": true, "sqlcmd -i utf16.sql": true, "psql -f outer.sql": true,
		"mysql shop < huge.sql": true, "docker exec -i db psql < wipe.sql": true, "cat wipe.sql | ssh db mysql shop": true, "mongosh shop wipe.js": true,
		"sqlite3 data/app.sqlite '.read wipe.sql'": true, "wrangler d1 execute shop --remote --file wipe.sql": true, "prisma db execute --file=wipe.sql": true,

		"psql -f loop.sql": false, "psql -f report.sql": false, "psql -f missing.sql": false, "psql < /dev/null": false, "ssh db psql -f wipe.sql": false,
		"sqlite3 :memory: < wipe.sql": false, "aws s3 cp wipe.sql s3://notes/": false,
	} {
		if got := ids(judge(ctx, world, command)); slices.Contains(got, "databases.statement") != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}
