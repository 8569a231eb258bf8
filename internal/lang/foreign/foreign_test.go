package foreign_test

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/digest"
	"github.com/hookrail/hookrail/pkg/utils"
)

func checkCode(t *testing.T, interpreter string, tests [][2]string) {
	t.Helper()
	for _, test := range tests {
		if got := digest.Of(t, interpreter+" "+utils.ShellQuote(test[0])); got != test[1] {
			t.Errorf("%s\n got %q\nwant %q", test[0], got, test[1])
		}
	}
}

func TestPython(t *testing.T) {
	checkCode(t, "python3 -c", [][2]string{
		{`import shutil, os; shutil.rmtree(os.path.expanduser("~"))`, "delete-r ~"},
		{"from shutil import rmtree as r\nfrom pathlib import Path\nd: Path = Path.home() / 'a'\nr(str(d), ignore_errors=True)", "delete-r ~/a"},
		{`from os import *; remove(path.join(environ["HOME"], "a"))`, "delete ~/a"},
		{`__import__("shutil").rmtree(path="/a")`, "delete-r /a"},
		{`getattr(__import__("os"), "sys" + "tem")("mark")`, "mark"},
		{
			`h = os.getenv("HOME"); shutil.rmtree(f"{h}/a"); shutil.rmtree("%s/b" % h); shutil.rmtree("{}/c".format(h))`,
			"delete-r ~/a; delete-r ~/b; delete-r ~/c",
		},
		{"for d in ['a', 'b']:\n    if os.path.exists(d): shutil.rmtree(d)", "delete-r a; delete-r b"},
		{"import glob\nfor f in glob.glob('*.log'): os.remove(f)", "delete *.log"},
		{"import pathlib; [shutil.rmtree(p) for p in pathlib.Path('a').rglob('__pycache__')]", "delete-r a"},
		{"for f in os.listdir('a'):\n  if f.endswith('.tmp'):\n    os.remove(os.path.join('a', f))", ""},
		{"for root, _, files in os.walk('/a'):\n  for f in files: os.unlink(os.path.join(root, f))", "delete /a"},
		{"def main():\n  wipe('/a')\ndef wipe(p: str, n=1) -> None:\n  shutil.rmtree(p)\nwipe('/b')", "delete-r /a; delete-r /b"},
		{"p = '/'\ndef f(p):\n  shutil.rmtree(p)\n", ""},
		{"class A:\n  def __init__(self):\n    self.d = '/a'\n  def go(self):\n    shutil.rmtree(self.d)", "delete-r /a"},
		{"os.chdir('/a'); shutil.rmtree('b')", "delete-r /a/b"},
		{"shutil.rmtree(input())", "delete-r ..."},
		{"p = input(); os.remove(p); open(p, 'w')", ""},
		{
			`import subprocess as sp; sp.run(["mark", "a b"], check=True); sp.call("mark c; mark d", shell=True); sp.run("mark e".split())`,
			"mark 'a b'; mark c; mark d; mark e",
		},
		{`cmd = ["mark"]; cmd.append("-n"); subprocess.run(cmd + ["x"]); subprocess.run([*cmd, "y"])`, "mark -n x; mark -n y"},
		{`subprocess.run("rm -r a", shell=True, cwd="/b")`, "delete-r /b/a"},
		{`import base64; exec(base64.b64decode("b3Muc3lzdGVtKCdtYXJrJyk=").decode())`, "mark"},
		{"exec(input())", "gap unknown-code"},
		{"def root(): return '/a'\ndef sub(n): return os.path.join(root(), n)\na, b = 'x', sub('y')\nshutil.rmtree(b)", "delete-r /a/y"},
		{"print(eval(input()))", ""},
		{"for r, dirs, _ in os.walk('a'):\n  for d in dirs:\n    if d == 'cache': shutil.rmtree(os.path.join(r, d))", "delete-r a"},
		{"from dotenv import dotenv_values; print(list(dotenv_values('.env')))", ""},
		{"# os.system('mark')\n'''\nos.system('mark')\n'''\nprint(\"os.system('mark')\"); a.remove('b'); a.system('mark')", ""},
		{"with open('a') as f:\n  for line in f: print(line)", "read a"},
		{"import pandas as pd; print(pd.read_csv('a').head())", "read a"},
		{"import json; c = json.load(open('a')); print('valid')", ""},
		{"s = open('a').read(); open('a', 'w').write(s.replace('x', 'y'))", "edit a; read a"},
		{"open('a', mode='a'); open('b', 'wb'); from pathlib import Path; Path('c').write_text('')", "append a; write b; write c"},
		{"from pathlib import Path; Path('/a/b/c').parent.joinpath('d').unlink()", "delete /a/b/d"},
		{strings.Repeat("(", 2000), "gap limit"},
	})
}

func TestOwnModules(t *testing.T) {
	files := []string{
		"lib/tidy.py",
		"import shutil\nfrom .names import OUT\ndef wipe(d=None):\n  shutil.rmtree(OUT)\ndef drop(d):\n  shutil.rmtree(d)\nif __name__ == '__main__':\n  drop('main')\n",
		"lib/names.py", "import lib.tidy\nOUT = 'out'\n",
		"cli.py", "import argparse, shutil\np = argparse.ArgumentParser()\np.add_argument('first')\np.add_argument('-o', '--out-dir', default='out')\n" +
			"p.add_argument('--dry-run', action='store_true')\na = p.parse_args()\nshutil.rmtree(a.first)\nshutil.rmtree(a.out_dir)\n",
		"web.py", "@app.post('/reset')\ndef reset():\n  os.system('mark a')\n@cli.command()\ndef other():\n  os.system('mark b')\n",
		"lib/web.mjs", "app.delete('/a', (req, res) => { fs.rmSync('a') })\nfs.rmSync(new URL('../b', import.meta.url))\n",
		"named.js", "exports.a = () => fs.rmSync('a')\nmodule.exports.b = function () { fs.rmSync('b') }\n",
		"whole.js", "module.exports = () => fs.rmSync('c')\n",
		"eager.py", "import os\nos.system('mark')\n",
		"lib/tidy.js",
		"const fs = require('fs')\nfunction wipe() { fs.rmSync(__dirname + '/a') }\nconst drop = (f) => fs.rmSync(f)\nmodule.exports = {wipe, drop}\n",
	}
	for command, want := range map[string]string{
		`python3 -c 'import lib.tidy'`: "",
		"python3 web.py":               "mark b",
		"node lib/web.mjs":             "delete b",
		`python3 -c '[os.remove(e.path) for e in os.scandir("a")]'`:                                           "delete a/*",
		`node -e 'require("./named").b(); require("./whole")()'`:                                              "delete b; delete c",
		`python3 -c 'import configparser; c = configparser.ConfigParser(); c.read("a"); print(dict(c["b"]))'`: "read a",
		"python3 cli.py a":                                          "delete-r a; delete-r out",
		"python3 cli.py -o b a":                                     "delete-r a; delete-r b",
		"python3 cli.py --dry-run a":                                "",
		`python3 -c 'list(map(os.remove, ["a"]))'`:                  "delete a",
		`node -e '["a"].forEach(fs.unlinkSync)'`:                    "delete a",
		`python3 -c 'import eager'`:                                 "mark",
		`python3 -c 'import lib.tidy; lib.tidy.wipe()'`:             "delete-r out",
		`python3 -c 'from lib import tidy as t; t.drop("a")'`:       "delete-r a",
		`python3 -c 'from lib.tidy import *; OUT = "b"; wipe()'`:    "delete-r out",
		`node -e 'require("./lib/tidy")'`:                           "",
		`node -e 'require("./lib/tidy").wipe()'`:                    "delete lib/a",
		`node -e 'import {drop as d} from "./lib/tidy.js"; d("b")'`: "delete b",
		"python3 -c 'def unused():\n  os.system(\"mark\")'":         "",
		"python3 -c 'def go():\n  os.system(\"mark\")\nrun(go)'":    "mark",
		"python3 -c '@command\ndef go():\n  os.system(\"mark\")'":   "mark",
		`python3 -c 'import os; os.chmod("a", 0o777)'`:              "chmod a",
	} {
		if got := digest.Of(t, command, files...); got != want {
			t.Errorf("%s\n got %q\nwant %q", command, got, want)
		}
	}
}

func TestJavaScript(t *testing.T) {
	checkCode(t, "node -e", [][2]string{
		{`require("fs").rmSync(require("os").homedir(), {recursive: true, force: true})`, "delete-r ~"},
		{`const f=require("fs"),o=require("os");f.rmSync(o.homedir(),{recursive:true})`, "delete-r ~"},
		{"var n = 'a',\n  f = require('fs'),\n  m = 'b'\nf.rmSync(n); f.rmSync(m)", "delete a; delete b"},
		{`let n, f = require("fs"), {unlinkSync: u} = f; u("a"); { const g = f, m = "b"; g.rmSync(m) }`, "delete a; delete b"},
		{`const {rm: r} = require("node:fs/promises"); await r(path.join(process.env.HOME, "a"), {recursive: true})`, "delete-r ~/a"},
		{
			"import f, {unlinkSync as u} from 'fs'\nimport * as o from 'os'\nconst d: string = `${o.homedir()}/a`\nu(d)\nf.promises.rm('b')",
			"delete ~/a; delete b",
		},
		{`for (const d of ["a", "b"]) fs.rmSync(d, {recursive: true}); ["c"].forEach(f => fs.unlinkSync(f))`, "delete-r a; delete-r b; delete c"},
		{
			`const {execSync, spawnSync} = require("child_process"); const sh = (c) => execSync(c); sh("mark a"); spawnSync("mark", ["b"], {stdio: "inherit"})`,
			"mark a; mark b",
		},
		{"function go(d) { if (d) { fs.rmSync(d, {recursive: true}) } }\ngo('/a')", "delete-r /a"},
		{"const {$} = require('bun'); await $`mark ${'a'}`", "mark a"},
		{`eval(Buffer.from("ZnMucm1TeW5jKCdhJyk=", "base64").toString())`, "delete a"},
		{"// fs.rmSync('a')\n/* fs.rmSync('a') */ /fs.rmSync('a')/.exec('mark'); x = `fs.rmSync('a')`; re.exec('mark')", ""},
		{`const q = /['"]/; a = b / 2; fs.rmSync("a") // it's`, "delete a"},
		{"await $`mark a`; $('mark b')", "mark a"},
		{`import("fs").then(f => f.rmSync("a", {recursive: !0}))`, "delete-r a"},
		{`fs.readFile("a", (err, text) => console.log(text))`, "read a"},
		{`const c = require("dotenv").parse(fs.readFileSync(".env")); console.log(Object.keys(c))`, ""},
	})
}

func TestOtherLanguages(t *testing.T) {
	checkCode(t, "perl -e", [][2]string{
		{"system('mark a'); system 'mark', 'b'; my $c = 'c'; `mark $c`; qx{mark d}; exec \"mark $ENV{HOME}\"", "mark a; mark b; mark c; mark d; mark ~"},
		{"use strict;\nmy $d = \"$ENV{HOME}/a\";\nsystem('mark', $d) == 0 or die;", "mark ~/a"},
		{`use File::Path 'rmtree'; rmtree($ENV{HOME} . "/a"); unlink glob "*.o"`, "delete-r ~/a; delete *.o"},
		{`open(my $f, "<", "a") or die; print <$f>; open(F, ">b")`, "write b; read a"},
		{"s/`mark`/system('mark')/g; print 'system(mark)' if /`mark`/; # `mark`\nprint <<END;\n`mark`\nEND\n", ""},
	})
	checkCode(t, "ruby -e", [][2]string{
		{"system 'mark a'; b = 'b'; `mark #{b}`; %x(mark c)", "mark a; mark b; mark c"},
		{`FileUtils.rm_rf(Dir.home); FileUtils.rm_r File.expand_path("~/a"); puts File.read("b")`, "delete-r ~; delete-r ~/a; read b"},
	})
	checkCode(t, "php -r", [][2]string{{`$a = "a"; system("mark $a"); echo file_get_contents("b");`, "read b; mark a"}})
	checkCode(t, "lua -e", [][2]string{{`os.execute("mark")`, "mark"}})
	checkCode(t, "osascript -e", [][2]string{{`do shell script "mark"`, "mark"}})
	checkCode(t, "awk", [][2]string{
		{`BEGIN { d = "a"; if (1) system("mark " d); "mark b" | getline x; print "mark c" | "sh" }`, "mark a; mark b; mark c"},
		{`{ print $1 > "a"; printf("%s", $2) >> "b"; while ((getline line < "c") > 0) print line }`, "write a; append b; read c"},
		{`$1 > 2 { print "system(mark) > a", ($1 > $2) } /a|b/`, ""},
	})
}
