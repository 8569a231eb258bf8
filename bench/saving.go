package main

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// savingTitle names the comparison of work-save with a shadow repository: a second git folder
// in which other tools run `git add -A && git write-tree` at each call.
const savingTitle = "work-save"

var savingSizes = []int{2_000, 20_000, 50_000, 500_000}

func savingName(files int) string { return fmt.Sprintf("%s/%d files", savingTitle, files) }

func sourcePath(i int) string { return fmt.Sprintf("src/part%d/module%d/file%d.go", i/1000, i/20, i) }

// sources returns a user whose project is packed like a clone, and has some uncommitted work.
func (w world) sources(files int) world {
	w = w.user(fmt.Sprint("saving", files), nil)
	random := rand.New(rand.NewPCG(1, 1))
	// git fast-import writes one pack, in a fraction of the time that git add takes.
	stream := must(os.CreateTemp(w.root, "stream"))
	defer os.Remove(stream.Name())
	commit := bufio.NewWriter(stream)
	fmt.Fprint(commit, "commit HEAD\ncommitter Bench <bench@example.com> now\ndata 7\nsources\nfrom HEAD^0\n")
	for i := range files {
		var text strings.Builder
		for range 5 + random.IntN(100) {
			fmt.Fprintf(&text, "\tvalue%d := compute(input, %d)\n", random.IntN(100), random.IntN(10_000))
		}
		w.write(sourcePath(i), text.String())
		fmt.Fprintf(commit, "M 644 inline %s\ndata %d\n%s\n", sourcePath(i), text.Len(), text.String())
	}
	check(errors.Join(commit.Flush(), stream.Close()))
	w.output(w.single("sh", "-c", `git -c pack.compression=1 fast-import --quiet --depth=0 --date-format=now <"$0" && git reset -q`, stream.Name()))
	for i := range 10 {
		w.write(sourcePath(i*7), "edited")
		w.write(fmt.Sprintf("drafts/%d.md", i), "draft")
	}
	time.Sleep(time.Second) // git reads again the files that are as new as its index
	w.output(w.single("git", "status"))
	return w
}

// settle gives each side of a comparison the same start: the project is in memory, and nothing waits to be written to the disk.
// A machine that is short of memory, or lends it to others, drops a large project from its cache within minutes.
func (w world) settle() {
	w.output(w.single("sh", "-c", "sync && find . -type f -print0 | xargs -0 -P 4 cat >/dev/null && sync"))
}

// savedCall is one call of a day's work, with what it does to the project.
type savedCall struct {
	command string
	effect  func(w world, round int)
}

// dayOfCalls has the share of reading calls that agents' real commands have, 56%, and errs towards those that may change anything.
func dayOfCalls() []savedCall {
	edit := func(w world, round int) { w.write(sourcePath(100), fmt.Sprint("round ", round, time.Now())) }
	calls := []savedCall{
		{"sed -i s/a/b/ " + sourcePath(100), edit}, {"echo x > " + sourcePath(100), edit}, {"mkdir -p docs && touch docs/plan.md", nil},
		{"npm test", nil}, {"go build ./...", nil}, {"pytest -q", nil}, {"make lint", nil}, {"cargo check", nil},
		{"npm run format", edit},
		{"./bin/generate", func(w world, round int) { w.write(fmt.Sprintf("drafts/made%d.md", round), fmt.Sprint(round)) }},
		{"git commit -qm step drafts", func(w world, _ int) { w.output(w.single("sh", "-c", "git add drafts && git commit -qm step drafts")) }},
	}
	for i := range 14 {
		calls = slices.Insert(calls, i*7/4, savedCall{command: []string{"git diff --stat", "cat main.go", "grep -n func main.go | head", "ls -la src"}[i%4]})
	}
	return calls
}

// savingResult holds work-save's figures beside the shadow repository's.
type savingResult struct {
	first, day      [2]time.Duration
	size            [2]int64
	slowest, status time.Duration // the call whose median is highest, and git status
	reading, empty  time.Duration // one event of a call that only reads, and an empty Go program
	firstPeak, peak int64
	hookctl         [4]time.Duration // changes, changes ID, undo and forget
}

func (w world) measureSaving(files int) (r savingResult) {
	const rounds = 3
	w = w.sources(files)
	defer os.RemoveAll(w.home)
	sink := must(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
	defer sink.Close()
	timed := func(j job) cost { return must(j.run(sink)) }
	events := func(command string) (before, after job) {
		call := bashCall(command, "ok\n")
		return w.hook("work-save", call.at(hook.PreToolUse)), w.hook("work-save", call.at(hook.PostToolUse))
	}
	store, shadowDir := filepath.Join(w.home, ".local/state/hookrail/saved"), filepath.Join(w.home, "shadow")
	w.output(w.single("git", "init", "-q", "--bare", shadowDir))
	inShadow := w.with("GIT_DIR", shadowDir).with("GIT_WORK_TREE", w.project)
	shadow := slices.Concat(inShadow.single("git", "add", "-A"), inShadow.single("git", "write-tree"))

	before, after := events("npm test")
	w.settle()
	r.firstPeak = w.peak(before)
	var firsts []cost
	for range rounds {
		check(os.RemoveAll(store))
		w.settle()
		firsts = append(firsts, timed(slices.Concat(before, after)))
	}
	w.settle()
	r.first = [2]time.Duration{median(firsts).wall, timed(shadow).wall}
	syscall.Sync()
	r.size = [2]int64{ownSize(store), ownSize(shadowDir)}
	r.peak = w.peak(slices.Concat(before, after))

	calls := dayOfCalls()
	costs, shadowCosts := make([][]cost, len(calls)), make([][]cost, len(calls))
	var status, reading, empty []cost
	for round := range rounds {
		for i, call := range calls {
			before, after := events(call.command)
			spent := timed(before)
			if call.effect != nil {
				call.effect(w, round)
			}
			spent.wall += timed(after).wall
			costs[i], shadowCosts[i] = append(costs[i], spent), append(shadowCosts[i], timed(shadow))
		}
		for range rounds {
			status = append(status, timed(w.single("git", "status", "--porcelain")))
		}
	}
	for i := range calls {
		r.day[0], r.day[1] = r.day[0]+median(costs[i]).wall, r.day[1]+median(shadowCosts[i]).wall
		r.slowest = max(r.slowest, median(costs[i]).wall)
	}
	read, _ := events("cat main.go")
	read, nothing := w.reinstalled(read), w.reinstalled(w.single(filepath.Join(w.helpers, "empty")))
	syscall.Sync()
	for range 500 {
		empty, reading = append(empty, timed(nothing)), append(reading, timed(read))
	}
	r.status, r.reading, r.empty = median(status).wall, median(reading).wall, median(empty).wall

	// The undo shows that the timed calls did save, and is timed itself.
	timed(before)
	check(os.RemoveAll(filepath.Join(w.project, "src/part0")))
	told := w.output(after)
	_, id, isTold := strings.Cut(told, "hookctl undo ")
	if !isTold {
		check(fmt.Errorf("no loss was told: %q", told))
	}
	for i, args := range [...][]string{{"changes"}, {"changes", id[:saved.IDLength]}, {"undo"}, {"forget", sourcePath(100)}} {
		r.hookctl[i] = timed(w.hookctl(args...)).wall
	}
	must(os.Stat(filepath.Join(w.project, sourcePath(999))))
	return r
}

// reinstalled returns a job that runs a fresh copy of its one program. Minutes of work on a large project push a
// binary out of memory, and it comes back in small pieces, from which it starts more slowly (see scripts/build).
func (w world) reinstalled(j job) job {
	p := j[0][0]
	fresh := filepath.Join(w.home, filepath.Base(p.argv[0]))
	check(os.WriteFile(fresh, must(os.ReadFile(p.argv[0])), 0o755))
	p.argv = append([]string{fresh}, p.argv[1:]...)
	return job{{p}}
}

// ownSize counts the disk blocks of a folder, without the files that it shares with the project through hard links.
func ownSize(dir string) (bytes int64) {
	const block = 4 << 10
	check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if stat := sys.StatOf(must(entry.Info())); entry.IsDir() || stat.Links == 1 {
			bytes += (stat.Size + block - 1) / block * block
		}
		return err
	}))
	return bytes
}

func (w world) printSaving(sizes []int) (err error) {
	defer catch(&err)
	rows := []string{
		"| Files", "|---", "| First save, beside the shadow repository", "| Its size on disk", "| 25 calls of a day, 14 of which only read",
		"| The slowest of those calls, beside `git status`", "| One event of a call that only reads, beside an empty Go program",
		"| Peak memory, of the first save and of a later one",
		"| `hookctl changes`", "| `hookctl changes ID`, for 1,000 removed files", "| `hookctl undo` of those", "| `hookctl forget`",
	}
	less := func(pair [2]time.Duration) string {
		return fmt.Sprintf("%s, %.1fx less than %s", milliseconds(pair[0]), float64(pair[1])/float64(pair[0]), milliseconds(pair[1]))
	}
	for _, files := range sizes {
		r := w.measureSaving(files)
		for i, cell := range []string{
			fmt.Sprint(files), "--:", less(r.first),
			fmt.Sprintf("%s, %.0fx less than %s", utils.Bytes(r.size[0]), float64(r.size[1])/float64(r.size[0]), utils.Bytes(r.size[1])), less(r.day),
			milliseconds(r.slowest) + ", " + ratio(r.slowest, r.status), milliseconds(r.reading) + ", " + ratio(r.reading, r.empty),
			utils.Bytes(r.firstPeak) + ", " + utils.Bytes(r.peak),
			milliseconds(r.hookctl[0]), milliseconds(r.hookctl[1]), milliseconds(r.hookctl[2]), milliseconds(r.hookctl[3]),
		} {
			rows[i] += " | " + cell
		}
	}
	fmt.Printf("\n### %s\n\n%s |\n", savingTitle, strings.Join(rows, " |\n"))
	return nil
}
