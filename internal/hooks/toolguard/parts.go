package toolguard

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/internal/sys"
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
	list []part
	gaps []facts.Gap // why the list may be incomplete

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
	found := action.Of(ctx, event)
	p.gaps = slices.Clip(found.Gaps)
	if command, _ := action.Command(event); action.RunsCommands(c.Tool) {
		p.addCommand(command, found)
	} else {
		p.addToolPaths(c, found)
	}
	for _, address := range c.urls() {
		url := address.String()
		p.add(false).URL = []string{url, strings.TrimSuffix(url, "/"), url + "/"}
		if address.unreadable {
			p.gaps = append(p.gaps, facts.Gap{Kind: facts.Syntax, Detail: "the host of a URL cannot be read for certain"})
		}
	}
	if len(c.URLs) > 0 {
		p.add(true).URL = c.URLs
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

func (p *parts) addPath(path string, extra bool, kinds ...string) {
	project, home := p.event.ProjectDir(), p.event.Env.Home()
	spelled := p.add(extra)
	spelled.Kind, spelled.Path = kinds, spellings(path, project, home)
	if resolved := utils.Resolve(path); resolved != path {
		behind := p.add(true)
		behind.Kind, behind.Path = kinds, spellings(resolved, utils.Resolve(project), utils.Resolve(home))
	}
}

// addAccess adds each file that an access names. A folder that it descends into also counts with a
// final slash, so that "docs/**" covers the deletion of docs.
func (p *parts) addAccess(access *facts.Access, extra bool, kinds ...string) {
	targets, err := access.Targets()
	if err != nil && !errors.Is(err, facts.ErrUnknownPath) { // a path that is unknown matches no pattern
		p.gaps = append(p.gaps, facts.Gap{Scope: access.Scope, Kind: facts.Limit, Detail: err.Error()})
	}
	for _, target := range targets {
		p.addPath(target.Path, extra, kinds...)
		if access.Recursive && access.Filter == nil && sys.IsFolder(target.Real) {
			inside := p.add(true)
			inside.Kind = kinds
			for _, spelling := range spellings(target.Path, p.event.ProjectDir(), p.event.Env.Home()) {
				inside.Path = append(inside.Path, spelling+"/")
			}
		}
	}
}

func kindOf(access *facts.Access) string {
	if access.Role.Changes() {
		return permit.FileWrite
	}
	return permit.FileRead
}

// addToolPaths adds the paths of a tool that runs no command.
func (p *parts) addToolPaths(c *call, found *facts.Facts) {
	isFileTool := c.Kind != hook.MCPTool && c.Kind != hook.OtherTool && c.Kind != hook.FetchTool
	// AgentPermit's "path" is the input's field, wherever that leads: it may be in a repository elsewhere.
	if c.Kind == hook.MCPTool {
		for _, path := range slices.Concat(values(c.Input, []string{"path"}), values(c.Input, []string{"file_path"})) {
			p.addPath(utils.Abs(p.event.Cwd, utils.ExpandHome(path, p.event.Env.Home())), false, p.base.Kind...)
		}
	}
	for _, access := range found.Accesses {
		p.addAccess(access, !isFileTool, p.base.Kind[0], kindOf(access))
	}
}

// addCommand makes each call an action of its own, so that allowing "git status**" does not allow what follows a semicolon.
func (p *parts) addCommand(command string, found *facts.Facts) {
	p.add(len(found.Calls) > 0).Command = []string{strings.TrimSpace(command)}
	for _, call := range found.Calls {
		p.add(call.Parent != 0).Command = []string{word.Join(call.Args, " ").String()}
		// Without the program's folder and options, git -C x push is git push.
		p.add(true).Command = []string{
			word.Join(slices.Concat([]word.Word{word.Plain(call.Name)}, call.Args[1:]), " ").String(),
			word.Join(slices.Concat([]word.Word{word.Plain(call.Name)}, call.Words()), " ").String(),
		}
	}
	for _, access := range slices.Concat(found.Accesses, found.Indirect) {
		// Every commit changes the repository, which is not what a rule about files means.
		if access.Role != program.Read && !access.Role.Changes() || access.Means == program.InRepository {
			continue
		}
		isOwnRedirection := access.Call == nil && access.Parent == 0 && access.Role.Changes()
		p.addAccess(access, !isOwnRedirection, kindOf(access))
	}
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
		utils.AnyInFields(utils.NameWords(mcpTool), "send post reply") && utils.AnyInFields(utils.NameWords(mcpTool), "message email mail sms thread"):
		return "message"
	}
	return ""
}
