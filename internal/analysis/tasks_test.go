package analysis_test

import (
	"strings"
	"testing"
)

func checkCommands(t *testing.T, files []string, tests map[string]string) {
	t.Helper()
	for command, want := range tests {
		if got := inside(t, command, files...); got != want {
			t.Errorf("%s\n got %q\nwant %q", command, got, want)
		}
	}
}

func TestTaskfileForms(t *testing.T) {
	const main = `version: 3
x-base: &base {cmds: [mark base]}
includes:
  lib: ./lib
  ops: {taskfile: ops.yml, dir: sub, aliases: [o], vars: {WHO: me}}
  flat: {taskfile: ops.yml, flatten: true}
  gone: {taskfile: missing.yml, optional: true}
  far: https://example.com/Taskfile.yml
vars: {OUT: out, DEEP: "{{.OUT}}/deep"}
tasks:
  flow: {cmds: [{cmd: mark flow, silent: true}, "mark a, b"]}
  alias: *base
  merged: {<<: *base, aliases: [m]}
  deep: rm {{.DEEP}} {{.NONE | default "other"}}
  twice: {cmds: [{task: drop, vars: {F: a}}, {task: drop, vars: {F: b}}]}
  drop: rm {{.F}}
  checked: {preconditions: [mark pre, {sh: mark sh}], status: [mark status], vars: {V: {sh: mark var}}, cmds: [{defer: {task: alias}}]}
  loop: {cmds: [{for: [a, b], cmd: "rm {{.ITEM}}"}, {for: {var: OUT, as: F}, cmd: "rm {{.F}}"}]}
  again: {cmds: [mark again, {task: again, vars: {N: "{{.N}}x"}}]}
  any:*: mark any
`
	files := []string{"Taskfile.yml", main, "lib/Taskfile.yaml", "tasks: {default: mark lib, up: [{task: ':alias'}]}", "ops.yml", "tasks:\n  wipe: rm {{.WHO}}x"}
	checkCommands(t, files, map[string]string{
		"task flow": "mark flow; mark a, b", "task alias": "mark base", "task merged": "mark base", "task m": "mark base",
		"task deep": "delete out/deep; delete other", "task twice": "delete a; delete b", "task again": "mark again", "task any:thing": "mark any",
		"task checked": "mark var; mark pre; mark sh; mark status; mark base", "task loop": "delete a; delete b; delete out",
		"task lib": "mark lib", "task lib:up": "mark base", "task o:wipe": "delete sub/mex", "task wipe WHO=a": "delete ax",
		"task gone:a": "", "task far:a": "gap unreadable", "task -t lib": "mark lib", "task -d lib": "mark lib",
	})
}

func TestJustfileForms(t *testing.T) {
	const main = `import 'more.just'
mod db
out := "o" / 'p' + "q" # a comment
alias d := drop
both: (drop "a") (drop out)
drop file url="http://x y":
  rm {{file}}
# a comment ends no recipe
  mark {{url}}
[working-directory: 'sub']
moved:
  rm a
script:
  #!/usr/bin/env python3
  import os
  if True:
    os.remove('{{out}}')
loop: loop
`
	files := []string{"justfile", main, "more.just", "extra:\n\tmark extra\n", "db/mod.just", "v := `mark v`\nreset:\n  rm data\n"}
	checkCommands(t, files, map[string]string{
		"just": "delete a; delete o/pq; mark http://x y", "just d b c": "delete b; mark c", "just moved": "delete sub/a", "just extra": "mark extra",
		"just --set out x script": "delete x", "just db reset": "delete db/data; mark v", "just db::reset": "delete db/data; mark v", "just loop": "",
	})
}

func TestMiseForms(t *testing.T) {
	const main = `[vars]
out = "o"
[tasks.a]
alias = "x"
run = "rm {{vars.out}}"
dir = "{{config_root}}/sub"
depends_post = ["lint:* --fix"]
[tasks."lint:one"]
run = [{task = "py"}, "mark one"]
[tasks.py]
run = """#!/usr/bin/env python
os.system('mark py')"""
`
	files := []string{".config/mise.toml", main, "sub/mise.toml", "tasks.py = 'mark near'", ".mise/tasks/db/reset", "#!/bin/sh\nmark file"}
	checkCommands(t, files, map[string]string{
		"mise x1": "", "mise run x": "delete sub/o; mark py; mark one", "mise run py ::: db:reset": "mark py; mark file",
		"cd sub && mise lint:one": "mark near; mark one", "mise db:reset": "mark file",
	})
}

func TestManifestForms(t *testing.T) {
	checkCommands(t, []string{
		"deno.jsonc", "{ // tasks\r\"tasks\": {\"a\": {\"command\": \"mark a\", \"description\": \"mark no\", \"dependencies\": [\"b\"]}, \"b\": \"mark b\",},}",
		"package.json", `/* bun allows this */ {"scripts": {"c": "mark c",}}`,
		"composer.json", `{"scripts": {"a": ["@b", "@php -r 'system(\"mark php\");'"], "b": ["mark b", "@a"]}}`,
		"Makefile", "a:\r\tmark make\r", "cr.py", "# a comment\rimport os\ros.system('mark cr')\r", "cr.js", "// a comment\rfs.rmSync('a')",
	}, map[string]string{
		"deno task a": "mark b; mark a", "deno task c": "mark c", "bun run c": "mark c", "composer a": "mark b; mark php",
		"make": "mark make", "python cr.py": "mark cr", "python -c 'import cr'": "mark cr", "node cr.js": "delete a",
		"jq . package.json > t && mv t package.json && bun run c": "read package.json; write t; delete-r t; write package.json; mark c",
		"curl -s https://example.com > Makefile; make":            "write Makefile; gap network-code",
	})
}

func TestWorkspaces(t *testing.T) {
	var members []string
	for _, dir := range []string{"apps/web", "packages/g/a", "packages/g/old", "packages/g/a/node_modules/dep"} {
		members = append(members, dir+"/package.json", `{"name": "@s/`+dir[strings.LastIndexByte(dir, '/')+1:]+`", "scripts": {"x": "mark `+dir+`"}}`)
	}
	const web, a, old = "mark apps/web", "mark packages/g/a", "mark packages/g/old"
	for _, test := range []struct{ file, text, command, want string }{
		{"package.json", `{"workspaces": ["packages/**"]}`, "npm run x -ws", a + "; " + old},
		{"package.json", `{"workspaces": ["packages/**", "!**/old"]}`, "yarn workspaces foreach run x", a},
		{"package.json", `{"workspaces": {"packages": ["{apps,none}/*"], "nohoist": ["**/a"]}}`, "yarn workspaces run x", web},
		{"package.json", `{"workspaces": ["./apps/*/", "packages/g/*"]}`, "npm run x -w packages", a + "; " + old},
		{"package.json", `{"workspaces": ["apps/*"], "scripts": {"x": "mark"}}`, "npm run x -ws --include-workspace-root", "mark; " + web},
		{"pnpm-workspace.yaml", "packages:\n  - 'packages/g/*' # libs\nother:\n  - apps/*", "pnpm -r x", a + "; " + old},
		{"pnpm-workspace.yaml", "packages: ['apps/*', packages/g/a]", "cd apps/web && pnpm -F a x", a},
		{"pnpm-workspace.yaml", "packages: ['apps/*', packages/g/a]", "pnpm -F web... x", web + "; " + a},
		{"pnpm-workspace.yaml", "packages: [packages/g/*]", "pnpm -r exec rm out", "delete packages/g/a/out; delete packages/g/old/out"},
		{"README", "", "cd apps && pnpm -r x", web},
	} {
		checkCommands(t, append([]string{test.file, test.text}, members...), map[string]string{test.command: test.want})
	}
}

func TestLoopsOverGlobbedFolders(t *testing.T) {
	files := []string{"package.json", `{"scripts": {"clean": "mark root"}}`}
	for _, name := range []string{"a", "b"} {
		dir, code := "packages/"+name+"/", "rm "+name
		files = append(files, dir+"package.json", `{"scripts": {"clean": "`+code+`"}}`, dir+"Makefile", "clean: ; "+code, dir+"c.sh", code)
	}
	tests := map[string]string{"for d in none/*; do make -C $d; done": ""}
	for _, body := range []string{
		"(cd $d && npm run clean)", `(cd "$d" && env A=1 yarn clean)`, "npm --prefix=$d run clean", "make -C $d", "make -C$d clean",
		"(cd $d && sh c.sh)", "(cd $d && ./c.sh)", "(cd $d && sh -c make)",
	} {
		tests["for d in packages/*; do "+body+"; done"] = "delete packages/a/a; delete packages/b/b"
	}
	tests["for d in packages/*/; do (cd $d && . ./c.sh); done"] = "delete packages/*/a; delete packages/*/b"
	tests["for f in packages/*/Makefile; do make -f $f; done"] = "delete a; delete b"
	for command, want := range tests {
		// The shell takes a loop over a glob twice, to see that its state has settled.
		if got := inside(t, command, files...); got != want && got != want+"; "+want {
			t.Errorf("%s\n got %q\nwant %q", command, got, want)
		}
	}
}
