package presets

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testworld"
)

func TestLinksAndScriptsOnDisk(t *testing.T) {
	ctx, world := newWorld(t)
	if err := os.Symlink(filepath.Join(world.Home, "Photos"), filepath.Join(world.Project, "out", "photos")); err != nil {
		t.Fatal(err)
	}
	const connect = "import psycopg2\nc = psycopg2.connect(url)\nc.cursor().execute('DROP TABLE users')\n"
	err := testworld.WriteFiles(world.Project, "blind.sh", "cp .env.example .env\n", "careful.sh", "if [ ! -f .env ]; then cp .env.example .env; fi\n",
		"wipe.sh", "rm -rf /srv/site\n", "drop.py", connect, "seed.py", connect+"c.cursor().execute('create table users (id int)')\n")
	if err != nil {
		t.Fatal(err)
	}
	for command, stops := range map[string]bool{
		"find -L out -type f -delete": true, "find out -type f -delete": false, "find -L out -name '*.o' -delete": false,
		"ssh web bash -s < wipe.sh": true, "cat wipe.sh | docker exec -i web sh": true, "ssh web sh wipe.sh": false, "ssh web 'cat > x' < wipe.sh": false,
		"sh blind.sh": true, "sh careful.sh": false, "python3 drop.py": true, "python3 seed.py": false,
	} {
		if got := ids(judge(ctx, world, command)); len(got) > 0 != stops {
			t.Errorf("%s: got %q", command, got)
		}
	}
}
