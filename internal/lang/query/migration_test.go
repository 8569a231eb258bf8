package query

import (
	"strings"
	"testing"
)

func TestSQLMigration(t *testing.T) {
	for _, markers := range [][2]string{
		{"-- +goose Up", "-- +goose Down"}, {"-- migrate:up", "-- migrate:down transaction:false"}, {"-- +migrate Up", "-- +migrate Down"},
		{"-- Up Migration", "-- Down Migration"}, {"", "---- create above / drop below ----"}, {"-- !Ups", "-- !Downs"},
	} {
		text := markers[0] + "\n-- down the line we need fewer\nALTER TABLE a DROP COLUMN b;\nDROP INDEX i;\n" + markers[1] + "\r\nDROP TABLE c;\n"
		up, down := strings.Join(SQLMigration(text, Up, Up), ";"), strings.Join(SQLMigration(text, Up, Down), ";")
		if up != "ALTER TABLE a DROP b" || down != "DROP TABLE c" {
			t.Errorf("%q: up loses %q, and down %q", markers, up, down)
		}
	}
}

func TestCodeMigration(t *testing.T) {
	for code, want := range map[string]string{
		"def upgrade():\n op.drop_column('a', 'b')\ndef downgrade():\n op.drop_table('c')":           "drop_column a",
		"def downgrade():\n op.drop_table('c')\ndef upgrade():\n op.drop_index('i')":                 "",
		"down_revision = 'a'\ndef upgrade():\n op.execute(\"\"\"DELETE FROM a\"\"\")":                "DELETE of every row of a",
		"migrations.RunSQL('CREATE TABLE a (b int)', reverse_sql='DROP TABLE b')":                    "",
		"def change\n change_table :a do |t|\n t.remove :b\n end\nend":                               "remove b",
		"def up\n execute <<~SQL\n DROP TABLE a\n SQL\nend":                                          "DROP TABLE",
		"exports.up = k => k.schema.createTable('a');\nexports.down = k => k.schema.dropTable('a');": "",
		"async up(q) { await q.query(`ALTER TABLE \"a\" DROP COLUMN \"b\"`) }":                       "ALTER TABLE a DROP b",
		"function up() { Schema::drop('a'); } // dropColumn":                                         "drop a",
		"void Up(B b) { b.DropTable(name: \"a\"); } void Down(B b) { b.DropTable(name: \"c\"); }":    "DropTable a",
	} {
		if losses, _ := CodeMigration(code, Up); strings.Join(losses, ";") != want {
			t.Errorf("%q: got %q, want %q", code, losses, want)
		}
	}
}

func TestIsSQL(t *testing.T) {
	for text, want := range map[string]bool{
		"drop table users": true, "TRUNCATE users": true, "truncate users;": true, "/* a */ update a set b = 1": true, "begin": true,
		"Drop table support for IE": false, "delete from the list anyone who left": false, "Truncate logs": false, "": false, "please DROP TABLE a": false,
	} {
		if IsSQL(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestFillingNewColumnsLosesNothing(t *testing.T) {
	for text, want := range map[string]int{
		"ALTER TABLE a ADD COLUMN b int; UPDATE a SET b = c":               0,
		"ALTER TABLE a ADD b int; UPDATE a SET b = c, c = 0":               1,
		"ALTER TABLE a ADD COLUMN IF NOT EXISTS b int; UPDATE a SET b = 0": 1,
		"ALTER TABLE other ADD b int; UPDATE a SET b = 0":                  1,
	} {
		if wipes := SQL(text, Standard).Wipes; len(wipes) != want {
			t.Errorf("%q: got %q", text, wipes)
		}
	}
}
