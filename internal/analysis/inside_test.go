package analysis_test

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/digest"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

func inside(t testing.TB, command string, files ...string) string {
	t.Helper()
	return digest.Of(t, command, files...)
}

func TestTaskfile(t *testing.T) {
	const file = "version: '3'\r\nvars:\n  OUT: out\ntasks:\n  default: mark d\n  a:\n    deps: [db:b]\n    dir: sub\n    cmds:\n      - rm {{.OUT}}\n      - task: a\n      - cmd: mark a {{.CLI_ARGS}}\n" +
		"  db:b:\n    desc: mark never\n    cmds:\n    - |\n      mark b\n      mark c\n"
	for command, want := range map[string]string{
		"task": "mark d", "task db:b": "mark b; mark c",
		"task a OUT=x -- -v": "delete sub/x; mark b; mark c; mark a -v", "task --dry a": "", "task missing": "",
	} {
		if got := inside(t, command, "Taskfile.yml", file); got != want {
			t.Errorf("%s\n got %q\nwant %q", command, got, want)
		}
	}
}

func TestInterpreterCommandLines(t *testing.T) {
	files := []string{"tool/__main__.py", "import os\nos.system('mark')\n", "a.ts", "import fs from 'fs'\nfs.rmSync(__dirname + '/b')\n",
		"show.py", "for line in open('a'):\n  print(line.strip())\n", "tool/b.js", "fs.rmSync('b')",
		"config.py", "import json\nc = json.load(open('a'))\nprint(fetch(c))\n"}
	for command, want := range map[string]string{
		"python3 -m tool":    "mark",
		"python -Bm mark -c": "mark -c",
		"python show.py":     "read a",
		"node tool/b":        "delete b",
		"python config.py":   "",
		"bun a.ts; npx tsx a.ts; deno run -A a.ts":             "delete b",
		`python -c "import sys, os; os.remove(sys.argv[1])" a`: "delete a",
		"perl -pi -e s/a/b/ a; perl -ne print b":               "edit a; read b",
		"awk -F: -v a=b '{print}' n=1 a; gawk -i inplace 1 b":  "read a; edit b",
	} {
		if got := inside(t, command, files...); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestAwkIsReadOnlyWhenProven(t *testing.T) {
	for source, want := range map[string]bool{
		`{print $1}`: true, `$2 > 1 || /a|b/ {print $1 "x"}`: true, `{print $1 " -> " $2}`: true,
		`{print > "a"}`: false, `/"/ {print | "sh"} /"/`: false, `{system($1)}`: false, `@load "x"`: false, `BEGIN {ARGV[1] = "a"}`: false,
	} {
		facts := detector.Analyze(t.Context(), "awk "+utils.ShellQuote(source), detector.Env{Dir: "/"})
		if got := facts.Grade() == 0; got != want {
			t.Errorf("%s: read-only is %v", source, got)
		}
	}
}

func TestTaskRunners(t *testing.T) {
	files := []string{
		"package.json", "\ufeff" + `{"workspaces": ["libs/*"], "scripts": {"prea": "mark pre", "a": "mark a", "posta": "mark post", "b": "npm run c && mark b",
			"c": "mark c; npm run b", "test": "mark test", "postinstall": "mark installed", "x:1": "mark 1", "x:2": "mark 2", "x": "run-s x:*", "clean": "rm -r out"}}`,
		"libs/one/package.json", `{"name": "@s/one", "scripts": {"clean": "rm -r out"}}`, "src/a", "",
		"justfile", "out := 'o'\nall: (one 'x')\n  @mark {{out}}\none x:\n  mark one\ntwo a b='2':\n  mark {{a}} {{ b }}\n",
		"mise.toml", "[tasks]\na = 'mark a'\n[tasks.\"b:c\"]\ndepends = ['a']\nrun = ['mark b', 'mark c']\n",
	}
	for command, want := range map[string]string{
		"npm run a -- -f 'x y'":         "mark pre; mark a -f 'x y'; mark post",
		"yarn a -f --ignore-scripts":    "mark a -f --ignore-scripts",
		"concurrently npm:x:1 'mark 3'": "mark 1; mark 3",
		"npm run b":                     "mark c; mark b",
		"npm t; bun test":               "mark test",
		"npm ci; npm i left-pad":        "mark installed",
		"npm ci --ignore-scripts":       "",
		"pnpm x":                        "mark 1; mark 2",
		"cd src && bun run clean":       "delete-r out",
		"npm --prefix libs/one run clean; npm run clean -w @s/one; pnpm -r clean; yarn workspace @s/one clean": "delete-r libs/one/out",
		"yarn mark -a; pnpm mark -b; bun run mark -c; npm run mark; yarn add mark":                             "mark -a; mark -b; mark -c",
		"just; just two 1; just -n one": "mark one; mark o; mark 1 2",
		"mise run b:c x":                "mark a; mark b; mark c x",
	} {
		if got := inside(t, command, files...); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestMake(t *testing.T) {
	const makefile = `include vars.mk
OUT ?= out # a comment
.PHONY: all
all: one two
one: two ; @mark $@ $<
two:
	-mark $(OUT) \
	  $(FROM:.c=.o)
ifeq ($(MODE),fast)
	mark fast
else ifdef MODE
	mark $(MODE)
endif
clean:
	cd /a
	$(RM) -r $(addprefix $(HOME)/,a b) c
again:
	$(MAKE) -C sub
	$(MAKE) again
define say
mark $(1)
endef
say-%:
	$(call say,$*)
checked:
	test -n "$(DIR)"
	rm -r $(DIR)/
vars.mk:
	mark made
loop: loop
	mark $(SELF) $$HOME $$SHARED
export SHARED = s
SELF = $(SELF)
`
	for _, text := range []string{makefile, "\ufeff" + strings.ReplaceAll(makefile, "\n", "\r\n")} {
		for command, want := range map[string]string{
			"make":                    "mark out a.o; mark one two",
			"make -j 4 two OUT=x":     "mark x a.o",
			"MODE=slow make two":      "mark out a.o; mark slow",
			"make clean":              "delete-r ~/a; delete-r ~/b; delete-r c",
			"make -n clean":           "",
			"make again":              "mark sub; mark all",
			"make -f sub/Makefile -n": "mark sub",
			"make vars.mk":            "",
			"make -B vars.mk":         "mark made",
			"make say-hi":             "mark hi",
			"make checked":            "",
			"make checked DIR=/a":     "delete-r /a",
			"make loop":               "mark $(...) ~ s",
		} {
			got := inside(t, command, "Makefile", text, "vars.mk", "FROM := a.c", "sub/Makefile", "X := $(shell mark sub)\nall:\n\tmark all\n")
			if got != want {
				t.Errorf("%s: got %q, want %q", command, got, want)
			}
		}
	}
}

func FuzzInside(f *testing.F) {
	for _, seed := range []string{
		"import os\ndef f(a, *b):\n  os.system(f'{a}' % b[0])\n[f(x) for x in ['a']]", "const {a} = require('fs'); a(`${b}`, /c/, (d) => d)",
		"s{a}{b}e; open F, \"$x|\"; print <<A;\nA\n%x(a)",
		"A := $(if $(B),$(call c,d))\nifeq (a,b)\nendif\na: b\n\t$(A:%=b)", "a b='c': d\n  {{b}}", "[tasks]\na='b'",
		"tasks:\n  a: [b]", "import a, a.b\nfrom .a import *", "exports.a = require('./a')",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		quoted := utils.ShellQuote(code)
		command := "printf %s " + quoted + " | tee Makefile justfile mise.toml package.json Taskfile.yml a.py a.js; task a; make; just; mise run a; npm test"
		for _, interpreter := range interpreterCommands {
			command += "; " + interpreter + " " + quoted
		}
		if facts := detector.Analyze(t.Context(), command, detector.Env{Dir: "/nowhere"}); len(facts.Calls)+len(facts.Gaps) == 0 {
			t.Error("neither a call nor a gap")
		}
	})
}

func BenchmarkPythonHeredoc(b *testing.B) {
	const unit = "def total(rows, key='size'):\n    # add them up\n    result = sum(row[key] for row in rows if row.get('kind') == 'file')\n    print(f'{key}: {result}')\n    return result\n\n"
	code := "python3 - <<'EOF'\n" + strings.Repeat(unit, 100_000/len(unit)) + "EOF"
	for b.Loop() {
		detector.Analyze(b.Context(), code, detector.Env{Dir: "/"})
	}
}
