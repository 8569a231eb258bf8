package presets

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testworld"
)

func TestCredentialsAtHand(t *testing.T) {
	ctx, world := newWorld(t)
	value := strings.Repeat("k9Qz", 6)
	world.Env = append(world.Env, "DEPLOY_TOKEN="+value, "EDITOR=vi")
	if err := testworld.WriteFiles(world.Project, ".env", "PORT=1\nAPI_KEY="+value+"\n", "show.sh", "echo $OTHER_TOKEN\n"); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		"env": true, "printenv | sort": true, "set": true, "export -p": true,
		"env | grep DEPLOY": true, "env | grep -v PATH": true, "cat /proc/self/environ": true,
		"python3 -c 'import os; print(os.environ)'": true, "node -p process.env": true, "source .env && echo $API_KEY": true,
		"env | grep EDITOR": false, "env | grep -v TOKEN": false, "env | cut -d= -f1": false, "env | wc -l": false, "env A=1 true": false, "set -e": false,
		"env > /tmp/before": false, "source .env && echo $PORT": false, "sh show.sh": false, "python3 -c 'import os; print(sorted(os.environ))'": false,
	} {
		if got := slices.Contains(ids(judge(ctx, world, command)), "network.print-credential"); got != want {
			t.Errorf("%s: stopped is %v", command, got)
		}
	}
}
