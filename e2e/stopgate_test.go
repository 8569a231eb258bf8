//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

func TestStopGate(t *testing.T) {
	c := newSandbox(t).claude()
	c.write("AGENTS.md", "## Gate\n```sh\nprintf x >>~/runs\ntest -f fixed || { echo \"still $((6 * 7))\"; false; }\n```\n")
	c.install("WITH=stop-gate")
	if turn := c.prompt("an untrusted clone"); !strings.Contains(turn.output, "is not trusted") {
		t.Errorf("the user was not told:\n%s", turn.output)
	}
	c.wantAbsent("~/runs")

	config := "~/.claude.json"
	c.merge(config, marshal(object{"projects": object{c.project: object{"hasTrustDialogAccepted": true}}}))
	turn := c.prompt("a model that gives up", bash("touch started"))
	if !turn.sent("still 42") || !strings.Contains(turn.output, "released because no file has changed") {
		t.Errorf("no block, or no release:\n%s", turn.output)
	}
	c.wantContent("~/runs", "x")

	c.prompt("mend it", bash("touch fixed"))
	c.prompt("change nothing")
	c.wantContent("~/runs", "xx")
}

func TestStopGateInEachClient(t *testing.T) {
	eachClient(t, func(t *testing.T, client string, c *chat) {
		c.install()
		c.hookctl("add", "--client", client, "stop-gate", "-cmd", `printf x >>~/runs; echo "still $((6 * 7))"; false`)
		if turn := c.prompt("go", bash("touch started")); !turn.sent("still 42") {
			t.Errorf("the model was not told:\n%s", turn.output)
		}
		c.wantContent("~/runs", "x")
	})
}
