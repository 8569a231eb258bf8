package action

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// mcpCommand returns the command of an MCP tool that is a shell, or "".
func mcpCommand(tool *hook.Tool) string {
	if tool.Kind != hook.MCPTool || !hasAny(utils.NameWords(tool.Name), "exec execute run shell bash terminal command process") {
		return ""
	}
	return tool.Input.Field("command").Text()
}

// guessUses is for a tool whose input we do not know. It takes the strings under keys that name paths, in the role that the tool's verb suggests.
func guessUses(event *hook.Event) (uses []program.FileUse) {
	tool := &event.Tool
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
		use := program.FileUse{Role: mcpRole(verbs, keyWords), Path: word.Plain(utils.Abs(event.Cwd, utils.ExpandHome(path, event.Env.Home())))}
		if !isNamed && !utils.Exists(use.Path.Text) {
			continue // it may as well be the route of an API
		}
		use.Recursive = use.Role == program.Delete && isNamed || use.Role == program.Read && hasAny(verbs, "copy zip compress archive upload")
		uses = append(uses, use)
		if use.Role == program.Read && hasAny(verbs, "grep search") {
			use.Recursive, use.Means = true, program.Searching
			uses = append(uses, use)
		}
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
