package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/hooks/worksave"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
)

// nights is a user whose agent has run for some nights. In each it made 420 calls, which leave
// 3,360 records, and 100 of them were edits that work-save has seen.
func (w world) nights(count int) world {
	const calls, edits, files = 420, 100, 20
	return w.user(fmt.Sprint("nights-", count), func(w world) {
		install(w)
		for night := range count {
			session, start := fmt.Sprintf("5e5790ae-36ef-4629-ae84-%012d", night), time.Now().AddDate(0, 0, night-count)
			for n := range calls {
				w.logCall(session, night*calls+n, start.Add(time.Duration(n)*time.Minute))
			}
			for n := range edits {
				w.savedEdit(session, fmt.Sprintf("src/file%d.go", n%files), night*edits+n)
			}
		}
		// The latest conversation changes one line, which shows that lines are counted.
		w.savedEdit("last", "src/file0.go", -1)
	})
}

// logCall writes what the default hooks do about one call.
func (w world) logCall(session string, n int, at time.Time) {
	record := audit.Record{
		Time: at, Client: "claude", Session: session, Cwd: w.project, Tool: "Bash", Call: everydayCommand(n), CallID: fmt.Sprintf("toolu_%024d", n),
	}
	for event, hooks := range [...]string{"bash-block path-guard tool-guard secret-scan work-save", "secret-scan work-save", "secret-scan"} {
		record.Event = string([...]hook.EventName{hook.PreToolUse, hook.PostToolUse, hook.PostToolBatch}[event])
		for name := range strings.FieldsSeq(hooks) {
			if record.Hook, record.Verdict, record.Rule = name, "pass", ""; name == "bash-block" && n%100 == 0 {
				record.Verdict, record.Rule = "ask", "git.discard-edits"
			}
			check(audit.Append(must(audit.DefaultPath(w.env)), record))
		}
	}
}

// savedEdit rewrites one line of a file of 300, between work-save's two events.
func (w world) savedEdit(session, file string, n int) {
	send := func(event hook.EventName) {
		input := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%s,"tool_name":"Write","tool_use_id":"edit%d","tool_input":{"file_path":%q,"content":""}}`,
			event, session, hook.Quote(w.project), n, file)
		var output strings.Builder
		worksave.Hook().Main(hook.Process{Args: []string{"-log", "off"}, Env: w.env, Stdin: strings.NewReader(input), Stdout: &output, Stderr: &output})
	}
	send(hook.PreToolUse)
	w.write(file, fmt.Sprintf("// edit %d\n", n)+strings.Repeat("var _ = \"a line of an ordinary source file\"\n", 299))
	send(hook.PostToolUse)
}
