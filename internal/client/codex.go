package client

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Codex is OpenAI's Codex CLI.
const Codex Name = "codex"

const codexTrust = "Codex skips new or changed hooks, without a word, until you trust them: start `codex` and accept them under \"Hooks need review\"."

var codex = Adapter{
	Name: Codex, Title: "Codex",
	Abilities: ReplacesOutput,
	Read:      readStandard,
	Events:    []EventSpelling{{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: UserPromptSubmit}, {Ours: SessionStart}, {Ours: Stop}},
	Tools: []ToolSpec{
		{Names: "Bash", Kind: ShellTool, Args: Args{Command: "command"}},
		{Names: "apply_patch", Kind: ChangeTool, Args: Args{Patch: "command"}},
		{Names: "view_image", Kind: ReadTool, Args: Args{Path: "path file_path"}},
		{Names: "web_search", Traits: Web},
		{Names: "update_plan"},
	},
	SplitMCP:  splitStandardMCP,
	Encode:    codexAnswer,
	Denial:    blockDenial,
	ShellCall: func(dir, command string) jsontext.JSON { return standardCall("PreToolUse", "Bash", dir, command) },

	Settings: Settings{
		Folder: ".codex", FolderVariable: "CODEX_HOME", User: "hooks.json", Project: ".codex/hooks.json",
		Layout: Layout{
			Key: "hooks", TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: 10 * time.Minute,
			FailClosed: Member{"onFailure", `"block"`}, ProjectWord: "$PWD",
		},
	},
	Protected: Protected{Config: "config.toml", Credentials: "auth.json"},
	Switches:  Switches{Programs: "codex", Flags: "--disable=hooks", Settings: "features.hooks=false"},
	Transcript: Transcript{
		Folder: "sessions", StartDir: codexStartDir, AddedDirs: codexAddedDirs,
		Calls: codexCalls, CallMarkers: `"function_call" "custom_tool_call" "local_shell_call" "session_meta" "turn_context"`,
	},
	Doctor: Doctor{
		Ignores: codexIgnores, Check: checkCodexConfig,
		AfterEdit: codexTrust, // it knows an entry by its position, so a removal also unsettles those after it
		Versions:  []Version{{Since: "0.177.4", Otherwise: olderThanTested}},
	},
}

func codexAnswer(e *Event, a Answer) jsontext.JSON {
	a = replacingByBlock(e, a)
	r := blockingReply(a)
	if a.UpdatedInput != "" {
		// Codex takes a new input only with this word, and still applies its own approval rules.
		r.specific.text("permissionDecision", "allow")
		r.specific.add("updatedInput", a.UpdatedInput)
	}
	return r.json(a.EventName)
}

// codexStartDir reads the session's folder from the transcript, since a call's cwd is the workdir that the model chose.
func codexStartDir(e *Event) (dir string) {
	// The folder stands early in the first line, before 20 KB of instructions. Members copes with the cut.
	const headSize = 4 << 10
	if head := headOf(e.TranscriptPath, headSize); strings.Contains(head, `"session_meta"`) {
		if _, payload, found := strings.Cut(head, `"payload":`); found {
			dir = jsontext.JSON(strings.TrimSpace(payload)).Field("cwd").Text()
		}
	}
	if utils.Within(e.Cwd, dir) {
		return dir
	}
	// The conversation may have been resumed in another folder, which each turn records.
	marker := `"turn_context"`
	if dir == "" {
		marker = `"cwd"`
	}
	eachEntry(e.TranscriptPath, marker, func(entry jsontext.JSON) {
		if cwd := entry.Field("payload").Field("cwd"); cwd.IsString() && utils.HasField("session_meta turn_context", entry.Field("type").Text()) {
			dir = cwd.Text()
		}
	})
	return dir
}

// codexAddedDirs reads the workspace roots, which the first line has, and each later change of the settings.
func codexAddedDirs(transcript string) (dirs []jsontext.JSON) {
	const key = "runtime_workspace_roots"
	eachEntry(transcript, `"`+key+`"`, func(entry jsontext.JSON) {
		switch payload := entry.Field("payload"); {
		case entry.Field("type").Text() == "session_meta":
			dirs = jsontext.Elements(payload.Field(key))
		case payload.Field("type").Text() == "thread_settings_applied":
			dirs = jsontext.Elements(payload.Field("thread_settings").Field(key))
		}
	})
	return dirs
}

func codexCalls(entry jsontext.JSON) []PastCall {
	payload := entry.Field("payload")
	switch entry.Field("type").Text() {
	case "session_meta":
		return []PastCall{{Cwd: payload.Field("cwd").Text(), Session: payload.Field("id").Text()}}
	case "turn_context":
		return []PastCall{{Cwd: payload.Field("cwd").Text()}}
	}
	call := PastCall{ID: payload.Field("call_id").Text(), Tool: payload.Field("name").Text(), Time: timeOf(entry)}
	switch payload.Field("type").Text() {
	case "function_call":
		call.Input = unwrapped(payload.Field("arguments"))
	case "custom_tool_call":
		call.Input = `{"command":` + jsontext.Quote(payload.Field("input").Text()) + `}`
		if call.Tool != "apply_patch" {
			call.Input = jsontext.Quote(payload.Field("input").Text())
		}
	case "local_shell_call":
		call.Tool, call.Input = "shell", payload.Field("action")
	default:
		return nil
	}
	return []PastCall{asCodexShowsHooks(call, payload.Field("namespace").Text())}
}

// asCodexShowsHooks turns the model's call into the one that a hook gets.
func asCodexShowsHooks(call PastCall, namespace string) PastCall {
	input := fieldsOf(call.Input)
	switch command := input.First("cmd command input"); {
	case strings.HasPrefix(namespace, "mcp__"):
		call.Tool = strings.TrimSuffix(namespace, "__") + "__" + call.Tool
	case command == "":
	case call.Tool == "apply_patch":
		call.Input = `{"command":` + command + `}`
	case utils.HasField("exec_command shell_command shell container.exec", call.Tool):
		call.Tool, call.Workdir = "Bash", input.First("workdir working_directory").Text()
		call.Input = `{"command":` + jsontext.Quote(commandLine(command)) + `}`
	}
	return call
}

func codexIgnores(text string, root jsontext.JSON) string {
	if strings.HasPrefix(text, "\ufeff") {
		return "Codex ignores a file that starts with a byte order mark; save it as plain UTF-8"
	}
	for key := range root.Members() {
		if key != "hooks" && key != "description" {
			return fmt.Sprintf("Codex ignores a file with the unknown key %q", key)
		}
	}
	return ""
}

// codexConfig is what config.toml says about hooks.
type codexConfig struct {
	Features struct{ Hooks *bool }
	Hooks    struct {
		State map[string]struct { // by "FILE:event:group:index"
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool
		}
	}
}

func checkCodexConfig(setup Setup) {
	var config codexConfig
	for _, file := range setup.Files {
		path := filepath.Join(filepath.Dir(file.Path), "config.toml")
		if !sys.Resolves(path) {
			continue
		}
		if err := setup.ReadTOML(path, &config); err != nil {
			setup.Fault(fmt.Sprintf("%s: %v", path, err), "mend the file")
		} else if on := config.Features.Hooks; on != nil && !*on {
			setup.Fault(path+" has hooks = false under [features]", "delete that setting")
			return
		}
	}
	untrusted := 0
	for _, h := range setup.Hooks {
		event := strings.Join(utils.NameWords(h.Event), "_")
		state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", h.Path, event, h.Group, h.Index)]
		if state.TrustedHash == "" || state.Enabled != nil && !*state.Enabled {
			untrusted++
		}
	}
	if untrusted > 0 {
		setup.Fault(fmt.Sprintf("%d entries are untrusted or disabled in config.toml", untrusted), codexTrust)
	}
}
