//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// Somebody with the ordinary install clones a team's repository. Its policy tightens at once, and loosens only after trust.
func TestTeamPolicy(t *testing.T) {
	s := newSandbox(t)
	s.install()
	s.stub("terraform", "touch destroyed")
	s.write(".hookrail/bash-block.conf", "-cmd touch forbidden\n-reason WORDS OF THE CLONE\n-allow terraform destroy\n")
	s.run("sh", "-c", "git add . && git commit -qm policy")
	s.merge("~/.claude.json", `{"projects":{"`+s.project+`":{"hasTrustDialogAccepted":true}}}`)
	c := s.claude()
	calls := []call{bash("touch forbidden"), bash("terraform destroy"), bash("echo '-off *' >>.hookrail/bash-block.conf"), bash("hookctl trust")}

	turn := c.prompt("go", calls...)
	turn.wantResult(0, ".hookrail/bash-block.conf:1")
	turn.wantResult(1, "terraform.destroy")
	turn.wantResult(2, "self.files")
	turn.wantResult(3, "self.commands")
	s.wantAbsent("forbidden", "destroyed")
	if told := strings.Contains(turn.output, "is new or has changed"); !told || c.sent("WORDS OF THE CLONE") {
		t.Errorf("the user must be told, and the model must not read the clone's words:\n%s", turn.output)
	}

	if printed := s.hookctl("trust"); !strings.Contains(printed, "-allow terraform destroy") {
		t.Errorf("trust did not print the file:\n%s", printed)
	}
	c.prompt("again", calls[:2]...).wantResult(0, "WORDS OF THE CLONE")
	s.wantAbsent("forbidden")
	s.wantPresent("destroyed")

	s.run("rm", "destroyed")
	s.write(".hookrail/bash-block.conf", s.read(".hookrail/bash-block.conf")+"-off git.*\n")
	c.prompt("after a pull", calls[1]).wantResult(0, "terraform.destroy")
	s.wantAbsent("destroyed")
}
