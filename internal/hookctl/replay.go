package hookctl

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/hookctl/tune"
	"github.com/hookrail/hookrail/pkg/utils"
)

const todaysDisk = "Files and git state are today's, not those at the time of each call."

func (a *App) replayCommand() *ffcli.Command {
	flags := newFlags("replay")
	options, since, limit, asJSON := chainFlags(flags), sinceFlag(flags), limitFlag(flags, 20), jsonFlag(flags)
	return &ffcli.Command{
		Name:       "replay",
		ShortUsage: "hookctl replay [OPTIONS] [PATH...]",
		ShortHelp:  "Show what the hooks would have stopped in past conversations",
		LongHelp: `PATH is a transcript or a folder of them; the default is all of yours, from Claude Code, Codex and Gemini.
No call is run.
` + todaysDisk + `

  hookctl replay --since 30d
  hookctl replay --hook "bash-block -cmd 'git push'"`,
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			chain, err := a.chainOrDefaults(options)
			if err = cmp.Or(err, chain.Err()); err != nil {
				return err
			}
			transcripts, err := a.transcripts(operands, *since)
			if err != nil {
				return err
			}
			progress, finish := a.replayProgress(transcripts)
			replay := tune.Replay{Chain: chain, Env: a.Env, Dir: a.Dir, Since: *since, Limit: int(*limit), Progress: progress}
			outcome, err := replay.Run(ctx, transcripts)
			finish()
			switch {
			case err != nil:
				return err
			case *asJSON:
				return a.printJSON(struct {
					tune.Outcome
					Note string `json:"note"`
				}{outcome, todaysDisk})
			}
			return a.printReplay(outcome)
		},
	}
}

func (a *App) transcripts(operands []string, since time.Time) ([]tune.Transcript, error) {
	var paths, searched []string
	for _, operand := range operands {
		paths = append(paths, utils.Abs(a.Dir, operand))
	}
	for _, c := range client.All() {
		if dir := c.Settings.Dir(a.Env); len(operands) == 0 && c.Transcript.Calls != nil && dir != "" {
			folders, _ := fs.Glob(os.DirFS(dir), c.Transcript.Folder) // the pattern is valid
			for _, folder := range folders {
				paths = append(paths, filepath.Join(dir, folder))
			}
			searched = append(searched, filepath.Join(dir, c.Transcript.Folder))
		}
	}
	found, err := tune.FindTranscripts(paths, since)
	if len(paths) == 0 {
		err = fmt.Errorf("there is no past conversation in %s", strings.Join(searched, ", "))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; name a transcript, or a folder of them", err)
	}
	return found, nil
}

// replayProgress rewrites one line on a terminal, and elsewhere prints one every few seconds.
func (a *App) replayProgress(transcripts []tune.Transcript) (update func(read int64, calls int), finish func()) {
	total := int64(1)
	for _, transcript := range transcripts {
		total += transcript.Size
	}
	interval, end, erase := 2*time.Second, "\n", ""
	if isTerminal(a.Stderr) {
		interval, end, erase = 100*time.Millisecond, "\r", "\x1b[K"
	}
	last := time.Now()
	return func(read int64, calls int) {
		if time.Since(last) >= interval {
			last = time.Now()
			_, _ = fmt.Fprintf(a.Stderr, "Replaying: %d%%, %s%s", min(100*read/total, 100), utils.Plural(calls, "call"), end)
		}
	}, func() { _, _ = fmt.Fprint(a.Stderr, erase) }
}

func (a *App) printReplay(o tune.Outcome) error {
	stops := o.Deny + o.Ask + o.Hold
	a.printf("%s in %s: %d would be stopped (%.2f%%), %d denied and %d asked about.\n",
		utils.Plural(o.Calls, "call"), utils.Plural(o.Transcripts, "transcript"), stops, 100*float64(stops)/float64(max(o.Calls, 1)), o.Deny, o.Ask)
	if o.Hold > 0 {
		a.printf("The stops include %s: a failed call's output has a secret that cannot be redacted, which ends the turn.\n", utils.Plural(o.Hold, "hold"))
	}
	if o.Redacted > 0 {
		a.printf("The output of %s would be redacted, and the run would go on.\n", utils.Plural(o.Redacted, "failed command"))
	}
	if o.Allow > 0 {
		a.printf("%d would be approved without a prompt.\n", o.Allow)
	}
	if o.Skipped > 0 {
		a.printf("Skipped %s.\n", utils.Plural(o.Skipped, "damaged or malformed line"))
	}
	err := a.printRuleCounts(o.Rules)
	if len(o.Stops) > 0 && err == nil {
		a.printf("\n")
		err = a.printRecords(false, o.Stops)
	}
	if len(o.Stops) < stops {
		a.printf("These are the latest %d; --limit 0 lists all.\n", len(o.Stops))
	}
	a.printf("\n%s\n", todaysDisk)
	if o.FolderGone > 0 {
		a.printf("%d of the stopped calls ran in a folder that no longer exists.\n", o.FolderGone)
	}
	return err
}
