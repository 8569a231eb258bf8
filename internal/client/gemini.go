package client

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Gemini is Google's Gemini CLI.
const Gemini Name = "gemini"

var gemini = Adapter{
	Name: Gemini, Title: "Gemini CLI",
	Abilities: ReplacesOutput | BlocksOnCrash,
	Recognize: isGeminiCall,
	Read:      readGemini,
	Events: []EventSpelling{
		{PreToolUse, "BeforeTool"}, {PostToolUse, "AfterTool"}, {UserPromptSubmit, "BeforeAgent"}, {Stop, "AfterAgent"}, {Ours: SessionStart},
	},
	Tools: []ToolSpec{
		{Names: "run_shell_command", Kind: ShellTool, Args: Args{Command: "command", Background: "is_background", Dir: "dir_path"}, Refine: geminiShell},
		{Names: "read_file", Kind: ReadTool, Args: Args{Path: "file_path path"}, Resolve: geminiFile},
		{Names: "write_file", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "file_path path", New: "content"}, Resolve: geminiFile},
		{
			Names: "replace", Kind: ChangeTool, Op: EditFile, Resolve: geminiFile, Refine: geminiReplace,
			Args: Args{Path: "file_path path", Old: "old_string", New: "new_string", ReplaceAll: "allow_multiple"},
		},
		{
			Names: "grep_search search_file_content", Kind: SearchTool, Resolve: geminiFolder, Refine: geminiSearch,
			Args: Args{Path: "dir_path path", Pattern: "pattern", Glob: "include_pattern"},
		},
		{Names: "glob", Kind: ListTool, Args: Args{Path: "dir_path path", Pattern: "pattern"}, Resolve: geminiFolder},
		{Names: "list_directory", Kind: ListTool, Args: Args{Path: "dir_path path"}},
		{Names: "web_fetch", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web, Refine: geminiFetch},
		{Names: "google_web_search", Traits: Web},
		{Names: "read_many_files", Args: Args{Reads: "include paths"}},
		{Names: "write_todos"},
	},
	SplitMCP: splitGeminiMCP,
	Encode:   geminiAnswer,
	Denial:   blockDenial,
	ShellCall: func(dir, command string) jsontext.JSON {
		return standardCall("BeforeTool", "run_shell_command", dir, command)
	},
	AttachmentMarker: "--- Content from referenced files ---",

	ProjectVariable: "GEMINI_PROJECT_DIR",
	Settings: Settings{
		Folder: ".gemini", HomeVariable: "GEMINI_CLI_HOME", User: "settings.json", Project: ".gemini/settings.json",
		Managed:  Managed{Linux: "/etc/gemini-cli", MacOS: "/Library/Application Support/GeminiCli", File: "settings.json"},
		Comments: true,
		Layout: Layout{
			Key: "hooks", TimeoutKey: "timeout", TimeoutUnit: time.Millisecond, DefaultTimeout: time.Minute,
			RegexMatchers: true, ProjectWord: "${CLAUDE_PROJECT_DIR}", // it sets this one too
		},
		AddedDirs: func(root jsontext.JSON) jsontext.JSON { return root.Field("context").Field("includeDirectories") },
	},
	Protected:  Protected{State: "trustedFolders.json", Credentials: "oauth_creds.json mcp-oauth-tokens.json"},
	Switches:   Switches{Programs: "gemini gemini-cli"},
	Transcript: Transcript{Folder: "tmp/*/chats", Calls: geminiCalls, CallMarkers: `"toolCalls" "projectHash"`, ProjectOf: geminiProjectOf},
	Doctor: Doctor{
		SwitchedOff: geminiSwitchedOff, Check: checkGeminiDisabled,
		Versions: []Version{{Since: "0.72.0", Otherwise: olderThanTested}},
	},
}

// isGeminiCall goes by the names of the events. Gemini would ignore a denial in Claude Code's form.
func isGeminiCall(payload *Fields, _ utils.Env) bool {
	return utils.HasField("BeforeTool AfterTool BeforeAgent AfterAgent", payload.Value("hook_event_name").Text())
}

// readGemini also removes the SessionStart context that Gemini puts before what the user typed.
func readGemini(e *Event, payload *Fields) string {
	name := readStandard(e, payload)
	if strings.HasPrefix(e.Prompt, "<hook_context>") {
		if _, typed, ok := strings.Cut(e.Prompt, "</hook_context>\n\n"); ok {
			e.Prompt = typed
		}
	}
	return name
}

func splitGeminiMCP(name string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(name, "mcp_")
	if !ok || strings.HasPrefix(rest, "_") {
		return "", "", false
	}
	server, tool, _ = strings.Cut(rest, "_")
	return server, tool, true
}

func geminiAnswer(e *Event, a Answer) jsontext.JSON {
	a = replacingByBlock(e, a)
	if a.objects() { // it drops the context of a block
		a.Reason, a.Context = paragraphs(a.Reason, a.Context), ""
	}
	r := blockingReply(a)
	r.specific.add("tool_input", a.UpdatedInput)
	return r.json(a.EventName)
}

func geminiSearch(_ *Event, t *Tool, input *Fields) {
	t.SearchesIgnored = input.IsTrue("no_ignore")
	if input.First("context before after") == "" {
		const unasked = 50 // Gemini adds up to this much context when there are few matches
		t.Before, t.After = unasked, unasked
	}
	if !input.IsTrue("names_only") {
		t.OutputMode = "content"
	}
}

// geminiFetch finds the URLs that Gemini takes from the words of its prompt.
func geminiFetch(_ *Event, t *Tool, input *Fields) {
	for word := range strings.FieldsFuncSeq(input.Text("prompt"), isJavaScriptSpace) {
		if strings.Contains(word, "://") {
			t.addURL(word)
		}
	}
}

// isJavaScriptSpace is what \s matches in Gemini's regular expressions.
func isJavaScriptSpace(r rune) bool { return unicode.IsSpace(r) && r != '\u0085' || r == '\ufeff' }

// geminiShell strips the shell wrappers that Gemini strips after the hooks have answered.
// To bash, `bash -c git reset --hard` runs a bare git. Gemini runs all that follows -c.
// It keeps a wrapper whose quoting it doubts, so every stage counts.
func geminiShell(_ *Event, t *Tool, _ *Fields) {
	const maxWrappers = 5
	command := t.Command
	for range maxWrappers {
		inner, found := cutWrapper(command)
		if !found {
			break
		}
		command, t.rewritten = inner, append(t.rewritten, inner)
	}
}

// cutWrapper returns what follows sh -c, cmd /c or pwsh -Command, without the quotes around it.
func cutWrapper(command string) (inner string, found bool) {
	program, rest := cutToken(command)
	var harmless, run string
	var unquote func(string) (string, bool)
	switch program[strings.LastIndexAny(program, `/\`)+1:] {
	case "sh", "bash", "zsh":
		run, unquote = "-c", unquoteShell
	case "cmd", "cmd.exe":
		harmless, run, unquote = "/d /s", "/c", unquoteWindows
	case "powershell", "powershell.exe", "pwsh", "pwsh.exe":
		harmless, run, unquote = "-nologo -noprofile -noninteractive -nol -nop -noni", "-command -c", unquotePowerShell
	default:
		return "", false
	}
	flag, rest := cutToken(rest)
	for flag != "" && utils.HasField(harmless, flag) {
		flag, rest = cutToken(rest)
	}
	rest = strings.TrimFunc(rest, isJavaScriptSpace)
	if rest == "" || !utils.HasField(run, flag) {
		return "", false
	}
	return unquote(rest)
}

// cutToken returns the first word of text in lower case, without its quotes.
func cutToken(text string) (token, rest string) {
	text = strings.TrimLeftFunc(text, isJavaScriptSpace)
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		token, rest, _ = strings.Cut(text[1:], text[:1])
	} else if end := strings.IndexFunc(text, isJavaScriptSpace); end >= 0 {
		token, rest = text[:end], text[end:]
	} else {
		token = text
	}
	return strings.ToLower(token), rest
}

// unquoteShell refuses a quoted text that is followed by further words, for which Gemini keeps the wrapper.
func unquoteShell(text string) (string, bool) {
	if text[0] != '"' && text[0] != '\'' {
		return text, true
	}
	var word strings.Builder
	var quote byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		escapes := c == '\\' && i+1 < len(text) && quote != '\''
		switch {
		case escapes && (quote == 0 || strings.IndexByte(`"\$`, text[i+1]) >= 0):
			i++
			word.WriteByte(text[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(" \t\n;&|()<>", c) >= 0:
			return "", false
		default:
			word.WriteByte(c)
		}
	}
	return word.String(), true
}

// unquoteWindows takes the quotes from both ends of text. Between double ones, a quote is doubled
// or follows a backslash, and backslashes escape each other only before a quote.
func unquoteWindows(text string) (string, bool) {
	last := len(text) - 1
	switch {
	case last > 0 && text[0] == '\'' && text[last] == '\'':
		return strings.ReplaceAll(text[1:last], "''", "'"), true
	case last == 0 || text[0] != '"' || text[last] != '"':
		return text, true
	}
	var inner strings.Builder
	for rest := text[1:]; ; {
		before, after, _ := strings.Cut(rest, `"`)
		plain := strings.TrimRight(before, `\`)
		backslashes := len(before) - len(plain)
		inner.WriteString(before[:len(plain)+backslashes/2])
		if after == "" {
			return inner.String(), true
		}
		inner.WriteByte('"')
		if rest = after; backslashes%2 == 0 {
			rest = strings.TrimPrefix(after, `"`)
		}
	}
}

// unquotePowerShell also knows typographic quotes, and the backtick's escapes.
func unquotePowerShell(text string) (string, bool) {
	text = strings.NewReplacer("‘", "'", "’", "'", "‚", "'", "‛", "'", "“", `"`, "”", `"`, "„", `"`).Replace(text)
	inner, ok := unquoteWindows(text)
	if text[0] == '"' {
		inner = strings.NewReplacer("``", "`", "`n", "\n", "`t", "\t", "`r", "\r", "`", "").Replace(inner)
	}
	return inner, ok
}

// Gemini shows a hook the model's own spelling of a path, and repairs it afterwards.
// The functions below make the same repairs, so that a policy judges the file that is really touched.

func geminiFile(e *Event, path string) string { return geminiFolder(e, geminiSpelling(e.Cwd, path)) }

func geminiFolder(e *Event, path string) string { return unescapePath(utils.Abs(e.Cwd, path)) }

// unescapePath undoes URL escapes. Like JavaScript's decodeURIComponent, it decodes all of them or none.
func unescapePath(path string) string {
	if decoded, err := url.PathUnescape(path); err == nil && utf8.ValidString(decoded) {
		return filepath.Clean(decoded)
	}
	return path
}

func geminiReplace(e *Event, t *Tool, input *Fields) {
	t.Changes = geminiEdits(t.Changes[0], e.Cwd, input.Text("file_path path"))
}

// geminiSpelling drops NUL bytes, and the @ of a file mention unless a file is really named so.
func geminiSpelling(cwd, path string) string {
	path = strings.ReplaceAll(path, "\x00", "")
	rest, mention := strings.CutPrefix(path, "@")
	bare := strings.TrimLeft(rest, `/\`)
	if !mention || bare == "" || sys.Resolves(utils.Abs(cwd, path)) {
		return path
	}
	if end := strings.IndexAny(rest, `/\`); end > 0 && sys.Resolves(filepath.Join(cwd, "@"+rest[:end])) {
		return path
	}
	return bare
}

// maxSearchedDirs is well above the 50 folders that Gemini searches, since it skips ignored ones.
const maxSearchedDirs = 2000

// geminiEdits returns the edits that a call of replace may make. When a relative path
// names no file, Gemini edits one deeper in the project whose path ends the same way.
func geminiEdits(edit Change, cwd, spelled string) []Change {
	if filepath.IsAbs(spelled) || edit.Old == "" {
		return []Change{edit}
	}
	if sys.Resolves(edit.Path) {
		edit.Path = unescapePath(edit.Path) // this route decodes twice
		return []Change{edit}
	}
	edits := []Change{edit}
	spelled = geminiSpelling(cwd, spelled)
	name, suffix := filepath.Base(spelled), strings.ReplaceAll(spelled, `\`, "/")
	dirs := []string{cwd}
	for i := 0; i < min(len(dirs), maxSearchedDirs); i++ {
		entries, _ := os.ReadDir(dirs[i]) // what we cannot list, Gemini cannot either
		for _, entry := range entries {
			path := filepath.Join(dirs[i], entry.Name())
			switch {
			case entry.IsDir() && entry.Name() != ".git":
				dirs = append(dirs, path)
			case entry.Name() == name && strings.HasSuffix(path, suffix):
				edit.Path = unescapePath(path)
				edits = append(edits, edit)
			}
		}
	}
	if len(edits) > 1 {
		return edits[1:]
	}
	return edits
}

// geminiCalls returns a call again for each change of its status, under the same id.
func geminiCalls(entry jsontext.JSON) (calls []PastCall) {
	if entry.Field("projectHash") != "" {
		calls = append(calls, PastCall{Session: entry.Field("sessionId").Text()})
	}
	for _, call := range entry.Field("toolCalls").Members() {
		calls = append(calls, PastCall{ID: call.Field("id").Text(), Tool: call.Field("name").Text(), Input: call.Field("args"), Time: timeOf(entry)})
	}
	return calls
}

// geminiProjectOf reads the note that Gemini keeps beside a project's folder of chats.
func geminiProjectOf(transcript string) string {
	const maxPath = 4096
	at := strings.LastIndex(transcript, "/chats/")
	if at < 0 {
		return ""
	}
	dir, _ := utils.ReadText(transcript[:at]+"/.project_root", maxPath) // without it the folder is unknown
	return strings.TrimSpace(dir)
}

func geminiSwitchedOff(root jsontext.JSON, _ bool) string {
	if root.Field("hooksConfig").Field("enabled") == "false" {
		return `"hooksConfig": {"enabled": false}`
	}
	return ""
}

func checkGeminiDisabled(setup Setup) {
	for _, file := range setup.Files {
		for _, disabled := range jsontext.Elements(file.Root.Field("hooksConfig").Field("disabled")) {
			for _, h := range setup.Hooks {
				if h.Entry.Field("command").Text() == disabled.Text() {
					setup.Fault(file.Path+" has "+h.Name+" in hooksConfig.disabled", "take it off that list")
				}
			}
		}
	}
}
