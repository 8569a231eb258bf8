package tune

import (
	"cmp"
	"context"
	"hash/maphash"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// batchBytes is how much of a transcript one worker takes at a time.
const batchBytes = 128 << 10

// Replay judges past calls with a chain of hooks, and runs none of them.
type Replay struct {
	Chain    catalog.Chain
	Env      utils.Env
	Dir      string // where calls are judged until a transcript names its folder
	Since    time.Time
	Limit    int                         // how many of the latest stops to keep; 0 keeps all
	Progress func(read int64, calls int) // called often, from one goroutine
}

// Outcome is what a replay found.
type Outcome struct {
	Transcripts int            `json:"transcripts"`
	Calls       int            `json:"calls"`
	Deny        int            `json:"deny"`
	Ask         int            `json:"ask"`
	Allow       int            `json:"allow"`
	Hold        int            `json:"hold"`       // failed calls whose output would end the turn, since it holds a secret that cannot be redacted
	Redacted    int            `json:"redacted"`   // failed commands whose secret would be redacted instead
	Skipped     int            `json:"skipped"`    // damaged lines, and calls that the client would have refused as malformed
	FolderGone  int            `json:"folderGone"` // stops of calls whose working directory no longer exists
	Rules       []*RuleCount   `json:"rules"`
	Stops       []audit.Record `json:"stops"`
}

// project is the chain and environment for the transcripts of one project.
type project struct {
	chain catalog.Chain
	env   utils.Env
}

type batch struct {
	*project
	calls    []client.PastCall
	failures []failure
}

// tally collects the workers' results.
type tally struct {
	sync.Mutex
	Outcome
	summary Summary
	latest  Latest
}

// Run streams the transcripts through parallel workers. The outcome does not depend on their timing.
func (r *Replay) Run(ctx context.Context, transcripts []Transcript) (Outcome, error) {
	// Little stays alive, so the default would collect every few calls.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	ctx = git.WithCache(ctx)
	total := &tally{latest: Latest{Limit: r.Limit}}
	batches := make(chan batch)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for b := range batches {
				for _, call := range b.calls {
					total.judge(ctx, b.project, call)
				}
				for _, f := range b.failures {
					total.judgeFailure(ctx, b.project, f)
				}
			}
		})
	}
	in := reader{Replay: r, batches: batches, seed: maphash.MakeSeed(), seen: map[uint64]bool{}, projects: map[string]*project{}}
	var err error
	for i := 0; i < len(transcripts) && err == nil; i++ {
		err = in.read(ctx, transcripts[i].Path)
	}
	close(batches)
	workers.Wait()
	total.Transcripts, total.Skipped = len(transcripts), total.Skipped+in.damaged
	total.Rules, total.Stops = total.summary.Rules(), total.latest.Records()
	return total.Outcome, err
}

func (t *tally) judge(ctx context.Context, p *project, call client.PastCall) {
	event, err := call.Event(p.env)
	if err != nil || !filepath.IsAbs(call.Cwd) {
		t.Lock()
		defer t.Unlock()
		t.Skipped++
		return
	}
	opinion := catalog.Strictest(p.chain.Opinions(ctx, event))
	var record audit.Record
	if opinion.Verdict >= hook.Ask {
		event.SessionID = call.Session
		record = opinion.By.Hook.Record(event, opinion.Decision, call.Time)
		_, err = os.Stat(call.Cwd)
	}
	t.Lock()
	defer t.Unlock()
	t.Calls++
	switch opinion.Verdict {
	case hook.Pass:
		return
	case hook.Allow:
		t.Allow++
		return
	case hook.Ask:
		t.Ask++
	case hook.Deny:
		t.Deny++
	}
	if err != nil {
		t.FolderGone++
	}
	t.summary.Add(record)
	t.latest.Add(record)
}

// reader turns transcripts into batches.
type reader struct {
	*Replay
	batches        chan<- batch
	seed           maphash.Seed
	seen           map[uint64]bool // a resumed conversation repeats the calls of the one before
	projects       map[string]*project
	bytes          int64
	calls, damaged int
}

func (r *reader) read(ctx context.Context, path string) error {
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var next batch
	var turn turn
	size, cwd, session := 0, cmp.Or(folderOf(path), r.Dir), ""
	err = eachLine(file, func(line []byte) bool {
		r.bytes += int64(len(line))
		calls, ok := callsIn(line)
		if !ok {
			r.damaged++
		}
		if len(calls) > 0 {
			next.failures = append(next.failures, turn.takeFailures()...)
		} else {
			size += turn.read(line)
		}
		for _, call := range calls {
			cwd, session = cmp.Or(call.Cwd, cwd), cmp.Or(call.Session, session)
			if call.Cwd, call.Session = cwd, session; call.Tool == "" {
				continue
			}
			if next.project == nil {
				next.project = r.projectAt(call.Cwd)
			}
			if r.isNew(call) {
				next.calls, size = append(next.calls, call), size+len(line)
				turn.await(call)
			}
		}
		if size >= batchBytes {
			r.batches <- next
			next.calls, next.failures, size = nil, nil, 0
			r.Progress(r.bytes, r.calls)
		}
		return ctx.Err() == nil
	})
	next.failures = append(next.failures, turn.takeFailures()...)
	r.batches <- next
	r.Progress(r.bytes, r.calls)
	if err == nil {
		err = ctx.Err()
	}
	return err
}

func (r *reader) isNew(call client.PastCall) bool {
	key := maphash.Comparable(r.seed, [...]string{call.ID, call.Tool, string(call.Input)})
	if call.Time.Before(r.Since) || call.ID != "" && r.seen[key] {
		return false
	}
	r.seen[key] = true
	r.calls++
	return true
}

// projectAt takes the folder of a transcript's first call for the one that the client was started in.
func (r *reader) projectAt(dir string) *project {
	if known := r.projects[dir]; known != nil {
		return known
	}
	place := settings.InProject(strings.Clone(dir), r.Env)
	p := &project{slices.Clone(r.Chain), place.Env}
	for i, l := range p.chain {
		// A flag such as -root ${CLAUDE_PROJECT_DIR} moves with the project; a config file that is not there stays.
		if !slices.Equal(l.Args, l.Call.Args()) {
			if moved := l.With(place); moved.Err == nil {
				p.chain[i] = moved
			}
		}
	}
	r.projects[place.Project] = p
	return p
}
