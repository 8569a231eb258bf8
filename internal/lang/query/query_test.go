package query

import (
	"slices"
	"strings"
	"testing"
)

func TestSQL(t *testing.T) {
	for _, test := range []struct {
		dialect    Dialect
		text, want string
	}{
		{Standard, "drop table if exists public.users cascade", "DROP TABLE public.users"},
		{Standard, "select 1; /* x */ DROP/**/DATABASE \"prod\";", "DROP DATABASE prod"},
		{Standard, "TRUNCATE a; truncate table b", "TRUNCATE a|TRUNCATE b"},
		{Standard, "DELETE FROM t -- WHERE id = 1", "DELETE of every row of t"},
		{Standard, "DELETE FROM t WHERE (1=1)", "DELETE of every row of t"},
		{Standard, "DELETE FROM t WHERE id = 3 OR true RETURNING id", "DELETE of every row of t"},
		{Standard, "UPDATE t SET a = (SELECT b FROM u WHERE c = 1)", "UPDATE of every row of t"},
		{Standard, "UPDATE t SET note = 'where x'", "UPDATE of every row of t"},
		{Standard, "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone WHERE a", "DELETE of every row of t"},
		{Standard, "EXPLAIN ANALYZE DELETE FROM t", "DELETE of every row of t"},
		{Standard, "DO $x$ BEGIN EXECUTE 'DROP TABLE t'; END $x$", "DROP TABLE t"},
		{Standard, "ALTER TABLE t DROP COLUMN email", "ALTER TABLE t DROP email"},
		{Standard, `SELECT 'a\'; DROP TABLE t`, "DROP TABLE t"},
		{Standard, "USE app\nGO\nDROP TABLE [users]\nGO", "DROP TABLE users"},
		{Standard, "\\c app\nDROP VIEW v", "DROP VIEW v"},
		{Standard, "BEGIN; DELETE FROM t; COMMIT; ROLLBACK", "DELETE of every row of t"},
		{Standard, "CREATE TABLE IF NOT EXISTS t (a int); DROP TABLE t", "DROP TABLE t"},
		{Standard, "DROP TABLE t; CREATE TABLE t (a int)", "DROP TABLE t"},
		{Standard, "CREATE TABLE t (a int); DROP TABLE t, users", "DROP TABLE t"},
		{Standard, "COPY t FROM stdin;\nit's\n\\.\nTRUNCATE u", "TRUNCATE u"},
		{Standard, "MATCH (n) DETACH DELETE n", "DELETE of every node that matches"},
		{MySQL, "/*!40000 DROP DATABASE `app`*/", "DROP DATABASE app"},
		{MySQL, "BEGIN; TRUNCATE t; ROLLBACK", "TRUNCATE t"},

		{Standard, "SELECT 'DROP TABLE t', \"drop table\", $$TRUNCATE t$$ -- DROP TABLE t", ""},
		{Standard, `SELECT E'a\'; DROP TABLE t', 'it''s; DROP TABLE t'`, ""},
		{MySQL, "SELECT 'a\\'; DROP TABLE t', TRUNCATE(1.5, 0) # DROP TABLE t", ""},
		{Standard, "DELETE FROM t WHERE 1=1 AND id = 2; UPDATE t SET a = 1 WHERE id IN (SELECT 1)", ""},
		{Standard, "EXPLAIN DELETE FROM t; GRANT DELETE, TRUNCATE ON t TO u", ""},
		{Standard, "SELECT * FROM t FOR UPDATE; INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 1", ""},
		{Standard, "MERGE INTO t USING u ON a = b WHEN MATCHED THEN UPDATE SET c = 1 WHEN MATCHED THEN DELETE", ""},
		{Standard, "ALTER TABLE t ALTER a DROP NOT NULL, DROP CONSTRAINT c, ADD FOREIGN KEY (a) REFERENCES u ON DELETE CASCADE", ""},
		{Standard, "CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM t; $$ LANGUAGE sql", ""},
		{Standard, "CREATE TRIGGER g AFTER DELETE ON t BEGIN SELECT 1; DELETE FROM u; END; SELECT 1", ""},
		{Standard, "BEGIN; DELETE FROM t; ROLLBACK;", ""},
		{Standard, "CREATE TEMP TABLE t (a int); DELETE FROM t; DROP TABLE t", ""},
		{Standard, "DROP VIEW IF EXISTS v; CREATE VIEW v AS SELECT 1", ""},
		{Standard, "MATCH (n {id: 1}) DELETE n", ""},
	} {
		if got := strings.Join(SQL(test.text, test.dialect).Wipes, "|"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestIncludes(t *testing.T) {
	got := SQL("\\i a.sql\n.read 'b.sql'\nsource c.sql;\n@d.sql", Standard).Includes
	if want := []string{"a.sql", "b.sql", "c.sql", "d.sql"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCalls(t *testing.T) {
	for code, want := range map[string]bool{
		"db.dropDatabase()": true, "db.getCollection('a').drop()": true, "db.a.deleteMany({ })": true, "db.a.updateMany({}, {$set: {a: 1}})": true,
		"db.runCommand({dropDatabase: 1})": true, "User.delete_all": true, "User::truncate();": true, "User.objects.all().delete()": true,
		"db.a.deleteMany({old: true})": false, "db.a.find({note: 'db.dropDatabase()'}) // db.a.drop()": false, "db.a.dropIndex('i')": false,
		"User.where(a: 1).delete_all": false, "User.objects.filter(a=1).delete()": false, "puts User.ids.drop(2)": false,
	} {
		if got := len(Calls(code)) > 0; got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}

func TestRedis(t *testing.T) {
	for command, want := range map[string]bool{
		"flushall|async": true, "SHUTDOWN|nosave": true, "EVAL|return redis.call('del', unpack(redis.call('keys', '*')))|0": true,
		"GET|flushall": false, "DEL|one": false, "REPLICAOF|no|one": false, "": false,
	} {
		if got := Redis(strings.Split(command, "|")); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

// FuzzSQL checks that no text crashes a reader, and that any text is harmless inside a string.
func FuzzSQL(f *testing.F) {
	for _, seed := range []string{"DROP TABLE a.b", "DELETE FROM t WHERE (1=1", "DO $a$ EXEC('x') $a$", "CREATE", "ALTER TABLE t DROP", "db.a.remove({})"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		SQL(text, Standard)
		SQL(text, MySQL)
		Calls(text)
		Redis([]string{"EVAL", text})
		if wipes := SQL("SELECT '"+strings.ReplaceAll(text, "'", "''")+"'", Standard).Wipes; len(wipes) > 0 {
			t.Errorf("a string wipes %q", wipes)
		}
	})
}

// Each keyword below is also a column, a function or a privilege somewhere.
func TestKeywordsInTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		`TRUNCATE "t"`: "TRUNCATE t", "IF a THEN TRUNCATE t": "TRUNCATE t", "SET a = 1 TRUNCATE TABLE t": "TRUNCATE t",
		"BEGIN WORK; DELETE FROM t; ROLLBACK": "", "BEGIN TRAN DELETE FROM t": "DELETE of every row of t",
		"CREATE OR REPLACE TABLE t (a int); DROP TABLE t": "REPLACE TABLE t|DROP TABLE t", "CREATE FUNCTION f() RETURN 1; DROP TABLE t": "DROP TABLE t",
		"DELETE FROM t USING (SELECT 1 FOR UPDATE) u WHERE a": "",
		"TRUNCATE(1.5)": "", "SELECT truncate FROM t": "",
		"DELETE t": "DELETE of every row of t", "SET a = 1 DELETE FROM t": "DELETE of every row of t",
		"DELETE": "", "SELECT delete FROM t": "", "SET delete = 1": "",
		"UPDATE t" + strings.Repeat(", u", 40) + " SET a = 1": "UPDATE of every row of t", "SELECT update FROM t": "",
		"SELECT update FROM u UPDATE t SET a = 1": "UPDATE of every row of t",
		"EXEC('DROP TABLE t')":                    "DROP TABLE t", "DO LANGUAGE plpgsql $$ DROP TABLE t $$": "DROP TABLE t",
		"SELECT length('DROP TABLE t')": "", "SELECT format, 'DROP TABLE t'": "", "DO LANGUAGE 'DROP TABLE t'": "", `EXECUTE "DROP TABLE t"`: "",
		"DELETE FROM t WHERE a = a": "DELETE of every row of t", "DELETE FROM t WHERE active": "", "DELETE FROM t WHERE a < a": "",
		"DELETE FROM t WHERE a = a + 1": "",
		"DROP TABLE Az_09é{":            "DROP TABLE Az_09é", "DROP TABLE a:": "DROP TABLE a", "DROP TABLE a/": "DROP TABLE a",
		"SELECT 1\n.print DROP TABLE t": "", "SELECT 1\n@a DROP TABLE t": "", `SELECT 1 \echo DROP TABLE t`: "", "SELECT a.b DROP TABLE t": "DROP TABLE t",
	} {
		if got := strings.Join(SQL(text, Standard).Wipes, "|"); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestEmptyFilters(t *testing.T) {
	for code, wipes := range map[string]bool{
		"db.a.deleteMany()": true, "db.a.remove({})": true, "a\n.remove({})": true,
		"db.runCommand({drop: 'a'})": true, "A.objects.all().delete()": true, "a.delete()": false, "A.objects.delete(b)": false, "a.drop = 1": false,
		"a.remove()": false, "db.a.remove({b: 1})": false, "db.a.remove([})": false, "db.a.deleteMany(b)": false, "f(a.deleteMany,)": false,
	} {
		if got := len(Calls(code)) > 0; got != wipes {
			t.Errorf("%s: wipes is %v", code, got)
		}
	}
}

func TestTurningToAnotherDatabase(t *testing.T) {
	for text, want := range map[string]bool{`\c a`: true, `\connect a`: true, ".open a": true, "\\c a\n\\echo b": true, `\echo a`: false} {
		if got := SQL(text, Standard).OpensOther; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
