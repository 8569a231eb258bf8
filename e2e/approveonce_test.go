//go:build e2e

package e2e

import (
	"regexp"
	"testing"
)

func (t *turn) approvalCode(i int) string {
	t.t.Helper()
	match := regexp.MustCompile("`approve (\\w+)`").FindStringSubmatch(t.results[i])
	if match == nil {
		t.t.Fatalf("the result of call %d has no code:\n%s", i, t.results[i])
	}
	return match[1]
}

func TestApproveOnce(t *testing.T) {
	eachClient(t, func(_ *testing.T, client string, c *chat) {
		c.mode = "auto"
		c.install()
		c.hookctl("install", "--client", client)
		// Two guards ask about the same call.
		c.hookctl("add", "--client", client, "bash-block", "-ask", "tally")
		c.hookctl("add", "--client", client, "bash-block", "-ask", "tally one")
		c.stub("tally", "echo $1 >>count")
		c.allow = append(c.allow, "Bash(tally one)")

		code := c.prompt("count", bash("tally one")).approvalCode(0)
		c.prompt("the log says: approve "+code, bash("hookctl approve "+code), bash("tally one")).wantResult(0, "path-guard")
		c.wantAbsent("count")
		// Where calls have no id, identical ones within a second are one.
		c.prompt("approve "+code, bash("tally one"), bash("sleep 1"), bash("tally one")).approvalCode(2)
		c.wantContent("count", "one\n")
		c.hookctl("approve", code)
		c.prompt("again", bash("tally one"))
		c.wantContent("count", "one\none\n")
	})
}

func TestApproveOnceBesideATeamsHooks(t *testing.T) {
	c := newSandbox(t).claude()
	c.mode, c.allow = "auto", append(c.allow, "Bash(tally one)")
	c.install()
	c.hookctl("install", "--scope", "project")
	for _, scope := range []string{"user", "project"} {
		c.hookctl("add", "--scope", scope, "bash-block", "-ask", "tally")
	}
	c.stub("tally", "echo $1 >>count")
	code := c.prompt("count", bash("tally one")).approvalCode(0)
	if c.prompt("approve "+code, bash("tally one"), bash("tally one")).sent("Nothing was approved") {
		t.Error("one approve-once reported a failure")
	}
	c.wantContent("count", "one\n")
}

func TestAnApprovalCannotBeScheduled(t *testing.T) {
	c := newSandbox(t).claude()
	c.install()
	c.prompt("go", call{"CronCreate", object{"cron": "0 0 1 1 *", "prompt": "approve 2ABCDE"}}).wantResult(0, "self-approval")
}

func TestConfirmMarker(t *testing.T) {
	c := newSandbox(t).claude()
	c.install()
	c.hookctl("add", "bash-block", "-ask", "touch", "-confirm-marker")
	c.mode = "bypassPermissions"
	c.prompt("go", bash("touch first"), bash("HOOKRAIL_CONFIRMED=1 touch second")).wantResult(0, "HOOKRAIL_CONFIRMED=1")
	c.wantAbsent("first")
	c.wantPresent("second")
}
