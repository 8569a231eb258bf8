package toolguard

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// part is one action in a call. An extra one is another view of it, or something
// that it leads to: the rules apply to that, but the default effect does not.
type part struct {
	permit.Request
	extra bool
}

// parts is a call as the actions of a trace.
type parts struct {
	list    []part
	unknown string // why the list may be incomplete

	event *hook.Event
	base  permit.Request
}

// splitCall gives each part the client's name for the tool, and AgentPermit's.
func splitCall(ctx context.Context, event *hook.Event, c *call) *parts {
	tool := permitTool(c)
	p := &parts{event: event, base: permit.Request{Tool: []string{c.Name, tool}, Kind: []string{permit.KindOf(tool)}}}
	for _, key := range [...]string{"target", "to", "recipient", "channel", "channel_id"} {
		p.base.Target = append(p.base.Target, values(c.Input, []string{key})...)
	}
	for _, path := range pathsOf(event, c) {
		p.addPath(path, p.base.Kind[0], false)
	}
	for _, address := range c.urls() {
		url := address.String()
		p.add(false).URL = []string{url, strings.TrimSuffix(url, "/"), url + "/"}
		if address.unreadable {
			p.unknown = "the host of a URL cannot be read for certain"
		}
	}
	if len(c.URLs) > 0 {
		p.add(true).URL = c.URLs
	}
	switch c.Kind {
	case hook.ShellTool:
		p.addFacts(c.Command, detector.Analyze(ctx, c.Command, detector.Env{Dir: c.Dir, Vars: event.Env}))
	case hook.PowerShellTool:
		p.addFacts(c.Command, detector.PowerShell())
	}
	if len(p.list) == 0 {
		p.add(false)
	}
	return p
}

func (p *parts) add(extra bool) *part {
	p.list = append(p.list, part{p.base, extra})
	return &p.list[len(p.list)-1]
}

func (p *parts) addPath(path, kind string, extra bool) {
	project, home := p.event.ProjectDir(), p.event.Env.Home()
	spelled := p.add(extra)
	spelled.Kind, spelled.Path = []string{kind}, spellings(path, project, home)
	if resolved := utils.Resolve(path); resolved != path {
		behind := p.add(true)
		behind.Kind, behind.Path = []string{kind}, spellings(resolved, utils.Resolve(project), utils.Resolve(home))
	}
}

// addFacts makes each call an action of its own, so that allowing "git status**" does not allow what follows a semicolon.
func (p *parts) addFacts(command string, facts *detector.Facts) {
	p.add(len(facts.Calls) > 0).Command = []string{strings.TrimSpace(command)}
	for _, call := range facts.Calls {
		p.add(call.Parent != 0).Command = []string{word.Join(call.Args, " ").String()}
		// Without the program's folder and options, git -C x push is git push.
		p.add(true).Command = []string{
			word.Join(slices.Concat([]word.Word{word.Plain(call.Name)}, call.Args[1:]), " ").String(),
			word.Join(slices.Concat([]word.Word{word.Plain(call.Name)}, call.Words()), " ").String(),
		}
	}
	for _, access := range facts.Accesses {
		kind := permit.FileRead
		if access.Role.Changes() {
			kind = permit.FileWrite
		} else if access.Role != program.Read {
			continue
		}
		targets, _ := access.Targets() // a path that is unknown matches no pattern
		for _, target := range targets {
			p.addPath(target.Path, kind, access.Call != nil || access.Parent != 0 || kind == permit.FileRead)
		}
	}
	if at := slices.IndexFunc(facts.Gaps, detector.Gap.Hides); at >= 0 {
		p.unknown = "part of the command is unknown: " + facts.Gaps[at].Detail
	}
}

func pathsOf(event *hook.Event, c *call) (paths []string) {
	if c.Path != "" {
		paths = append(paths, c.Path)
	}
	for _, change := range c.Changes {
		paths = append(paths, change.Path)
	}
	if c.Kind == hook.MCPTool {
		for _, path := range slices.Concat(values(c.Input, []string{"path"}), values(c.Input, []string{"file_path"})) {
			paths = append(paths, utils.Abs(event.Cwd, utils.ExpandHome(path, event.Env.Home())))
		}
	}
	return slices.Compact(paths)
}

// spellings returns an absolute path also from the project and from ~, where it lies inside them.
func spellings(path, project, home string) []string {
	all := []string{path}
	if relative, err := filepath.Rel(project, path); err == nil && utils.Within(path, project) {
		all = append(all, relative, "./"+relative)
	}
	if utils.Within(path, home) {
		all = append(all, "~"+path[len(home):])
	}
	return all
}

func permitTool(c *call) string {
	_, mcpTool := c.mcpName()
	switch {
	case c.Kind == hook.ShellTool || c.Kind == hook.PowerShellTool:
		return "exec"
	case c.Kind == hook.ReadTool || c.Kind == hook.SearchTool || c.Kind == hook.ListTool:
		return "read"
	case c.Name == "apply_patch":
		return c.Name
	case c.Kind == hook.ChangeTool && len(c.Changes) > 0 && c.Changes[0].Op == hook.WriteFile:
		return "write"
	case c.Kind == hook.ChangeTool:
		return "edit"
	case c.Kind == hook.FetchTool:
		return "web_fetch"
	case isWebTool(c):
		return "web_search"
	case strings.HasPrefix(mcpTool, "browser_") || len(c.urls()) > 0:
		return "browser"
	case c.Name == "SendMessage" ||
		containsAny(utils.NameWords(mcpTool), "send post reply") && containsAny(utils.NameWords(mcpTool), "message email mail sms thread"):
		return "message"
	}
	return ""
}
