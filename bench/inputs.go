package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
)

const megabyte = 1 << 20

// These commands are only ever text in a hook's input. Nothing here runs them.
const (
	smallCall = "git status --short && go test ./..."
	longPipe  = `cat notes.txt | grep -v '^#' | tr -d '\r' | sed 's/a/b/g' | awk '{print $1}' | cut -d: -f1 | sort | uniq -c | sort -rn | head -20`

	callThatNeedsGit = "git reset --hard"
)

// event builds a hook's input, with every field that Claude Code sends.
type event func(world) string

const sessionID = "0b1c2d3e-0000-4000-8000-000000000001"

// newEvent takes the event's own members as JSON text, in which {PROJECT} is the project's folder.
func newEvent(name hook.EventName, members string) event {
	return func(w world) string {
		return fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":%q,"prompt_id":%[1]q,"permission_mode":"default",`+
			`"effort":{"level":"medium"},"model":"model","context_window":{"context_window_size":1000000},"hook_event_name":%[4]q,%s}`,
			sessionID, filepath.Join(w.home, ".claude", "projects", "p", sessionID+".jsonl"), w.project, name,
			strings.ReplaceAll(members, "{PROJECT}", w.project))
	}
}

// toolCall is a call of a tool, with its input and response as JSON text.
type toolCall struct{ tool, input, response string }

func (c toolCall) members() string {
	return fmt.Sprintf(`"tool_name":%q,"tool_input":%s,"tool_use_id":"toolu_0001"`, c.tool, c.input)
}

// at returns the call as one of the events that carry it.
func (c toolCall) at(name hook.EventName) event {
	finished := c.members() + `,"tool_response":` + c.response
	switch name {
	case hook.PreToolUse:
		return newEvent(name, c.members())
	case hook.PostToolBatch:
		return newEvent(name, `"tool_calls":[{`+finished+`}]`)
	default:
		return newEvent(name, finished)
	}
}

func bashCall(command, output string) toolCall {
	return toolCall{
		"Bash", fmt.Sprintf(`{"command":%s,"description":"Do the next step"}`, hook.Quote(command)),
		fmt.Sprintf(`{"stdout":%s,"stderr":"","interrupted":false,"isImage":false}`, hook.Quote(output)),
	}
}

func editCall() toolCall {
	return toolCall{
		"Edit", `{"file_path":"{PROJECT}/notes.txt","old_string":"alpha","new_string":"beta","replace_all":false}`,
		`{"filePath":"{PROJECT}/notes.txt","oldString":"alpha","newString":"beta","originalFile":"alpha\n","structuredPatch":[]}`,
	}
}

func bash(command string) event { return bashCall(command, "").at(hook.PreToolUse) }

// The large inputs are built only when their case runs.

func heredoc(size int) event {
	return func(w world) string { return bash("cat > report.txt <<'EOF'\n" + sourceText(size) + "EOF")(w) }
}

func write(size int) event {
	return func(w world) string {
		input := fmt.Sprintf(`{"file_path":"{PROJECT}/report.txt","content":%s}`, hook.Quote(sourceText(size)))
		return toolCall{tool: "Write", input: input}.at(hook.PreToolUse)(w)
	}
}

func bashOutput(size int) event {
	return func(w world) string { return bashCall("cat report.txt", sourceText(size)).at(hook.PostToolUse)(w) }
}

// sourceText returns about size bytes that look like code, the same on every run.
func sourceText(size int) string {
	words := strings.Fields("user request token value index buffer result config key client path error name count session item")
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return words[random.IntN(len(words))] }
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "\t%s := %s.Get(\"%s\", %d) // the %s of this %s\n", word(), word(), word(), random.IntN(1000), word(), word())
	}
	return text.String()
}

// everydayCommand returns the nth of an endless series of distinct, ordinary commands.
func everydayCommand(n int) string {
	forms := [...]string{
		"go test ./pkg/p%d/... 2>&1 | tail -20", "git log --oneline -%d", "grep -rn 'name%d' src | head",
		"sed -n '1,%dp' main.go", "git add -A && git commit -m 'Step %d'", "cd web && npm run build -- --id %d",
		"for f in *.go; do wc -l \"$f\"; done # %d", "python3 -c 'print(%d)'", "mkdir -p out/%d && ls -la out", "find . -name '*.%d' | xargs cat",
	}
	return fmt.Sprintf(forms[n%len(forms)], n)
}

// bigRepository has 50,000 committed files, and a clean tree.
func (w world) bigRepository() world {
	return w.user("big", func(w world) {
		for n := range 50_000 {
			// Few distinct contents, so that committing them is quick.
			w.write(fmt.Sprintf("src/%d/%d.txt", n/100, n), fmt.Sprintln(n%100))
		}
		// git reads every file that is as new as its index, which would slow both sides.
		time.Sleep(time.Second)
	})
}

// installed has the default hooks registered.
func (w world) installed() world { return w.user("installed", install) }

func (w world) merged() world {
	return w.user("merged", func(w world) { w.output(w.hookctl("install", "--merged")) })
}

func install(w world) { w.output(w.hookctl("install")) }

// veteran also has 100,000 calls in its transcripts and in its audit log.
func (w world) veteran() world {
	return w.user("veteran", func(w world) {
		install(w)
		log := must(audit.DefaultPath(w.env))
		for session := range 100 {
			var lines strings.Builder
			for n := session * 1000; n < (session+1)*1000; n++ {
				command, now := everydayCommand(n), time.Now()
				fmt.Fprintf(&lines, transcriptLines, w.project, now.UTC().Format(time.RFC3339), session, n, hook.Quote(command))
				record := audit.Record{Time: now, Hook: "bash-block", Event: "PreToolUse", Cwd: w.project, Tool: "Bash", Call: command, Verdict: "pass"}
				if n%100 == 0 {
					record.Verdict, record.Rule, record.Subject = "ask", fmt.Sprint("rule-", n%7), "git push"
				}
				check(audit.Append(log, record))
			}
			w.write(fmt.Sprintf("../.claude/projects/%s/s%d.jsonl", strings.ReplaceAll(w.project, "/", "-"), session), lines.String())
		}
	})
}

const transcriptLines = `{"type":"assistant","cwd":%[1]q,"timestamp":%[2]q,"sessionId":"s%[3]d","uuid":"a%[4]d","isSidechain":false,` +
	`"message":{"role":"assistant","content":[{"type":"tool_use","id":"toolu_%[4]d","name":"Bash","input":{"command":%[5]s}}]}}
{"type":"user","cwd":%[1]q,"timestamp":%[2]q,"sessionId":"s%[3]d","uuid":"u%[4]d",` +
	`"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_%[4]d","content":"ok"}]},"toolUseResult":{"stdout":"ok","stderr":""}}
`

// chain is all that Claude Code starts around one call: for each event, the installed hooks in parallel, each through sh.
func (w world) chain(call toolCall) job {
	instances := must(settings.PlaceAt(w.project, w.env).Installed(hook.Claude))
	var stages job
	for _, name := range [...]hook.EventName{hook.PreToolUse, hook.PostToolUse, hook.PostToolBatch} {
		var stage []process
		var started []string // the hooks of a chain share one entry
		for _, instance := range instances {
			for _, handler := range instance.Handlers {
				command := handler.JSON.Field("command").Text()
				if handler.Event == string(name) && instance.Handles(name, call.tool) && !slices.Contains(started, command) {
					stage, started = append(stage, w.process(call.at(name)(w), "/bin/sh", "-c", command)), append(started, command)
				}
			}
		}
		stages = append(stages, stage)
	}
	if len(stages[0]) == 0 {
		check(fmt.Errorf("no hook is registered for %s", call.tool))
	}
	return stages
}

// objectFiles returns a user whose project has a folder v of ignored build output.
func (w world) objectFiles(count int) world {
	return w.user(fmt.Sprint("objects", count), func(w world) {
		w.write(".gitignore", "*.o\n")
		for n := range count {
			w.write(fmt.Sprintf("v/%d.o", n), "")
		}
	})
}
