package pathguard

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// factsOfTool describes any tool's call as a command's facts would.
func (j *judgement) factsOfTool() *detector.Facts {
	tool := &j.event.Tool
	var uses []program.FileUse
	switch tool.Kind {
	case hook.ShellTool:
		return j.analyze(tool.Command, tool.Dir)
	case hook.PowerShellTool:
		return detector.PowerShell()
	case hook.ReadTool:
		uses = append(uses, program.FileUse{Role: program.Read, Path: word.Plain(tool.Path)})
	case hook.ChangeTool:
		for _, change := range tool.Changes {
			role := [...]program.Role{hook.WriteFile: program.Write, hook.EditFile: program.Edit, hook.DeleteFile: program.Delete}[change.Op]
			uses = append(uses, program.FileUse{Role: role, Path: word.Plain(change.Path), Content: new(word.Plain(change.New))})
		}
	case hook.SearchTool:
		uses = append(uses, j.searchUse(tool))
	case hook.ListTool:
		uses = append(uses, program.FileUse{Role: program.List, Path: word.Plain(j.listedFolder(tool))})
	case hook.MCPTool:
		if command := tool.Input.Field("command").Text(); command != "" &&
			hasAny(utils.NameWords(tool.Name), "exec execute run shell bash terminal command process") {
			return j.analyze(command, j.event.Cwd)
		}
		uses = j.mcpUses(tool)
	case hook.FetchTool, hook.OtherTool:
		if tool.Input.Field("file_path") != "" || tool.Input.Field("notebook_path") != "" {
			uses = j.mcpUses(tool) // a file tool of another version of the client, such as MultiEdit
		}
		for _, address := range append(slices.Clip(tool.URLs), tool.Input.Field("uri").Text()) {
			if path, ok := filePath(address); ok {
				uses = append(uses, program.FileUse{Role: program.Read, Path: word.Plain(path)})
			}
		}
	}
	facts := &detector.Facts{}
	for _, use := range uses {
		facts.Accesses = append(facts.Accesses, detector.NewAccess(use))
	}
	return facts
}

func (j *judgement) analyze(command, dir string) *detector.Facts {
	return detector.Analyze(j.ctx, command, detector.Env{Dir: dir, Vars: j.event.Env})
}

// searchUse follows the clients' search tools, which run ripgrep over hidden files too.
func (j *judgement) searchUse(tool *hook.Tool) program.FileUse {
	walk := program.Ripgrep{Hidden: true}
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
	matchCase := tool.Name == "Grep" && tool.Input.Field("-i") == ""
	use.Search = &program.Search{Patterns: []word.Word{word.Plain(tool.Pattern)}, Syntax: program.Extended, MatchCase: matchCase}
	if tool.OutputMode == "content" || j.holdsOnlySecrets(utils.Resolve(tool.Path)) {
		use.Role = program.Read
	}
	return use
}

// holdsOnlySecrets recognises a key, a store and a folder such as ~/.ssh. Even to learn which patterns match there is to read them.
func (j *judgement) holdsOnlySecrets(path string) bool {
	if kind := j.secrets().Kind(path); kind == sensitive.PrivateKey || kind == sensitive.Store {
		return true
	}
	return j.isToolFolder(path) && slices.ContainsFunc(j.secrets().Stores(), func(store string) bool { return utils.Within(store, path) })
}

// listedFolder returns the folder in which a Glob's wildcards begin.
func (j *judgement) listedFolder(tool *hook.Tool) string {
	fixed := tool.Pattern
	if wildcard := strings.IndexAny(fixed, "*?[{"); wildcard >= 0 {
		fixed = filepath.Dir(fixed[:wildcard] + "x")
	}
	return utils.Abs(tool.Path, utils.ExpandHome(fixed, j.home))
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

// mcpUses takes the strings under keys that name paths, in the role that the tool's verb suggests.
func (j *judgement) mcpUses(tool *hook.Tool) (uses []program.FileUse) {
	if tool.Input.Field("owner") != "" && tool.Input.Field("repo") != "" {
		return nil // the paths are in a repository elsewhere
	}
	name := tool.Name
	if _, rest, ok := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__"); ok {
		name = rest
	}
	verbs := utils.NameWords(name)
	for key, text := range tool.Input.Strings() {
		keyWords := utils.NameWords(key)
		path, isURL := filePath(text)
		if !isURL {
			path = text
		}
		isNamed := isURL || namesPath(keyWords, text)
		if path == "" || len(path) > 4096 || !isNamed && !looksLikePath(keyWords, text) {
			continue
		}
		use := program.FileUse{Role: mcpRole(verbs, keyWords), Path: word.Plain(utils.Abs(j.event.Cwd, utils.ExpandHome(path, j.home)))}
		if !isNamed && !utils.Exists(use.Path.Text) {
			continue // it may as well be the route of an API
		}
		use.Recursive = use.Role == program.Delete && isNamed || use.Role == program.Read &&
			(hasAny(verbs, "copy zip compress archive upload") || hasAny(verbs, "grep search") && j.holdsOnlySecrets(utils.Resolve(use.Path.Text)))
		uses = append(uses, use)
	}
	from := slices.IndexFunc(uses, func(use program.FileUse) bool { return use.Role == program.Delete })
	if from >= 0 && len(uses) == 2 && uses[1-from].Role == program.Write {
		uses[from].MovedTo = uses[1-from].Path
	}
	return uses
}

func namesPath(key []string, text string) bool {
	switch {
	case len(key) == 0 || strings.Contains(text, "://") || strings.Contains(text, "\n"):
		return false
	case utils.HasField("path paths file files filename filenames filepath filepaths pathname dir directory folder attachment attachments", key[len(key)-1]):
		return true
	case hasAny(key, "file") && hasAny(key, "name"), hasAny(key, "path"):
		return true
	}
	// These are as often a language, a branch or an address.
	return hasAny(key, "source src from destination dest dst to target output input uri") &&
		!strings.Contains(text, " ") && strings.IndexByte("/~.", text[0]) >= 0 ||
		hasAny(key, "source destination")
}

// looksLikePath covers a path under a key of any name, unless that says it is text.
func looksLikePath(key []string, text string) bool {
	const textKeys = "text content contents body message title description comment query pattern regex prompt value string old new"
	return (strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~/")) && strings.Count(text, "/") > 1 && !hasAny(key, textKeys)
}

func mcpRole(verbs, key []string) program.Role {
	isDestination := hasAny(key, "destination dest dst to target new output out save")
	switch {
	case hasAny(verbs, "delete remove rm unlink trash"), hasAny(verbs, "move rename mv") && !isDestination:
		return program.Delete
	case hasAny(verbs, "move rename mv copy cp") && isDestination, hasAny(key, "output save"):
		return program.Write
	case hasAny(verbs, "list ls tree info stat exists glob metadata") && !hasAny(verbs, "read content contents"):
		return program.List
	case hasAny(verbs, "read get view cat open upload attach send"):
		return program.Read
	case hasAny(verbs, "mkdir"), hasAny(verbs, "create make") && hasAny(verbs, "directory folder dir"):
		return program.Create
	case hasAny(verbs, "append"):
		return program.Append
	case hasAny(verbs, "write create save put download export screenshot overwrite"):
		return program.Write
	case hasAny(verbs, "edit update patch replace insert modify apply set"):
		return program.Edit
	}
	return program.Read
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return utils.HasField(list, w) })
}
