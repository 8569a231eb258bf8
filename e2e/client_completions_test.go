//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/hookrail/hookrail/pkg/hook"
)

// completions is the dialect of the clients that speak OpenAI's chat completions. None is given a second prompt.
type completions struct {
	tool  string   // its name in scripts/tool
	flags []string // before the prompt
	shell call     // its shell tool, with the arguments that it demands beside "command"
}

func (d completions) command(c *chat, prompt string) []string {
	return slices.Concat([]string{must(toolPath(d.tool))}, d.flags, []string{prompt}, c.args)
}

// lastResult includes the messages after the result, in which some clients put a hook's text.
func (completions) lastResult(request hook.JSON) (text string) {
	for _, message := range request.Field("messages").Members() {
		if role := message.Field("role").Text(); role == "assistant" {
			text = ""
		} else if role == "tool" || text != "" {
			text += allText(message.Field("content")) + "\n"
		}
	}
	return text
}

func (d completions) reply(w http.ResponseWriter, _ *http.Request, id string, next *call) {
	delta, finish := object{"role": "assistant", "content": "done"}, "stop"
	if next != nil {
		name, input := next.name, next.input
		if name == "Bash" {
			name, input = d.shell.name, object{"command": input["command"]}
			for key, value := range d.shell.input {
				input[key] = value
			}
		}
		function := object{"name": name, "arguments": marshal(input)}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": "call_" + id, "type": "function", "function": function}}}
		finish = "tool_calls"
	}
	chunk := func(choice object) object {
		choice["index"] = 0
		return object{"id": "chat_" + id, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": []object{choice}}
	}
	last := chunk(object{"delta": object{}, "finish_reason": finish})
	last["usage"] = object{"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
	stream(w, chunk(object{"delta": delta}), last)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// Each of these starts a conversation with a client that asks for no approval, so whatever stops a call is a hook.

func (s *sandbox) copilot() *chat {
	c := s.newChat(completions{"copilot", []string{"--allow-all-tools", "-p"}, call{"bash", object{"description": "run"}}})
	s.write("~/.copilot/config.json", marshal(object{"trustedFolders": []string{s.project}}))
	s.env = append(s.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+c.url+"/v1", "COPILOT_MODEL=mock", "COPILOT_AUTO_UPDATE=false")
	return c
}

func (s *sandbox) qwen() *chat {
	c := s.newChat(completions{"qwen", []string{"--yolo", "-p"}, call{name: "run_shell_command"}})
	s.merge("~/.qwen/settings.json", `{
		"security": {"auth": {"selectedType": "openai"}},
		"privacy": {"usageStatisticsEnabled": false},
		"general": {"enableAutoUpdate": false},
		"$version": 4
	}`)
	s.env = append(s.env, "OPENAI_BASE_URL="+c.url+"/v1", "OPENAI_API_KEY=mock", "OPENAI_MODEL=mock")
	return c
}

const grokConfig = `[model.mock]
model = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
context_window = 200000

[models]
default = "mock"

[cli]
auto_update = false
`

func (s *sandbox) grok() *chat {
	c := s.newChat(completions{"grok", []string{"-m", "mock", "--always-approve", "--trust", "-p"}, call{"run_terminal_command", object{"description": "run"}}})
	s.write("~/.grok/config.toml", fmt.Sprintf(grokConfig, c.url))
	s.env = append(s.env, "MOCK_KEY=mock")
	c.skipped = `"session_title"`
	return c
}

func (s *sandbox) droid() *chat {
	shell := call{"Execute", object{"summary": "run", "riskLevel": "low", "riskLevelReason": "a test"}}
	c := s.newChat(completions{"droid", []string{"exec", "-m", "custom:mock", "--auto", "high"}, shell})
	model := object{"model": "mock", "id": "custom:mock", "displayName": "mock", "baseUrl": c.url + "/v1", "apiKey": "mock", "provider": "generic-chat-completion-api"}
	s.write("~/.factory/settings.json", marshal(object{"cloudSessionSync": false, "customModels": []object{model}}))
	s.env = append(s.env, "FACTORY_DROID_AUTO_UPDATE_ENABLED=false")
	return c
}
