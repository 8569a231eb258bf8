package main

import (
	"fmt"
	"time"

	"github.com/hookrail/hookrail/pkg/hook"
)

type table struct {
	title string
	cases []benchCase
}

type benchCase struct {
	name string
	job  func(world) job
	want string // text in the job's output; "" means that it prints nothing
	goal goal

	// beside is a job to compare with, timed in the same rounds.
	beside     func(world) job
	besideName string
}

func tables() []table {
	return []table{
		{"Default guards", guardCases()},
		{"Other hooks", otherHookCases()},
		{"A project's policy file", policyCases()},
		{"A call that needs git", gitCases()},
		{"A recursive search", searchCases()},
		{"Large inputs", largeCases()},
		{"secret-scan and other scanners", scannerCases()},
		{"The installed chain", chainCases()},
		{"hookctl", hookctlCases()},
	}
}

func defaultGuards() []string {
	return []string{"bash-block", "path-guard", "tool-guard", "secret-scan"}
}

func smallGoal() goal { return goal{empty: 1.8, memory: 15 * megabyte} }

func hookJob(name string, e event) func(world) job {
	return func(w world) job { return w.hook(name, e) }
}

func guardCases() (cases []benchCase) {
	for _, input := range []struct {
		name  string
		event event
		goal  goal
	}{
		{"`cat README.md`", bash("cat README.md"), smallGoal()},
		{"small call", bash(smallCall), smallGoal()},
		{"10-stage pipe", bash(longPipe), goal{empty: 2}},
		{"100 KB heredoc", heredoc(100 << 10), goal{empty: 4.4}},
	} {
		for _, name := range defaultGuards() {
			cases = append(cases, benchCase{name: name + ", " + input.name, job: hookJob(name, input.event), goal: input.goal})
		}
		cases = append(cases, benchCase{name: "cc-safety-net, " + input.name, job: func(w world) job {
			return job{{w.process(input.event(w), tool("cc-safety-net"), "hook", "--coding-cli")}}
		}})
	}
	return cases
}

func otherHookCases() []benchCase {
	prompt := newEvent(hook.UserPromptSubmit, `"prompt":"Please fix the failing test in main.go"`)
	return []benchCase{
		{name: "bash-allow, approves", job: hookJob("bash-allow", bash("git status --short && ls -la")), want: "allow", goal: smallGoal()},
		{name: "bash-allow, stays silent", job: hookJob("bash-allow", bash(smallCall)), goal: smallGoal()},
		{name: "path-guard, Edit", job: hookJob("path-guard", editCall().at(hook.PreToolUse)), goal: smallGoal()},
		{name: "secret-scan, 1 KB of output", job: hookJob("secret-scan", bashOutput(1<<10)), goal: smallGoal()},
		{name: "secret-scan, prompt", job: hookJob("secret-scan", prompt), goal: smallGoal()},
		{name: "work-save, before a read", job: hookJob("work-save", bash("cat README.md")), goal: smallGoal()},
		{name: "work-save, after a read", job: hookJob("work-save", bashCall("cat README.md", "ok").at(hook.PostToolUse)), goal: smallGoal()},
		{name: "approve-once, ordinary prompt", job: hookJob("approve-once", prompt), goal: smallGoal()},
		{name: "file-format, no formatter", job: hookJob("file-format", editCall().at(hook.PostToolUse)), goal: smallGoal()},
		{name: "stop-gate, no gate", job: hookJob("stop-gate", newEvent(hook.Stop, `"stop_hook_active":false`)), goal: smallGoal()},
		{name: "session-guide", want: "additionalContext", goal: smallGoal(), job: func(w world) job {
			return w.installed().hook("session-guide", newEvent(hook.SessionStart, `"source":"startup"`))
		}},
		{name: "llm-judge, no rule matches", job: hookJob("llm-judge", bash("go test ./..."))},
	}
}

func gitCases() (cases []benchCase) {
	for _, call := range [][2]string{
		{"bash-block", callThatNeedsGit}, {"bash-block", "rm -rf src"},
		{"secret-scan", "git add -A && git commit -m Step"}, {"secret-scan", "git add main.go && git commit -m Step"},
	} {
		name, command := call[0], call[1]
		cases = append(cases, benchCase{
			name:       name + ", `" + command + "`, 50,000 files",
			job:        func(w world) job { return w.bigRepository().hook(name, bash(command)) },
			beside:     func(w world) job { return w.bigRepository().single("git", "status", "--porcelain") },
			besideName: "`git status`",
			goal:       goal{beside: 1, empty: 3},
		})
	}
	return cases
}

// searchCases walk the tree, to see whether the search would print a protected file.
func searchCases() (cases []benchCase) {
	for _, hookAndAnswer := range [][2]string{{"path-guard", ""}, {"bash-allow", "allow"}} {
		name := hookAndAnswer[0]
		cases = append(cases, benchCase{
			name: name + ", `grep -rn 42 .`, 50,000 files", want: hookAndAnswer[1],
			job:        func(w world) job { return w.bigRepository().hook(name, bash("grep -rn 42 .")) },
			beside:     func(w world) job { return w.bigRepository().single("grep", "-rn", "42", ".") },
			besideName: "the search",
		})
	}
	return cases
}

// largeCases show linear growth: ten times the input should cost about ten times as much.
func largeCases() (cases []benchCase) {
	add := func(name, label string, input func(size int) event) {
		small := hookJob(name, input(megabyte))
		cases = append(cases,
			benchCase{name: fmt.Sprintf("%s, 1 MB %s", name, label), job: small},
			benchCase{
				name: fmt.Sprintf("%s, 10 MB %s", name, label), job: hookJob(name, input(10*megabyte)),
				beside: small, besideName: "1 MB", goal: goal{beside: 12},
			})
	}
	for _, name := range defaultGuards() {
		add(name, "heredoc", heredoc)
	}
	for _, name := range []string{"bash-block", "path-guard"} {
		removal := func(files int) func(world) job {
			return func(w world) job { return w.objectFiles(files).hook(name, bash("rm -f v/*.o")) }
		}
		cases = append(cases, benchCase{
			name: name + ", `rm -f v/*.o`, 199,000 files", job: removal(199_000), beside: removal(19_900), besideName: "19,900 files", goal: goal{beside: 12},
		})
	}
	add("path-guard", "Write", write)
	add("secret-scan", "Write", write)
	add("secret-scan", "output", bashOutput)
	return cases
}

func chainCases() []benchCase {
	return []benchCase{
		{name: "one Bash call", job: func(w world) job { return w.installed().chain(bashCall(smallCall, "ok\n")) }},
		{name: "one Edit", job: func(w world) job { return w.installed().chain(editCall()) }},
		{name: "one Bash call, merged", job: func(w world) job { return w.merged().chain(bashCall(smallCall, "ok\n")) }},
		{name: "one Edit, merged", job: func(w world) job { return w.merged().chain(editCall()) }},
	}
}

func hookctlCases() []benchCase {
	small := func(args ...string) func(world) job {
		return func(w world) job { return w.installed().hookctl(args...) }
	}
	large := func(args ...string) func(world) job {
		return func(w world) job { return w.veteran().hookctl(args...) }
	}
	workspace := func(command string) func(world) job {
		return func(w world) job {
			return w.user("permit", func(w world) { w.output(w.hookctl("init")) }).hookctl(command)
		}
	}
	return []benchCase{
		{name: "version", job: small("version"), want: "hookctl"},
		{name: "list", job: small("list"), want: "bash-block"},
		{name: "why", job: small("why", longPipe), want: "bash-block"},
		{name: "diff", job: small("diff"), want: "\n"},
		{name: "install, nothing to change", job: small("install"), want: "\n"},
		{name: "trust", job: small("trust"), want: "\n"},
		{name: "doctor", job: small("doctor"), want: "\n"},
		{name: "check", job: workspace("check"), want: "\n"},
		{name: "explain", job: workspace("explain"), want: "|"},
		{name: "report", job: workspace("report"), want: "findings"},
		{name: "log, 100,000 records", job: large("log"), want: "bash-block"},
		{name: "audit, 100,000 records", job: large("audit"), want: "rule-0"},
		{name: "recap, one night", job: func(w world) job { return w.nights(1).hookctl("recap") }, want: "+1 -1"},
		{
			name: "recap, a month of 100,000 records", want: "+1 -1", goal: goal{time: time.Second},
			job: func(w world) job { return w.nights(30).hookctl("recap", "--since", "31d") },
		},
		{name: "replay, 100,000 calls", job: large("replay"), want: "100", goal: goal{time: 10 * time.Second, memory: 200 * megabyte}},
	}
}
