package action

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// fileUses returns what a tool that runs no command does to files.
func fileUses(event *hook.Event) (uses []program.FileUse) {
	switch tool := &event.Tool; tool.Kind {
	case hook.ReadTool:
		return []program.FileUse{{Role: program.Read, Path: word.Plain(tool.Path)}}
	case hook.ChangeTool:
		for _, change := range tool.Changes {
			role := [...]program.Role{hook.WriteFile: program.Write, hook.EditFile: program.Edit, hook.DeleteFile: program.Delete}[change.Op]
			uses = append(uses, program.FileUse{Role: role, Path: word.Plain(change.Path), Content: new(word.Plain(change.New))})
		}
	case hook.SearchTool:
		return searchUses(tool)
	case hook.ListTool:
		return []program.FileUse{{Role: program.List, Path: word.Plain(listedFolder(tool, event.Env.Home()))}}
	case hook.FetchTool:
		for _, address := range tool.URLs {
			if path, ok := filePath(address); ok {
				uses = append(uses, program.FileUse{Role: program.Read, Path: word.Plain(path)})
			}
		}
	default:
		return guessUses(event)
	}
	return uses
}

// searchUses follows the clients' search tools, which run ripgrep over hidden files too.
func searchUses(tool *hook.Tool) []program.FileUse {
	walk := program.Ripgrep{Hidden: true, Ignored: tool.SearchesIgnored}
	for glob := range strings.FieldsSeq(tool.Glob) {
		parts := []string{glob}
		if !strings.Contains(glob, "{") {
			parts = strings.Split(glob, ",")
		}
		for _, part := range parts {
			walk.Globs = append(walk.Globs, word.Plain(part))
		}
	}
	if tool.FileType != "" {
		walk.Types = []word.Word{word.Plain(tool.FileType)}
	}
	use := program.FileUse{Role: program.Load, Path: word.Plain(tool.Path), Recursive: true, Filter: walk.Filter()}
	use.Search = &program.Search{Patterns: []word.Word{word.Plain(tool.Pattern)}, Syntax: program.Extended, MatchCase: tool.MatchCase}
	read := use
	read.Role = program.Read
	if tool.OutputMode == "content" {
		return []program.FileUse{read}
	}
	read.Means = program.Searching
	return []program.FileUse{use, read}
}

// listedFolder returns the folder in which a Glob's wildcards begin.
func listedFolder(tool *hook.Tool, home string) string {
	fixed := tool.Pattern
	if wildcard := strings.IndexAny(fixed, "*?[{"); wildcard >= 0 {
		fixed = filepath.Dir(fixed[:wildcard] + "x")
	}
	return utils.Abs(tool.Path, utils.ExpandHome(fixed, home))
}

func filePath(address string) (path string, ok bool) {
	const scheme = "file:"
	if len(address) < len(scheme) || !strings.EqualFold(address[:len(scheme)], scheme) {
		return "", false
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return "/" + strings.TrimLeft(address[len(scheme):], "/"), true
	}
	return parsed.Path, parsed.Path != ""
}
