package action

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxPath is the longest path that a system accepts.
const maxPath = 4096

// guessUses is for a tool whose input no client declares, such as an MCP tool. It takes the strings
// that stand for paths, in the role that the verb in the tool's name suggests.
func guessUses(event *client.Event) (uses []program.FileUse) {
	tool := &event.Tool
	if tool.Input.Field("owner") != "" && tool.Input.Field("repo") != "" {
		return nil // the paths are in a repository elsewhere
	}
	name := tool.Name
	if _, withoutServer, ok := client.MCPName(event.Client, name); ok {
		name = withoutServer
	}
	verbs := utils.NameWords(name)
	for key, text := range tool.Input.Strings() {
		keyWords := utils.NameWords(key)
		path, isNamed := pathIn(event, keyWords, text)
		if path == "" {
			continue
		}
		use := program.FileUse{Role: guessRole(verbs, keyWords), Path: word.Plain(path)}
		switch use.Role {
		case program.Delete:
			use.Recursive = isNamed
		case program.Read:
			use.Recursive = hasAny(verbs, "copy zip compress archive upload")
		default:
		}
		uses = append(uses, use)
		if use.Role == program.Read && hasAny(verbs, "grep search") {
			use.Recursive, use.Means = true, program.Searching
			uses = append(uses, use)
		}
	}
	linkMove(uses)
	return uses
}

// pathIn returns the absolute path that a string of the input stands for, or "". isNamed says that its key or its form leaves no doubt.
func pathIn(event *client.Event, key []string, text string) (path string, isNamed bool) {
	if text == "" || len(text) > maxPath {
		return "", false
	}
	if path, isURL := filePath(text); isURL {
		return absolute(event, path), true
	}
	if namesPath(key, text) {
		return absolute(event, text), true
	}
	// The other strings of a client's own tools are for people and models. One that names no file may be the route of an API.
	if event.Tool.Kind == client.MCPTool && looksLikePath(key, text) && utils.Exists(absolute(event, text)) {
		return absolute(event, text), false
	}
	return "", false
}

func absolute(event *client.Event, path string) string {
	return utils.Abs(event.Cwd, utils.ExpandHome(path, event.Env.Home()))
}

// linkMove notes that of one deleted and one written path, the first lives on as the second.
func linkMove(uses []program.FileUse) {
	from := slices.IndexFunc(uses, func(use program.FileUse) bool { return use.Role == program.Delete })
	if from >= 0 && len(uses) == 2 && uses[1-from].Role == program.Write {
		uses[from].MovedTo = uses[1-from].Path
	}
}

func namesPath(key []string, text string) bool {
	const pathNouns = "paths file files filename filenames filepath filepaths pathname dir directory folder attachment attachments"
	switch {
	case len(key) == 0 || strings.Contains(text, "://") || strings.Contains(text, "\n"):
		return false
	case utils.HasField(pathNouns, key[len(key)-1]), hasAny(key, "path source destination"), hasAny(key, "file") && hasAny(key, "name"):
		return true
	}
	// These are as often a language, a branch or an address.
	startsLikePath := strings.IndexByte("/~.", text[0]) >= 0 && !strings.Contains(text, " ")
	return startsLikePath && hasAny(key, "src from dest dst to target output input uri")
}

// looksLikePath covers a path under a key of any name, unless that says it is text.
func looksLikePath(key []string, text string) bool {
	const textKeys = "text content contents body message title description comment query pattern regex prompt value string old new"
	isAbsolute := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~/")
	return isAbsolute && strings.Count(text, "/") > 1 && !hasAny(key, textKeys)
}

func guessRole(verbs, key []string) program.Role {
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
