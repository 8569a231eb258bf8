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
	namesRepository := tool.Input.Field("owner") != "" && tool.Input.Field("repo") != ""
	name := tool.Name
	if _, withoutServer, ok := client.MCPName(event.Client, name); ok {
		name = withoutServer
	}
	verbs := utils.NameWords(name)
	for key, text := range tool.Input.Strings() {
		keyWords := utils.NameWords(key)
		isElsewhere := namesRepository || utils.AnyInFields(keyWords, "remote")
		if isElsewhere && !utils.AnyInFields(keyWords, "local") {
			continue
		}
		path, isNamed := pathIn(event, keyWords, text)
		if path == "" {
			continue
		}
		use := program.FileUse{Role: guessRole(verbs, keyWords), Path: word.Plain(path)}
		switch use.Role {
		case program.Write:
			if isFolder(path) && utils.AnyInFields(verbs, "download save export get") {
				uses = append(uses, downloadUses(path)...)
				continue
			}
		case program.Delete:
			use.Recursive = isNamed
		case program.Read:
			use.Recursive = utils.AnyInFields(verbs, "copy zip compress archive upload")
		default:
		}
		uses = append(uses, use)
		if use.Role == program.Read && utils.AnyInFields(verbs, "grep search") {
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
		return client.PathWithTilde(event, path), true
	}
	if namesPath(key, text) {
		return client.PathWithTilde(event, text), true
	}
	// The other strings of a client's own tools are for people and models. One that names no file may be the route of an API.
	if event.Tool.Kind == client.MCPTool && looksLikePath(key, text) && utils.Exists(client.PathWithTilde(event, text)) {
		return client.PathWithTilde(event, text), false
	}
	return "", false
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
	case utils.HasField(pathNouns, key[len(key)-1]), utils.AnyInFields(key, "path source destination"), utils.AnyInFields(key, "file") && utils.AnyInFields(key, "name"):
		return true
	}
	// These are as often a language, a branch or an address.
	startsLikePath := strings.IndexByte("/~.", text[0]) >= 0 && !strings.Contains(text, " ")
	return startsLikePath && utils.AnyInFields(key, "src from dest dst to target output input uri")
}

// looksLikePath covers an absolute path under any key, and a relative one under a key for something to send, unless the key says it is text.
func looksLikePath(key []string, text string) bool {
	const fileKeys = "document photo image video audio media asset artifact upload"
	const textKeys = "text content contents body message title description comment query pattern regex prompt value string old new"
	isAbsolute := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~/")
	isPath := isAbsolute && strings.Count(text, "/") > 1 || utils.AnyInFields(key, fileKeys)
	return isPath && !utils.AnyInFields(key, textKeys)
}

func guessRole(verbs, key []string) program.Role {
	isDestination := utils.AnyInFields(key, "destination dest dst to target new output out save")
	switch {
	case utils.AnyInFields(verbs, "delete remove rm unlink trash"), utils.AnyInFields(verbs, "move rename mv") && !isDestination:
		return program.Delete
	case utils.AnyInFields(verbs, "move rename mv copy cp") && isDestination, utils.AnyInFields(key, "output save"):
		return program.Write
	case utils.AnyInFields(verbs, "get fetch pull") && utils.AnyInFields(key, "local"):
		return program.Write
	case utils.AnyInFields(verbs, "list ls tree info stat exists glob metadata") && !utils.AnyInFields(verbs, "read content contents"):
		return program.List
	case utils.AnyInFields(verbs, "read get view cat open upload attach send"), slices.Contains(verbs, "put") && slices.Contains(key, "local"):
		return program.Read
	case utils.AnyInFields(verbs, "mkdir"), utils.AnyInFields(verbs, "create make") && utils.AnyInFields(verbs, "directory folder dir"):
		return program.Create
	case utils.AnyInFields(verbs, "append"):
		return program.Append
	case utils.AnyInFields(verbs, "write create save put download export screenshot overwrite"):
		return program.Write
	case utils.AnyInFields(verbs, "edit update patch replace insert modify apply set"):
		return program.Edit
	}
	return program.Read
}
