package presets

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/rules/loss"
	"github.com/hookrail/hookrail/pkg/utils"
)

// PushesTo yields the calls that would change a remote's branch whose name matches, or that may.
func (c *Case) PushesTo(branch utils.Glob) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for _, call := range c.Calls {
			p := push{Case: c, call: call, protected: branch}
			if match := p.changesBranch(); match != facts.No && !yield(Finding{Match: match, Call: call}) {
				return
			}
		}
	}
}

// push works out where one call pushes to, by git's own rules.
type push struct {
	*Case
	call      *facts.Call
	protected utils.Glob

	repo *pushingRepo // read on first use
}

// pushingRepo is what decides the target of a push that does not spell it out.
type pushingRepo struct {
	config   git.Config
	branches []string
	current  word.Word
	isKnown  bool // git has listed the branches
	isLost   bool // the current branch is unknown
}

func (p *push) changesBranch() facts.Match {
	call := p.call
	switch {
	case call.Name == "gh":
		return p.ofGh()
	case call.Name == "jj":
		return p.ofJj()
	case call.Name != "git" || !gitcall.Acts(call):
		return facts.No
	case call.Sub() == "push":
		return p.ofPush()
	case call.Sub() == "send-pack" && (len(call.Operands) < 2 || call.Has("--all --mirror --stdin")):
		return p.ofEveryBranch()
	case call.Sub() == "send-pack":
		return p.ofRefspecs(call.Operands[1:])
	case call.Sub() == "subtree" && slices.ContainsFunc(call.Operands, func(w word.Word) bool { return w.Text == "push" }):
		return p.ofRefspecs(call.Operands[len(call.Operands)-1:])
	case len(call.Subs) == 0 && call.Operand(0).CouldBe("push"):
		return facts.Maybe
	}
	return facts.No
}

func (p *push) ofPush() facts.Match {
	call := p.call
	// Unlike what its manual suggests, git takes the first operand for the remote even beside --repo.
	given := call.Operands[min(1, len(call.Operands)):]
	switch {
	case call.Has("--mirror"):
		return facts.Yes // it also deletes what this repository lacks
	case call.Has("--all"):
		return p.ofEveryBranch()
	case len(given) > 0:
		return p.ofRefspecs(given)
	case call.Has("--tags"):
		return facts.No
	}
	repo, remote := p.repository(), "remote."+p.remote()
	if mirror, _ := repo.config.Get(remote + ".mirror"); mirror.IsTrue() {
		return facts.Yes
	}
	if configured := p.configuredRefspecs(); len(configured) > 0 {
		return p.ofRefspecs(configured)
	}
	switch p.setting("push.default") {
	case "nothing":
		return facts.No
	case "matching":
		return p.ofEveryBranch()
	}
	return p.ofCurrent(p.upstreamOr(repo.current))
}

// ofCurrent judges a name that has been worked out from the current branch.
func (p *push) ofCurrent(ref word.Word) facts.Match {
	if p.repository().isLost {
		return facts.Maybe
	}
	return p.ofName(ref)
}

func (p *push) ofRefspecs(refspecs []word.Word) (match facts.Match) {
	for i := 0; i < len(refspecs); i++ {
		if refspecs[i].Text == "tag" && i+1 < len(refspecs) {
			i++
			continue
		}
		match = max(match, p.ofRefspec(refspecs[i]))
	}
	return match
}

func (p *push) ofRefspec(refspec word.Word) facts.Match {
	text := strings.TrimPrefix(refspec.Text, "+")
	colon := strings.LastIndexByte(text, ':')
	source, target := text[:max(colon, 0)], text[colon+1:]
	switch {
	case strings.HasPrefix(text, "^"):
		return facts.No
	case text == ":":
		return p.ofEveryBranch()
	case colon < 0 && p.isCurrentBranch(refspec):
		return p.ofCurrent(p.repository().current)
	case strings.Contains(target, "*") && refspec.Known():
		return p.ofWildcard(cmp.Or(source, target), target)
	case colon >= 0 || p.call.Has("-d") || !refspec.Known():
		return p.ofName(refspec.With(target))
	}
	// A branch that is named alone can still be sent elsewhere by the settings.
	for _, configured := range p.configuredRefspecs() {
		from, to, _ := strings.Cut(strings.TrimPrefix(configured.Text, "+"), ":")
		if mapped, ok := mapRef("refs/heads/"+branchOf(target), from, to); ok && to != "" {
			return p.ofName(word.Plain(mapped))
		}
	}
	return p.ofName(p.upstreamOr(word.Plain(branchOf(target))))
}

// ofWildcard judges a refspec such as refs/heads/*:refs/heads/*.
func (p *push) ofWildcard(source, target string) facts.Match {
	if _, covers := mapRef("refs/heads/"+p.protected.String(), target, target); covers && (p.call.Has("--prune") || !strings.HasPrefix(source, "refs/heads/")) {
		return facts.Yes // it deletes the branch, or fills it from a ref that is no branch here
	}
	return p.ofBranches(func(branch string) string {
		mapped, _ := mapRef("refs/heads/"+branch, source, target)
		return mapped
	})
}

func (p *push) ofEveryBranch() facts.Match {
	if p.call.Has("--prune") {
		return facts.Yes
	}
	return p.ofBranches(func(branch string) string { return branch })
}

func (p *push) ofBranches(target func(branch string) string) (match facts.Match) {
	repo := p.repository()
	if !repo.isKnown {
		match = facts.Maybe
	}
	for _, branch := range repo.branches {
		match = max(match, p.ofName(word.Plain(target(branch))))
	}
	return match
}

// ofName judges the name of the ref that is pushed to.
func (p *push) ofName(ref word.Word) facts.Match {
	name := ref.With(branchOf(ref.Text))
	_, isPattern := word.CutAtWildcard(p.protected.String())
	switch {
	case name.Text == "" || strings.HasPrefix(name.Text, "refs/") && name.Known():
		return facts.No
	case name.Known():
		return when(p.protected.Match(name.Text)).Match
	case isPattern:
		return p.ofNameStarting(name.Prefix())
	case name.CouldBe(p.protected.String()):
		return facts.Maybe
	}
	return facts.No
}

// ofNameStarting judges a branch when only the start of its name is known.
func (p *push) ofNameStarting(start string) facts.Match {
	fixed, isPattern := word.CutAtWildcard(p.protected.String())
	if strings.HasPrefix(fixed, start) || isPattern && strings.HasPrefix(start, fixed) {
		return facts.Maybe
	}
	return facts.No
}

func branchOf(ref string) string {
	if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return name
	}
	return strings.TrimPrefix(ref, "heads/")
}

// mapRef applies one side of a refspec, which may hold a *, to a full ref.
func mapRef(ref, from, to string) (mapped string, matches bool) {
	before, after, isWild := strings.Cut(from, "*")
	if !isWild {
		return to, branchOf(from) == branchOf(ref)
	}
	middle, hasStart := strings.CutPrefix(ref, before)
	middle, hasEnd := strings.CutSuffix(middle, after)
	if !hasStart || !hasEnd {
		return "", false
	}
	return strings.Replace(to, "*", middle, 1), true
}

// isCurrentBranch recognises HEAD, and the commands that print the name of the current branch.
func (p *push) isCurrentBranch(refspec word.Word) bool {
	if text := strings.TrimPrefix(refspec.Text, "+"); text == "@" || strings.EqualFold(text, "HEAD") {
		return true
	}
	hole := refspec.Hole()
	if hole == nil || hole.Call == 0 {
		return false
	}
	printer := p.Calls[hole.Call-1]
	namesHead := len(printer.Operands) > 0 && printer.Operands[len(printer.Operands)-1].Text == "HEAD"
	return isGit(printer, "branch") && printer.Has("--show-current") || isGit(printer, "rev-parse symbolic-ref") && namesHead
}

// upstreamOr returns the branch that a local one is pushed to when no target is named.
func (p *push) upstreamOr(branch word.Word) word.Word {
	if utils.HasField("upstream tracking", p.setting("push.default")) {
		return word.Plain(cmp.Or(p.setting("branch."+branch.Text+".merge"), branch.Text))
	}
	return branch
}

func (p *push) remote() string {
	option, _ := p.call.Value("--repo")
	branch := "branch." + p.repository().current.Text
	return cmp.Or(p.call.Operand(0).Text, option.Text, p.setting(branch+".pushremote"), p.setting("remote.pushdefault"), p.setting(branch+".remote"), "origin")
}

func (p *push) configuredRefspecs() (refspecs []word.Word) {
	key := "remote." + p.remote() + ".push"
	for _, setting := range p.repository().config {
		if strings.EqualFold(setting.Key, key) {
			refspecs = append(refspecs, word.Plain(setting.Value))
		}
	}
	return refspecs
}

func (p *push) setting(key string) string {
	for _, setting := range slices.Backward(p.repository().config) {
		if strings.EqualFold(setting.Key, key) {
			return setting.Value
		}
	}
	return ""
}

// repository returns the repository as the call will find it, after the command's earlier steps.
func (p *push) repository() *pushingRepo {
	if p.repo != nil {
		return p.repo
	}
	p.repo = &pushingRepo{isLost: true}
	p.loss().In(p.call, func(repo loss.Repository) (loss.Loss, error) {
		p.repo.read(repo)
		return loss.Loss{}, nil
	})
	for _, step := range p.Calls[:p.call.Number-1] {
		if step.Name == "git" && gitcall.Acts(step) && p.loss().InSameRepository(step, p.call) {
			p.repo.follow(step)
		}
	}
	for _, setting := range gitSettings(p.call) {
		p.repo.config = append(p.repo.config, git.Setting{Key: setting.Key, Value: cmp.Or(setting.Value.Text, "true")})
	}
	return p.repo
}

func (r *pushingRepo) read(repo loss.Repository) {
	settings, settingsErr := repo.Git("config", "--list", "-z")
	listing, listingErr := repo.Git("for-each-ref", "--format=%(HEAD)%(refname:lstrip=2)", "refs/heads")
	if settingsErr != nil || listingErr != nil {
		return
	}
	r.isKnown, r.isLost = true, false
	for entry := range strings.SplitSeq(settings, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		r.config = append(r.config, git.Setting{Key: key, Value: cmp.Or(value, "true")})
	}
	for line := range strings.FieldsSeq(listing) {
		name, isCurrent := strings.CutPrefix(line, "*")
		if r.branches = append(r.branches, name); isCurrent {
			r.current = word.Plain(name)
		}
	}
}

// follow applies a step that changes the current branch, makes a branch, or sets where pushes go.
func (r *pushingRepo) follow(step *facts.Call) {
	first, last := step.Operand(0), step.Operand(len(step.Operands)-1)
	created, creates := step.Value("-b -B -c -C --orphan")
	switch {
	case isGit(step, "checkout switch") && creates:
		r.switchTo(created)
		if strings.Contains(first.Text, "/") {
			r.track(created.Text, first.Text)
		}
	case isGit(step, "checkout switch") && step.Has("-t"):
		_, name, _ := strings.Cut(first.Text, "/")
		r.switchTo(first.With(name))
	case isGit(step, "checkout switch") && (first.Text == "-" || strings.HasPrefix(first.Text, "@{")):
		r.isLost = true
	case isGit(step, "checkout switch") && first.Text != "":
		if paths, _ := gitcall.CheckedOut(step); step.Sub() == "switch" || len(paths) == 0 {
			r.switchTo(first)
		}
	case isGit(step, "rebase") && len(step.Operands) == 2, isGit(step, "symbolic-ref") && len(step.Operands) == 2 && first.Text == "HEAD":
		r.switchTo(last)
	case isGit(step, "branch"):
		r.followBranch(step)
	case strings.HasPrefix(step.Sub(), "config") && len(step.Operands) > 1:
		r.config = append(r.config, git.Setting{Key: step.Operand(len(step.Operands) - 2).Text, Value: last.Text})
	}
}

func (r *pushingRepo) followBranch(step *facts.Call) {
	first, last := step.Operand(0), step.Operand(len(step.Operands)-1)
	upstream, setsUpstream := step.Value("-u --set-upstream-to")
	switch {
	case setsUpstream:
		r.track(cmp.Or(first.Text, r.current.Text), upstream.Text)
	case step.Has("-m -M") && (len(step.Operands) == 1 || first.Text == r.current.Text):
		r.switchTo(last)
	case step.Has("-m -M -c -C"):
		r.branches = append(r.branches, last.Text)
	case !step.Has("-d -D --list"):
		r.branches = append(r.branches, first.Text)
	}
}

func (r *pushingRepo) switchTo(branch word.Word) {
	r.current, r.isLost, r.branches = branch, false, append(r.branches, branch.Text)
}

func (r *pushingRepo) track(branch, upstream string) {
	_, name, _ := strings.Cut(upstream, "/")
	r.config = append(r.config, git.Setting{Key: "branch." + branch + ".merge", Value: name})
}
