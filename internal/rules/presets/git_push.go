package presets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/loss"
)

func forcesPush(c *Case, call *facts.Call) Finding {
	forced := slices.ContainsFunc(gitcall.Refspecs(call), func(refspec word.Word) bool { return strings.HasPrefix(refspec.Text, "+") })
	configured := slices.ContainsFunc(gitSettings(call), func(s program.Setting) bool {
		return strings.HasSuffix(s.Key, ".mirror") || strings.HasSuffix(s.Key, ".push") && strings.HasPrefix(s.Value.Text, "+")
	})
	byRemote := c.remoteForces(call) || c.setsForceBefore(call)
	return when(call.Has("-f --mirror") || forced || configured || byRemote)
}

// setsForceBefore reports whether an earlier step has made the remote of a push a mirror, or has given it a forcing refspec.
func (c *Case) setsForceBefore(push *facts.Call) bool {
	remote := cmp.Or(push.Operand(0).Text, "origin")
	return len(gitcall.Refspecs(push)) == 0 && slices.ContainsFunc(c.Calls[max(push.Number-1-maxLookBack, 0):push.Number-1], func(step *facts.Call) bool {
		if step.Name != "git" {
			return false
		}
		args := textsOf(step.Args)
		if step.StartsWith("remote add") {
			return slices.Contains(args, remote) && (slices.Contains(args, "--mirror") || slices.Contains(args, "--mirror=push"))
		}
		if !step.StartsWith("config") {
			return false
		}
		key, value := args[len(args)-2], args[len(args)-1]
		isMirror := key == "remote."+remote+".mirror" && git.Setting{Value: value}.IsTrue()
		return isMirror || key == "remote."+remote+".push" && strings.HasPrefix(value, "+")
	})
}

// remoteForces reports whether the repository's settings make a push a forced one.
func (c *Case) remoteForces(call *facts.Call) bool {
	config, branch := c.loss().OwnSettings(call)
	remote, refspecs := "remote."+pushRemote(call, config, branch), gitcall.Refspecs(call)
	if mirror, _ := config.Get(remote + ".mirror"); mirror.IsTrue() {
		return len(refspecs) == 0 // git refuses any
	}
	return slices.ContainsFunc(config, func(s git.Setting) bool {
		source, _, _ := strings.Cut(s.Value, ":")
		source, isForced := strings.CutPrefix(source, "+")
		// A branch that is named without a destination goes where the setting sends it, and as the setting does.
		isCovered := func(refspec word.Word) bool {
			return !strings.Contains(refspec.Text, ":") && word.Match(word.Wild(source), "refs/heads/"+strings.TrimPrefix(refspec.Text, "refs/heads/"))
		}
		return s.Key == remote+".push" && isForced && (len(refspecs) == 0 || slices.ContainsFunc(refspecs, isCovered))
	})
}

func pushRemote(call *facts.Call, config git.Config, branch string) string {
	if len(call.Operands) > 0 {
		return call.Operands[0].Text
	}
	for _, key := range [...]string{"branch." + branch + ".pushremote", "remote.pushdefault", "branch." + branch + ".remote"} {
		if setting, isSet := config.Get(key); isSet {
			return setting.Value
		}
	}
	return "origin"
}

func deletesRemoteRef(_ *Case, call *facts.Call) Finding {
	return when(call.Has("-d --prune") || slices.ContainsFunc(gitcall.Refspecs(call), func(refspec word.Word) bool {
		return len(refspec.Text) > 1 && strings.HasPrefix(strings.TrimPrefix(refspec.Text, "+"), ":")
	}))
}

func pushesToDefaultBranch(c *Case, call *facts.Call) Finding {
	var branches []string
	for _, refspec := range gitcall.Refspecs(call) {
		branches = append(branches, strings.TrimPrefix(refspec.Text[strings.LastIndexByte(refspec.Text, ':')+1:], "refs/heads/"))
	}
	if len(branches) == 0 {
		branches = []string{"HEAD"}
	}
	if call.Has("--all") || slices.Contains(branches, "main") || slices.Contains(branches, "master") {
		return when(true)
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) {
		// One query lists the current branch, marked with a star, and what each remote's HEAD points to.
		listing, err := repo.Git("for-each-ref", "--format=%(if)%(HEAD)%(then)*%(refname:lstrip=2)%(else)%(symref:lstrip=3)%(end)", "refs/heads", "refs/remotes/*/HEAD")
		defaults, current := []string{"main", "master"}, c.switchedTo(call)
		for line := range strings.FieldsSeq(listing) {
			if name, isCurrent := strings.CutPrefix(line, "*"); !isCurrent {
				defaults = append(defaults, name)
			} else if current == "" {
				current = name
			}
		}
		for _, branch := range branches {
			if branch == "HEAD" || branch == "@" || word.HasHole(branch) {
				branch = current
			}
			if slices.Contains(defaults, branch) {
				return loss.Sure(loss.History, loss.RemoteBranch, branch), nil
			}
		}
		return loss.Loss{}, err
	})
}

// switchedTo returns the branch that an earlier step of the command checks out, or "".
func (c *Case) switchedTo(call *facts.Call) string {
	for _, step := range slices.Backward(c.Calls[:call.Number-1]) {
		if isGit(step, "checkout switch") && step.DashDash < 0 {
			if created, ok := step.Value("-b -B -c -C"); ok {
				return created.Text
			}
			return step.Operand(0).Text
		}
	}
	return ""
}
