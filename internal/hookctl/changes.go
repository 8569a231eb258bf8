package hookctl

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) changesCommand() *ffcli.Command {
	flags := newFlags("changes")
	limit, asJSON := limitFlag(flags, 50), jsonFlag(flags)
	all := flags.Bool("all", false, "list the calls of every project")
	file := flags.String("file", "", "list the versions of the file at `PATH`")
	return &ffcli.Command{
		Name:       "changes",
		ShortUsage: "hookctl changes [OPTIONS] [ID]",
		ShortHelp:  "List the calls that changed files, or show what one changed",
		LongHelp: "With a call's id it shows the diff. Secrets are masked, and a protected file's content is not shown.\n\n" +
			"  hookctl changes\n  hookctl changes 3fa9c2d1\n  hookctl changes --file src/app.py",
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			store, err := a.savedWork()
			if err = cmp.Or(wantOperands(operands, 0, 1), err); err != nil {
				return err
			}
			switch {
			case len(operands) > 0 && !saved.IsID(operands[0]):
				return usageErrorf("%q is not a call's id; to list a file's versions, use --file", operands[0])
			case len(operands) > 0:
				return a.showCall(ctx, store, operands[0], *file, *asJSON)
			case *file != "":
				return a.listVersions(ctx, store, *file, *asJSON)
			}
			return a.listCalls(ctx, store, *all, int(*limit), *asJSON)
		},
	}
}

// savedWork opens work-save's store. Each project in it remembers the limits of its hook.
func (a *App) savedWork() (*saved.Store, error) {
	return saved.Open(a.Env, saved.DefaultLimits(), place.At(a.Env, a.Dir))
}

// changedCall is a call as --json prints it.
type changedCall struct {
	ID         string    `json:"id"`
	Time       time.Time `json:"time"`
	Session    string    `json:"session"`
	Project    string    `json:"project"`
	Tool       string    `json:"tool"`
	Command    string    `json:"command"`
	Unfinished bool      `json:"unfinished,omitempty"`
	Added      []string  `json:"added"`
	Changed    []string  `json:"changed"`
	Removed    []string  `json:"removed"`
	Git        []string  `json:"git,omitempty"`  // refs, the index and other parts of a repository
	Lost       []string  `json:"lost,omitempty"` // what the agent was told that it had lost
}

func describeCall(record *saved.Record) changedCall {
	call := changedCall{
		ID: record.ID, Time: record.Started, Session: record.Session, Project: string(record.Root), Tool: record.Tool, Command: record.Command,
		Unfinished: record.Ended.IsZero(), Added: []string{}, Changed: []string{}, Removed: []string{},
	}
	shown := record.Shown()
	holdsOthers, seen := foldersOf(shown), map[string]bool{}
	for _, c := range shown {
		path := utils.Relative(string(c.Path), call.Project)
		switch isFolder := c.Before.Kind == saved.Folder || c.After.Kind == saved.Folder; {
		case c.Part != saved.Work:
			if name := gitName(c); !seen[name] {
				seen[name], call.Git = true, append(call.Git, name)
			}
		case isFolder && holdsOthers[string(c.Path)] && (c.Added() || c.Removed()):
		case c.Added():
			call.Added = append(call.Added, path)
		case c.Removed():
			call.Removed = append(call.Removed, path)
		default:
			call.Changed = append(call.Changed, path)
		}
	}
	for _, lost := range record.Lost {
		call.Lost = append(call.Lost, utils.Relative(string(lost), call.Project))
	}
	return call
}

// foldersOf returns the folders in which changes lie. Adding or removing such a folder says nothing more.
func foldersOf(changes []saved.Change) map[string]bool {
	folders := map[string]bool{}
	for _, c := range changes {
		folders[string(c.Path[:max(0, strings.LastIndexByte(string(c.Path), '/'))])] = true
	}
	return folders
}

// gitName names a change inside .git in a word or two.
func gitName(c saved.Change) string {
	top, _, _ := strings.Cut(c.RefName(), "/")
	switch {
	case c.Part == saved.GitRef:
		return c.RefName()
	case top == "logs":
		return "refs/stash"
	}
	return top
}

func (c changedCall) summary() string {
	var parts []string
	for _, group := range [...]struct {
		verb  string
		paths []string
	}{{"added", c.Added}, {"changed", c.Changed}, {"removed", c.Removed}, {"in git:", c.Git}} {
		const few = 3
		switch count := len(group.paths); {
		case count > few:
			parts = append(parts, fmt.Sprintf("%s %s and %d more", group.verb, strings.Join(group.paths[:few-1], ", "), count-few+1))
		case count > 0:
			parts = append(parts, group.verb+" "+strings.Join(group.paths, ", "))
		}
	}
	if c.Unfinished {
		parts = append(parts, "the call never reported its end")
	}
	return strings.Join(parts, "; ")
}

// conversation shortens a session's id for a table.
func conversation(session string) string {
	const enough = 8
	if len(session) > 2*enough {
		return session[:enough]
	}
	return cmp.Or(session, "you")
}

func describeCommand(tool, command, project string) string {
	if strings.HasPrefix(command, "/") && utils.Within(command, project) || command == "" {
		command = strings.TrimSpace(tool + " " + utils.Relative(command, project))
	}
	return utils.Truncate(command, cellWidth/2)
}

func (a *App) listCalls(ctx context.Context, store *saved.Store, all bool, limit int, asJSON bool) error {
	folder, header := utils.Resolve(a.Dir), []string{"ID", "TIME", "CONVERSATION", "CALL", "FILES"}
	if all {
		folder, header = "", append(header, "PROJECT")
	}
	history, err := store.History(ctx, folder)
	if err != nil && len(history) == 0 {
		return err
	} else if err != nil {
		a.warnf("some calls may be missing: %v", err)
	}
	if limit > 0 {
		history = history[max(0, len(history)-limit):]
	}
	if len(history) == 0 && !asJSON {
		a.printf("No call has changed files here.\n")
		return nil
	}
	var calls []changedCall
	for _, record := range history {
		calls = append(calls, describeCall(record))
	}
	return printRows(a, asJSON, calls, header, func(c changedCall) []string {
		row := []string{c.ID, localTime(c.Time), conversation(c.Session), describeCommand(c.Tool, c.Command, c.Project), c.summary(), c.Project}
		return row[:len(header)]
	})
}

// fileVersion is one change of a file as --json prints it.
type fileVersion struct {
	ID         string    `json:"id,omitempty"` // of the call; none if the change was made between calls
	Time       time.Time `json:"time"`
	Session    string    `json:"session,omitempty"`
	Command    string    `json:"command,omitempty"`
	Change     string    `json:"change"`
	SizeBefore int64     `json:"size_before"`
	Size       int64     `json:"size"`
}

func (a *App) listVersions(ctx context.Context, store *saved.Store, file string, asJSON bool) error {
	revisions, err := store.Revisions(ctx, saved.RealPath(a.Dir, file))
	if err != nil {
		return err
	}
	if len(revisions) == 0 && !asJSON {
		a.printf("No change of %s is recorded.\n", utils.Printable(file))
		return nil
	}
	var versions []fileVersion
	for _, r := range revisions {
		version := fileVersion{Time: r.Seen, Change: r.Verb(), SizeBefore: r.Before.Size, Size: r.After.Size}
		if r.Call != nil {
			version.ID, version.Session, version.Command = r.Call.ID, r.Call.Session, describeCommand(r.Call.Tool, r.Call.Command, string(r.Call.Root))
		}
		versions = append(versions, version)
	}
	return printRows(a, asJSON, versions, []string{"ID", "TIME", "CONVERSATION", "CHANGE", "BYTES", "CALL"}, func(v fileVersion) []string {
		sizes := strconv.FormatInt(v.SizeBefore, 10) + " -> " + strconv.FormatInt(v.Size, 10)
		return []string{cmp.Or(v.ID, "-"), localTime(v.Time), conversation(v.Session), v.Change, sizes, cmp.Or(v.Command, "(between calls)")}
	})
}
