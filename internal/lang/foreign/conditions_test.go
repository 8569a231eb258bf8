package foreign_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/testkit/digest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

// checkScripts takes a command whose second word is a script, that script's code, and what it does.
func checkScripts(t *testing.T, tests [][3]string) {
	t.Helper()
	for _, test := range tests {
		if got := digest.Of(t, test[0], strings.Fields(test[0])[1], test[1]); got != test[2] {
			t.Errorf("%s with %s\n got %q\nwant %q", test[0], test[1], got, test[2])
		}
	}
}

func TestBranchesOnFlags(t *testing.T) {
	const body = ": os.system('mark')"
	declared := func(options, more string) string {
		return "p.add_argument('--go', action='store_true'" + options + ")\n" + more + "\na = p.parse_args()\nif a.go" + body
	}
	checkScripts(t, [][3]string{
		{"python a.py", "if '--go' in sys.argv" + body, ""},
		{"python a.py --go", "if '--go' in sys.argv" + body, "mark"},
		{"python a.py $X", "if '--go' in sys.argv" + body, "mark"},
		{"python a.py --go", "if '--go' in []" + body, "mark"},
		{"python a.py", "if 'go' in sys.argv" + body, "mark"},
		{"python a.py", "if '-' + input() in sys.argv" + body, "mark"},
		{"python a.py", "if '--go' in settings()" + body, "mark"},
		{"python a.py", "if '--go' in ['--go']" + body, "mark"},
		{"python a.py", "if '--go' in [input()]" + body, "mark"},
		{"python a.py", declared("", ""), ""},
		{"python a.py", declared(", default=False", ""), ""},
		{"python a.py --go", declared("", ""), "mark"},
		{"python a.py", declared(", default=True", ""), "mark"},
		{"python a.py", declared(", default=[]", ""), "mark"},
		{"python a.py", declared("", "p.set_defaults(go=True)"), "mark"},
		{"python a.py", declared("", "b.go = True"), "mark"},
		{"python a.py -o x y z", "p.add_argument('-n'); p.add_argument('-o'); p.add_argument('a'); p.add_argument('b')\nos.remove(p.parse_args().b)", "delete z"},
	})
}

func TestFunctionsThatDoNotRun(t *testing.T) {
	const function = "def tidy():\n  os.system('mark')\n"
	checkScripts(t, [][3]string{
		{"python a.py", function, ""},
		{"python a.py", "x = 1\n" + function, ""},
		{"python a.py", "class A:\n " + function, "mark"},
		{"python a.py", "@task\n" + function, "mark"},
		{"python a.py", function + "globals()[input()]()", "mark"},
		{"python a.py", function + "start(tidy)", "mark"},
		{"python a.py", "@app.get('/a')\n" + function, ""},
		{"python a.py", "@app.get('a')\n" + function, "mark"},
		{"python a.py", "@app.watch('/a')\n" + function, "mark"},
		{"python a.py", "app.get('/a')\n" + function + "start(tidy)", "mark"},
		{"node a.js", "app.get(\n() => fs.rmSync('a'))", "delete a"},
	})
}

func TestSyntaxOfEachLanguage(t *testing.T) {
	checkCode(t, "python -c", [][2]string{
		{`os.remove(rb'a\n'); os.remove(F"{'b'}")`, `delete a\n; delete b`},
		{`import pathlib; x or"a"; os.remove("b"); os.remove(pathlib.Path(x) / y); os.remove(pathlib.Path("c") / 1); os.remove("d" / "e"); os.remove("4" / 2)`, "delete b; delete c/1; delete d/e"},
		{"def f(a) -> List[int]: os.remove(a)\nf('b')", "delete b"},
		{"a = ['mark']; a.extend(['b']); a.sort('c'); subprocess.run(a)", "mark b"},
	})
	checkCode(t, "node -e", [][2]string{
		{"function f(a): void { fs.rmSync(a) }; f('b')", "delete b"},
		{"function f(a): void; fs.rmSync('b')", "delete b"},
		{"function f(a): void\nfs.rmSync('b')", "delete b"},
		{"{ let a: string = 'b'; fs.rmSync(a) }", "delete b"},
		{"const f = fs.rmSync; f, 'a'; const [g] = [f]; g('b')", "delete b"},
		{"fs.rmSync('a' / 'b')", ""},
	})
	checkCode(t, "awk", [][2]string{
		{`BEGIN { a = "ma" "rk"; if (a) system(a) }`, "mark"},
		{`BEGIN { a = "mark" in b; system(a " x") }`, "gap unknown-program"},
		{`BEGIN { a = 'x; system("mark") }`, "mark"},
	})
	checkCode(t, "ruby -e", [][2]string{{"@a = 'mark'; system @a if b", "mark"}})
}

// standIns returns the commands that a script's library calls count as.
func standIns(t *testing.T, command, script string) string {
	dir := t.TempDir()
	if err := testworld.WriteFiles(dir, "a.py", script); err != nil {
		t.Fatal(err)
	}
	var calls []string
	for _, call := range analysis.Analyze(t.Context(), command, analysis.Env{Dir: dir}).Calls[1:] {
		calls = append(calls, call.String())
	}
	return strings.Join(calls, "; ")
}

func TestCallsThatStandForCommands(t *testing.T) {
	const mongo, upload = "import pymongo; c = pymongo.MongoClient(); ", "curl --data-binary @- u"
	const sql, dropA = "import psycopg2; c = psycopg2.connect(); c.execute('DROP TABLE a'); ", "psql -c 'DROP TABLE a'"
	post := func(body string) string { return "import requests; requests.post('u', data=" + body + ")" }
	for _, test := range []struct{ code, inline, onDisk string }{
		{mongo + "c.a.delete_many({})", "mongosh --eval db.delete_many()", "mongosh --eval db.delete_many()"},
		{mongo + "c.a.delete_many()", "mongosh --eval db.delete_many()", "mongosh --eval db.delete_many()"},
		{mongo + "c.a.delete_many({'a': 1}); c.a.delete_many(x); c.a.find()", "", ""},
		{mongo + "c.drop_database('a')", "mongosh --eval db.drop_database()", "mongosh --eval db.drop_database()"},
		{sql + `c.execute('CREATE TABLE IF NOT EXISTS "a"(b)')`, dropA + `; psql -c 'CREATE TABLE IF NOT EXISTS "a"(b)'`, ""},
		{sql + "q = f'insert into {table}'", dropA, ""},
		{sql + "q = 'INSERT INTO b SELECT 1; ALTER TABLE b RENAME TO a'", dropA, ""},
		{sql + "q = 'INSERT INTO audit'", dropA, dropA},
		{sql + "q = 'go into a room'", dropA, dropA},
		{"import requests; requests.request('DELETE', 'u')", "curl -X DELETE u", "curl -X DELETE u"},
		{"import requests; requests.request(url='u', method='DELETE'); requests.request()", "curl -X DELETE u", "curl -X DELETE u"},
		{"db.drop_all()", "psql -c 'DROP TABLE every_model'", ""},
		{"db.drop_database()", "psql -c 'DROP TABLE every_model'", ""},
		{"db.dropDatabase()", "psql -c 'DROP TABLE every_model'", ""},
		{"f = db.drop_all", "", ""},
		{post("'text'"), "", ""},
		{post("open('a').read()"), upload, upload},
		{post("open('a')"), upload, upload},
		{post("os.environ"), upload, upload},
		{post("{'a': open('a').read()}"), upload, ""},
	} {
		if got := standIns(t, "python -c "+utils.ShellQuote(test.code), ""); got != test.inline {
			t.Errorf("inline, %s\n got %q\nwant %q", test.code, got, test.inline)
		}
		if got := standIns(t, "python a.py", test.code); got != test.onDisk {
			t.Errorf("on disk, %s\n got %q\nwant %q", test.code, got, test.onDisk)
		}
	}
}

func TestWhetherOutputIsShown(t *testing.T) {
	for command, shown := range map[string]bool{
		`python -c "subprocess.run(['mark'])"`:                             true,
		`python -c "subprocess.run(['mark'], stdout=f)"`:                   false,
		`python -c "subprocess.run(['mark'], capture_output=True)"`:        false,
		`python -c "subprocess.check_output(['mark'])"`:                    false,
		`node -e "child_process.spawnSync('mark')"`:                        false,
		`node -e "child_process.spawnSync('mark', [], {stdio:'inherit'})"`: true,
	} {
		isOutputOfMark := func(hole *word.Hole) bool { return hole.Source == "$(mark)" }
		if got := slices.ContainsFunc(analysis.Analyze(t.Context(), command, analysis.Env{Dir: "/"}).Shown(), isOutputOfMark); got != shown {
			t.Errorf("%s: shown is %v", command, got)
		}
	}
}

// A script may print more, and read more files, than are followed one by one. The last still counts.
func TestLateReadsCount(t *testing.T) {
	var many strings.Builder
	for i := range 300 {
		many.WriteString("print(os.environ['V" + strings.Repeat("A", i) + "'])\n")
	}
	checkScripts(t, [][3]string{{"python a.py", many.String() + "print(open('last').read())", "read last"}})
}

func TestValuesThatAreNotFollowed(t *testing.T) {
	checkCode(t, "python -c", [][2]string{
		{`os.remove(os.path.abspath("/a/../b")); map(os.remove, x); map(f, ["c"])`, "delete /b"},
		{`import json; exec(json.loads(x)); exec()`, ""},
		{"def run(code): exec(code)\nrun('os.remove(\"a\")')", "delete a"},
		{`eval("os.remove('a')")`, "delete a"},
		{`import requests; eval(requests.get("u").text)`, "gap network-code"},
		{"def move(a): shutil.move(a, 'b')\nshutil.move(input(), 'b'); shutil.move('a' + input(), 'b'); move('c')", "delete-r c; write b"},
		{"for f in os.listdir('.'):\n  if f.endswith('.a'): shutil.move(f, 'b')", ""},
		{"def show(f): print(open(f).readline())\nshow('a'); print(open('b').readlines()); print(open(1 - x).read())", "read a; read b"},
		{`a = ["b", "c"]; os.remove(a[2]); os.remove(a[x]); os.remove(a[0, 1]); os.remove("de"[0]); os.remove(a[1])`, "delete c"},
		{"from . import a\nos.remove('b')", "delete b"},
		{"function = os.remove; function('a')", "delete a"},
	})
	checkCode(t, "node -e", [][2]string{
		{`for (const f of ["a", "b"].slice(1)) fs.rmSync(f); for (const n of [-1]) for (const f of ["c"].slice(n)) fs.rmSync(f)`, "delete b"},
		{`for (const f of ["a", "b"].slice(0, 1)) fs.rmSync(f)`, ""},
		{`const def = fs.rmSync; const from = def; from("a")`, "delete a"},
		{`child_process.spawn("mark", ["a"], () => "b")`, "mark a"},
		{"f(a)\n{ fs.rmSync('b') }", "delete b"},
	})
	checkCode(t, "ruby -e", [][2]string{{"a.b? ? system('mark a') : c!; x!=system('mark b')", "mark a; mark b"}})
	checkCode(t, "perl -e", [][2]string{{"$a\n= 'mark a';\n=pod\nsystem('mark b');\n=cut\nsystem($a)", "mark a"}})
}
