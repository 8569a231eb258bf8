package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A project's policy file is applied in one of two ways.
//
// Until it is trusted, its deny and ask rules make a policy of their own, which judges beside the user's.
// The stricter verdict wins, so nothing in the file can loosen anything.
//
// Once it is trusted, its lines follow the user's flags in one policy. The user's own flags then
// have the last word on what they deny, and on a call that leaves the project.

// projectCache keeps the instance for the project that was last asked about.
type projectCache struct {
	mutex    sync.Mutex
	start    string
	instance *Instance
	inUse    atomic.Bool // a file was found; a judgement that overran its deadline may still hold the mutex
}

// In returns the instance as it judges in an event's project: with that project's policy file, if it has one.
// It never fails. What cannot be applied is left out, and listed in the file's Problems.
func (in *Instance) In(event *Event) *Instance {
	cache := in.projects
	if cache == nil || in.Judge == nil {
		return in
	}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if start := event.ProjectDir(); cache.instance == nil || cache.start != start {
		cache.start, cache.instance = start, in
		if root, found := FindProject(event, in.ProjectConfig); found {
			cache.instance = in.inProject(root)
		}
	}
	return cache.instance
}

func (in *Instance) inProject(root string) *Instance {
	f := &ProjectFile{Root: root, Name: in.ProjectConfig}
	record := trust.PolicyOf(in.env, root)
	if f.Ignored = record.Ignored; !f.Ignored {
		in.projects.inUse.Store(true)
		f.read(in, nil)
		f.Trusted = f.Matches(record)
	}
	return in.With(f)
}

// With returns the instance with a policy file applied, in whatever project it is then asked about.
// It completes the file's Problems and Waiting.
func (in *Instance) With(f *ProjectFile) *Instance {
	if f.Trusted {
		merged, err := in.withTrusted(f)
		if err == nil {
			merged.Project = f
			return merged
		}
		f.Problems = append(f.Problems, Problem{f.Name, 0, fmt.Errorf("%w; only its deny and ask rules apply", err)})
	}
	both := *in
	both.Project, both.projects = f, nil
	strict, err := f.build(in, func() []setting { return f.stoppingLines(in) })
	if err != nil {
		f.Problems = append(f.Problems, Problem{f.Name, 0, err})
	} else if strict != nil {
		both.Judge = func(ctx context.Context, event *Event) (Decision, error) {
			return f.judgeBeside(ctx, event, in, strict)
		}
		both.Rules = func() []Rule {
			return append(slices.DeleteFunc(strict.rules(), func(rule Rule) bool { return rule.Project == "" }), in.rules()...)
		}
	}
	return &both
}

// build derives an instance from the settings that choose returns, less the lines that the hook refuses.
// It returns nil if they hold no rule.
func (f *ProjectFile) build(in *Instance, choose func() []setting) (derived *Instance, err error) {
	// Dropping a line can orphan a later one, but a hostile file gets no more rounds than these.
	const rounds = 3
	for range rounds {
		f.dropBroken(in.Hook)
		settings := choose()
		if len(settings) == 0 {
			return nil, nil
		}
		err = recovered(func() (err error) {
			derived, err = in.deriveOrNothing(settings, f)
			return err
		})
		refused, isLines := errors.AsType[refusedLines](err)
		if !isLines {
			break
		}
		for _, bad := range slices.Backward(refused) {
			if at := slices.IndexFunc(f.settings, func(s setting) bool { return s.line == bad.line && s.file == bad.file }); at >= 0 {
				f.settings[at].err = bad.err
			}
		}
	}
	return derived, err
}

// stoppingLines returns the settings of the policy that applies before trust, and counts the other lines.
// No text of the file may reach the model, so a rule is named by its line, and keeps our own reason.
func (f *ProjectFile) stoppingLines(in *Instance) []setting {
	var lines []setting
	f.Waiting = 0
	for _, g := range grouped(f.settings) {
		stops := g[0].file == f.Name && utils.HasField(in.Stops, g[0].name)
		for i, s := range g {
			switch {
			case s.name == minVersionFlag:
			case !stops || s.describes():
				f.Waiting++
			case i == 0 && !s.isException():
				lines = append(lines, s, setting{name: "id", value: f.Name + ":" + strconv.Itoa(s.line), file: s.file, line: s.line})
			default:
				lines = append(lines, s)
			}
		}
	}
	if len(lines) == 0 {
		return nil
	}
	// The user's own exceptions hold for these rules as they would after trust.
	return append(named(in.settings(), "allow on-unknown"), lines...)
}

// judgeBeside returns the stricter of the user's verdict and that of the file's deny and ask rules.
func (f *ProjectFile) judgeBeside(ctx context.Context, event *Event, user, strict *Instance) (Decision, error) {
	d, err := user.Judge(ctx, event)
	if err != nil || d.Verdict == Deny || !isAboutAccess(event) {
		return d, err
	}
	other, err := strict.Judge(ctx, event)
	switch {
	case other.Verdict >= Ask && other.Verdict > d.Verdict:
		return f.signed(other), err
	case other.Trial != Pass && d.Verdict < Ask:
		return d.noting(other), err
	}
	return d, err
}

// isAboutAccess tells the events that a deny or ask rule judges from those at which a hook keeps its records.
func isAboutAccess(event *Event) bool {
	return event.Name == PreToolUse || event.Name == UserPromptSubmit
}

func (in *Instance) withTrusted(f *ProjectFile) (*Instance, error) {
	own := in.settings()
	merged, err := f.build(in, func() []setting { return slices.Concat(own, f.linesAfter(own)) })
	switch {
	case err != nil:
		return nil, err
	case merged == nil:
		return nil, errors.New("it leaves no rule in force")
	case merged.Standalone != nil:
		return nil, errors.New("it makes the hook a command-line tool")
	case merged.Timeout > cmp.Or(in.Timeout, DefaultTimeout):
		return nil, errors.New("it needs more time than the installed hook has, so give that flag to the installed hook")
	}
	for _, path := range merged.MoreFiles {
		if !slices.Contains(in.MoreFiles, path) && !slices.ContainsFunc(f.Sources, func(s Source) bool { return filepath.Join(f.Root, s.Name) == path }) {
			return nil, errors.New("trust would not cover " + path + ", so name that file on a line of its own")
		}
	}
	layers := trustedLayers{file: f, user: in, merged: merged.Policy}
	if layers.ownRules, err = in.withoutPresets(own); err != nil {
		return nil, err
	}
	merged.Judge = layers.judge
	return merged, nil
}

// linesAfter returns the lines that follow the user's flags. A verdict that the user has set to deny stays so.
func (f *ProjectFile) linesAfter(own []setting) []setting {
	return slices.DeleteFunc(slices.Clone(f.settings), func(s setting) bool {
		setsDeny := func(o setting) bool { return o.name == s.name && o.value == Deny.String() }
		return s.name == configFlag || slices.ContainsFunc(own, setsDeny)
	})
}

// withoutPresets returns the policy of the user's own rules alone, or nil if they have none.
func (in *Instance) withoutPresets(own []setting) (*Instance, error) {
	var rest []setting
	for _, g := range grouped(own) {
		if g[0].name == "preset" {
			g = slices.DeleteFunc(slices.Clone(g), func(s setting) bool { return !s.describes() })
		}
		rest = append(rest, g...)
	}
	if in.Stops == "" || len(named(rest, in.Stops+" "+broadRules)) == 0 {
		return nil, nil
	}
	return in.deriveOrNothing(rest, nil)
}

// trustedLayers judges with a trusted file.
type trustedLayers struct {
	file     *ProjectFile
	user     *Instance // the user's flags
	ownRules *Instance // those without the presets, or nil
	merged   Policy    // the user's flags, and then the file's
}

func (l trustedLayers) judge(ctx context.Context, event *Event) (Decision, error) {
	leaves := l.leaves(ctx, event)
	if leaves && l.user.Stops == "" {
		return l.user.Judge(ctx, event)
	}
	d, err := l.merged.Judge(ctx, event)
	if err != nil || d.Verdict == Deny || !isAboutAccess(event) {
		return l.file.signed(d), err
	}
	if !leaves && !l.ownRulesMayDeny(ctx, event) {
		return l.file.signed(d), nil
	}
	users, err := l.user.Judge(ctx, event)
	isOwnDenial := users.Verdict == Deny && (l.ownRules != nil || l.isOwnRule(users.Rule))
	loosensOutside := leaves && (users.Verdict > d.Verdict || d.Verdict == Allow)
	if isOwnDenial || loosensOutside {
		return users, err
	}
	return l.file.signed(d), err
}

func (l trustedLayers) leaves(ctx context.Context, event *Event) bool {
	if event.Tool.Name == "" {
		return false
	}
	holds := l.file.holds()
	return !holds(event.Cwd) || event.Name == PreToolUse && l.user.Leaves != nil && l.user.Leaves(ctx, event, holds)
}

func (l trustedLayers) ownRulesMayDeny(ctx context.Context, event *Event) bool {
	if l.ownRules == nil {
		// A redactor has no rule flags, but files of the user's rules.
		return l.user.Role == Redactor && event.Name == PreToolUse && len(l.user.ConfigFiles) > 0
	}
	d, err := l.ownRules.Judge(ctx, event)
	return err != nil || d.Verdict == Deny
}

func (l trustedLayers) isOwnRule(id string) bool {
	return slices.ContainsFunc(l.user.rules(), func(rule Rule) bool { return rule.ID == id && rule.Preset == "" })
}
