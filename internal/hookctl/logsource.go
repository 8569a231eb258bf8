package hookctl

import (
	"flag"
	"os"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// logSource says which records to read.
type logSource struct {
	files []string
	since *time.Time
}

func logFlags(flags *flag.FlagSet) *logSource {
	source := &logSource{since: sinceFlag(flags)}
	utils.RepeatFlag(flags, &source.files, "log", "read `FILE` instead of the installed hooks' logs; repeatable")
	return source
}

func (a *App) readLogs(source *logSource, installed catalog.Chain, visit func(audit.Record)) error {
	paths, err := a.logPaths(source, installed)
	if err != nil {
		return err
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		skipped, err := audit.Read(path, func(r audit.Record) {
			if !r.Time.Before(*source.since) {
				visit(r)
			}
		})
		if err != nil {
			return err
		}
		if skipped > 0 {
			a.warnf("%s: skipped %s, damaged or from a later version", path, utils.Plural(skipped, "line"))
		}
	}
	return nil
}

func (a *App) logPaths(source *logSource, installed catalog.Chain) (paths []string, err error) {
	for _, name := range source.files {
		path := utils.Abs(a.Dir, name)
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if len(paths) > 0 {
		return paths, nil
	}
	for _, l := range installed {
		if l.Err == nil && l.Hook.Log != "" && l.Hook.Log != "off" {
			path := hook.FlagPath(l.Hook.Log, a.place().Env)
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
	}
	path, err := audit.DefaultPath(a.Env)
	return append(paths, path), err
}
