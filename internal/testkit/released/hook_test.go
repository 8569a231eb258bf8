package released_test

import (
	"context"
	"flag"
	"os"
	"strings"

	"github.com/hookrail/hookrail/pkg/hook"
)

// A complete third-party hook, which stops the agent from writing a word into any file.
// Its main function is hook.Run(noWord).
func Example_hook() {
	noWord := hook.Hook{Name: "no-word", Help: "no-word keeps a word out of files.", Flags: func(flags *flag.FlagSet) hook.Build {
		word := flags.String("word", "FIXME", "refuse to write `WORD`")
		judge := func(_ context.Context, event *hook.Event) (hook.Decision, error) {
			for _, change := range event.Tool.Changes {
				if event.Name == hook.PreToolUse && strings.Contains(change.New, *word) {
					return hook.Decision{Verdict: hook.Deny, Rule: "word", Reason: "finish the work instead of writing " + *word}, nil
				}
			}
			return hook.Decision{}, nil
		}
		return func() (hook.Policy, error) { return hook.Policy{Judge: judge}, nil }
	}}

	event := `{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":"/p/a.go","content":"// FIXME"}}`
	noWord.Main(hook.Process{Args: []string{"-log", "off"}, Stdin: strings.NewReader(event), Stdout: os.Stdout, Stderr: os.Stderr})
	// Output:
	// {"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"finish the work instead of writing FIXME","hookEventName":"PreToolUse"}}
}
