package schema

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/query"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// usualFolders returns the globs for the folders in which a tool looks for migrations, or projects commonly keep them.
func usualFolders(tool string) string {
	switch tool {
	case "prisma":
		return "prisma/migrations"
	case "supabase":
		return "supabase/migrations"
	case "rails", "rake":
		return "db/migrate"
	case "artisan", "ace":
		return "database/migrations"
	case "alembic", "flask":
		return "*/versions */*/versions"
	case "hasura":
		return "migrations/*"
	case "mix":
		return "priv/*/migrations"
	case "flyway", "mvn", "gradle":
		return "sql migrations src/main/resources/db/migration"
	case "dotnet", "dotnet-ef":
		return "Migrations */Migrations */*/Migrations"
	case "manage.py", "django-admin":
		return "*/migrations */*/migrations"
	}
	return "migrations drizzle src/migration [^n]*/migrations src/*/migrations" // not node_modules
}

const migrationExtensions = ".sql .py .rb .php .js .mjs .cjs .ts .exs .cs"

// migrations returns the files in a folder and in the folders below it, in the order in which they run.
func (p *Project) migrations(folder string) (files []string) {
	for _, file := range slices.Concat(p.glob(folder+"/*.*"), p.glob(folder+"/*/*.*"), p.writtenIn(folder)) {
		name := file.Base().Text
		isHelper := strings.HasPrefix(name, "_") || strings.Contains(name, ".Designer.") || strings.HasSuffix(name, "Snapshot.cs")
		if utils.HasField(migrationExtensions, filepath.Ext(name)) && !isHelper {
			files = append(files, file.Text)
		}
	}
	slices.SortFunc(files, byVersion)
	return slices.Compact(files)
}

// writtenIn returns the files that the command has written below a folder before the call.
func (p *Project) writtenIn(folder string) (files []word.Word) {
	dir := word.Under(p.disk.Cwd(), word.Plain(folder)).Text
	for _, access := range p.facts.Accesses {
		name, isBelow := strings.CutPrefix(filepath.Clean(access.Path.Text), filepath.Clean(dir)+"/")
		if isBelow && access.Content != nil && access.Step < p.call.Number {
			files = append(files, word.Plain(folder+"/"+name))
		}
	}
	return files
}

// byVersion compares names with their numbers as numbers, so that V9 comes before V10.
func byVersion(a, b string) int {
	padded := func(name string) string {
		const width = 24
		start := strings.IndexAny(filepath.Base(name), "0123456789")
		if start < 0 {
			return name
		}
		start += len(name) - len(filepath.Base(name))
		digits := len(name[start:]) - len(strings.TrimLeft(name[start:], "0123456789"))
		return name[:start] + strings.Repeat("0", max(width-digits, 0)) + name[start:]
	}
	return strings.Compare(padded(a), padded(b))
}

func (p *Project) folders() (folders []string) {
	for _, folder := range p.call.MigrationFolders() {
		// A container knows the project's folder under another name.
		if !p.call.Remote || p.disk.IsDir(folder) {
			folders = append(folders, folder.Text)
		}
	}
	if len(folders) > 0 {
		return folders
	}
	if folder := strings.TrimPrefix(setting(p.config(), "out directory script_location migrations_dir"), "%(here)s/"); folder != "" {
		if p.disk.IsDir(word.Plain(folder + "/versions")) { // Alembic keeps its own code beside that folder
			folder += "/versions"
		}
		if p.disk.IsDir(word.Plain(folder)) {
			return []string{folder}
		}
	}
	for pattern := range strings.FieldsSeq(usualFolders(p.call.Name)) {
		for _, folder := range p.glob(pattern) {
			folders = append(folders, folder.Text)
		}
	}
	return folders
}

// directionOf tells the files apart that only undo a migration: 1.down.sql, 1/down.sql, and Flyway's U1__name.sql.
func directionOf(file string) query.Direction {
	name := filepath.Base(file)
	if name == "down.sql" || strings.Contains(name, ".down.") || strings.HasPrefix(name, "U") && strings.Contains(name, "__") {
		return query.Down
	}
	return query.Up
}

// losses returns what one file would lose. defined is false if it does not spell that direction out.
func (p *Project) losses(file string, direction query.Direction) (losses []string, defined bool, err error) {
	text, readable := p.read(file)
	if !readable {
		return nil, false, fmt.Errorf("%s is larger than the limit of %d MB, or cannot be read", file, facts.MaxText>>20)
	}
	if strings.HasSuffix(file, ".sql") {
		losses, defined = query.SQLMigration(text, directionOf(file), direction), true
	} else {
		losses, defined = query.CodeMigration(text, direction)
	}
	for i, loss := range losses {
		losses[i] = loss + " in " + file
	}
	return losses, defined, nil
}

// PendingLosses returns what the migrations would lose that may not have run yet. Only the database knows
// which those are. They are taken to be the newest, and all that the remote's default branch lacks.
func (p *Project) PendingLosses() (losses []string, err error) {
	if changelog, isGiven := p.call.Changelog(); isGiven {
		losses, _, err = p.losses(changelog.Text, query.Up)
		return losses, err
	}
	for _, folder := range p.folders() {
		files := slices.DeleteFunc(p.migrations(folder), func(file string) bool { return directionOf(file) == query.Down })
		if len(files) == 0 {
			continue
		}
		published := p.published(folder)
		for i, file := range slices.Backward(files) {
			if i < len(files)-1 && published[filepath.Clean(file)] {
				continue
			}
			lost, _, err := p.losses(file, query.Up)
			if losses = append(losses, lost...); err != nil {
				return losses, err
			}
		}
	}
	return losses, nil
}

// published returns the files below a folder that the remote's default branch has. If git cannot say, there are none.
func (p *Project) published(folder string) map[string]bool {
	files := map[string]bool{}
	for _, branch := range [...]string{"origin/HEAD", "origin/main", "origin/master"} {
		listing, err := git.Query(p.ctx, p.env, p.disk.Resolve(word.Plain(".")).Text, "ls-tree", "-r", "-z", "--name-only", branch, "--", folder)
		if err == nil {
			for file := range strings.SplitSeq(listing, "\x00") {
				files[file] = true
			}
			break
		}
	}
	return files
}

// RollbackLosses returns what undoing the newest migration would lose. known is false if no file says what that would run.
func (p *Project) RollbackLosses() (losses []string, known bool) {
	for _, folder := range p.folders() {
		files := p.migrations(folder)
		if undoing := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return directionOf(file) == query.Up }); len(undoing) > 0 {
			files = undoing
		}
		if len(files) > 0 {
			lost, defined, err := p.losses(files[len(files)-1], query.Down)
			if !defined || err != nil {
				return nil, false
			}
			losses, known = append(losses, lost...), true
		}
	}
	return losses, known
}
