// Bench times hookrail's binaries as whole processes and prints Markdown tables.
// Run it with `make bench`, or `make bench RUN=regexp` for the cases whose "table/name" matches.
//
// Each run of a case follows a run of an empty Go program that was built the same way, so the
// ratio of their medians holds when the machine's speed drifts. To add a case, add an entry in cases.go.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

func main() {
	filter := flag.String("run", "", "time only the cases whose table/name matches `REGEXP`")
	budget := flag.Duration("time", time.Second, "how long to repeat each case")
	flag.Parse()
	if err := run(*filter, *budget); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(filter string, budget time.Duration) error {
	chosen, err := regexp.Compile("(?i)" + filter)
	if err != nil {
		return err
	}
	w, err := newWorld()
	if err != nil {
		return err
	}
	defer os.RemoveAll(w.root)

	fmt.Printf("%s/%s, %d cores, %s. Medians of whole processes, with the default presets and the audit log on.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	total, failed := 0, 0
	for _, table := range tables() {
		header := fmt.Sprintf("\n### %s\n\n| Case | Runs | Time | Empty Go | Ratio | CPU ratio | Peak RSS | Beside | Goal |\n|---|%s---|---|\n",
			table.title, strings.Repeat("--:|", 6))
		for _, c := range table.cases {
			if !chosen.MatchString(table.title + "/" + c.name) {
				continue
			}
			fmt.Print(header)
			header = ""
			total++
			result, err := w.measure(c, budget)
			if err != nil {
				failed++
				fmt.Printf("| %s | failed | | | | | | | |\n", c.name)
				fmt.Fprintf(os.Stderr, "bench: %s: %v\n", c.name, err)
				continue
			}
			fmt.Println(row(c, result))
		}
	}
	if chosen.MatchString(gitCountTitle) {
		total++
		if err := w.printGitCounts(); err != nil {
			return err
		}
	}
	if sizes := slices.DeleteFunc(slices.Clone(savingSizes), func(files int) bool { return !chosen.MatchString(savingName(files)) }); len(sizes) > 0 {
		total++
		if err := w.printSaving(sizes); err != nil {
			return err
		}
	}
	switch {
	case total == 0:
		return fmt.Errorf("no case matches %q; they are listed in bench/cases.go", filter)
	case failed > 0:
		return fmt.Errorf("%d of %d cases failed", failed, total)
	}
	return nil
}

func row(c benchCase, r result) string {
	var beside string
	if c.beside != nil {
		beside = fmt.Sprintf("%s of %s (%s)", ratio(r.own.wall, r.beside.wall), c.besideName, milliseconds(r.beside.wall))
	}
	return fmt.Sprintf("| %s | %d | %s | %s | %s | %s | %.1f MB | %s | %s |", c.name, r.runs,
		milliseconds(r.own.wall), milliseconds(r.empty.wall), ratio(r.own.wall, r.empty.wall), ratio(r.own.cpu, r.empty.cpu),
		float64(r.peak)/megabyte, beside, c.goal.judge(r, cmp.Or(c.besideName, "beside")))
}

func ratio(a, b time.Duration) string { return fmt.Sprintf("%.2fx", float64(a)/float64(b)) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

// goal is the most that a case should cost. A miss is reported and is no failure: timings vary.
type goal struct {
	empty, beside float64       // multiples of the empty program and of the job beside it, added up
	time          time.Duration // or an absolute time
	memory        int64
}

func (g goal) judge(r result, besideName string) string {
	limit := g.time + time.Duration(g.empty*float64(r.empty.wall)+g.beside*float64(r.beside.wall))
	var terms, parts []string
	if g.beside > 0 {
		terms = append(terms, fmt.Sprintf("%gx of %s", g.beside, besideName))
	}
	if g.empty > 0 {
		terms = append(terms, fmt.Sprintf("%gx", g.empty))
	}
	if g.time > 0 {
		terms = append(terms, g.time.String())
	}
	switch {
	case limit == 0:
	case r.empty.wall > r.empty.cpu*3/2:
		// Waiting for a core adds the same to both sides, which pulls every ratio toward 1.
		parts = append(parts, strings.Join(terms, " + ")+": machine too busy to tell")
	default:
		parts = append(parts, strings.Join(terms, " + ")+outcome(r.own.wall <= limit))
	}
	if g.memory > 0 {
		parts = append(parts, fmt.Sprintf("%d MB%s", g.memory/megabyte, outcome(r.peak <= g.memory)))
	}
	return strings.Join(parts, "; ")
}

func outcome(met bool) string {
	if met {
		return ": met"
	}
	return ": **missed**"
}
