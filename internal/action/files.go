package action

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/prompt"
	"github.com/hookrail/hookrail/pkg/utils"
)

// fileUses returns what a tool that runs no command does to files.
func fileUses(event *client.Event) (uses []program.FileUse) {
	if event.Name == client.UserPromptSubmit {
		return attachedUses(event)
	}
	switch tool := &event.Tool; tool.Kind {
	case client.ReadTool:
		return []program.FileUse{{Role: program.Read, Path: word.Plain(tool.Path)}}
	case client.ChangeTool:
		for _, change := range tool.Changes {
			role := [...]program.Role{client.WriteFile: program.Write, client.EditFile: program.Edit, client.DeleteFile: program.Delete}[change.Op]
			uses = append(uses, program.FileUse{Role: role, Path: word.Plain(change.Path), Content: new(word.Plain(change.New))})
		}
	case client.SearchTool:
		for _, path := range tool.Paths() {
			uses = append(uses, searchUses(tool, path)...)
		}
	case client.ListTool:
		for _, path := range tool.Paths() {
			uses = append(uses, program.FileUse{Role: program.List, Path: word.Plain(listedFolder(path, tool.Pattern, event.Env.Home()))})
		}
	case client.FetchTool:
		for _, address := range tool.URLs {
			if path, ok := filePath(address); ok {
				uses = append(uses, program.FileUse{Role: program.Read, Path: word.Plain(path)})
			}
		}
	default:
		if client.DeclaresFiles(event.Client, tool) {
			return declaredUses(tool)
		}
		return guessUses(event)
	}
	return uses
}

// attachedUses is for the files that the client reads for a prompt, without any tool call.
func attachedUses(event *client.Event) (uses []program.FileUse) {
	for _, path := range append(prompt.Files(event), prompt.Appended(event)...) {
		info, err := os.Stat(path)
		switch {
		case err != nil: // the @ is only text
		case info.IsDir():
			uses = append(uses, program.FileUse{Role: program.List, Path: word.Plain(path)})
		default:
			uses = append(uses, program.FileUse{Role: program.Read, Path: word.Plain(path)})
		}
	}
	return uses
}

// declaredUses is for a client's other tools that name files, such as one that uploads them.
func declaredUses(tool *client.Tool) (uses []program.FileUse) {
	for _, path := range tool.Reads {
		use := program.FileUse{Role: program.Read, Path: word.Plain(path), Recursive: isFolder(path)}
		uses = append(uses, use)
		if use.Path = use.Path.With(word.Wild(path)); use.Path.IsGlob() { // some of these tools take wildcards
			uses = append(uses, use)
		}
	}
	if tool.SavesIn != "" {
		uses = append(uses, downloadUses(tool.SavesIn)...)
	}
	return uses
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// downloadUses is for a tool that saves into a folder under names which the other side chooses, so any file there may change.
func downloadUses(path string) []program.FileUse {
	target := word.Plain(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return []program.FileUse{{Role: program.Write, Path: target}}
	}
	return []program.FileUse{
		{Role: program.Create, Path: target, IsDir: true},
		{Role: program.Append, Path: target.With(target.Raw() + "/" + word.Star)},
		{Role: program.Edit, Path: target, Means: program.Unpacking},
	}
}

// searchUses follows the clients' search tools, which run ripgrep over hidden files too.
func searchUses(tool *client.Tool, path string) []program.FileUse {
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
	use := program.FileUse{Role: program.Load, Path: word.Plain(path), Recursive: true, Filter: walk.Filter()}
	use.Search = &program.Search{Patterns: []word.Word{word.Plain(tool.Pattern)}, Syntax: program.Extended, MatchCase: tool.MatchCase}
	use.Search.Before, use.Search.After = tool.Before, tool.After
	read := use
	read.Role = program.Read
	if tool.OutputMode == "content" {
		return []program.FileUse{read}
	}
	read.Means = program.Searching
	return []program.FileUse{use, read}
}

// listedFolder returns the folder in which a Glob's wildcards begin.
func listedFolder(dir, pattern, home string) string {
	fixed, hasWildcard := word.CutAtWildcard(pattern)
	if hasWildcard {
		fixed = filepath.Dir(fixed + "x") // x stands in for the rest of the name
	}
	return utils.Abs(dir, utils.ExpandHome(fixed, home))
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
