package presets

import (
	"slices"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
)

func TestLanguagePresetsAlone(t *testing.T) {
	ctx, world := newWorld(t)
	const (
		python = `python3 -c "import os; os.system('git reset --hard')"`
		node   = `node -e "fs.rmSync(os.homedir(), {recursive: true})"`
		perl   = `perl -e 'system("rm -rf ~")'`
	)
	for _, test := range []struct {
		preset, command string
		stops           bool
	}{
		{"python-safety", python, true}, {"python-safety", perl, true}, {"python-safety", node, false}, {"python-safety", "git reset --hard", false},
		{"python-safety", `python3 -c "import os; os.system('gh auth token')"`, true}, {"python-safety", "gh auth token", false},
		{"javascript-safety", node, true}, {"javascript-safety", perl, true}, {"javascript-safety", python, false},
	} {
		found := detector.Analyze(ctx, test.command, detector.Env{Dir: world.Project, Vars: world.Env})
		stops := false
		for range (Selection{Names: []string{test.preset}, IsOff: func(string) bool { return false }}).Apply(&Case{
			Facts: found, Ctx: ctx, Env: world.Env, Places: place.At(world.Env, world.Project),
		}) {
			stops = true
		}
		if stops != test.stops {
			t.Errorf("%s alone: stops is %v for %s", test.preset, stops, test.command)
		}
	}
}

func TestBranchesOnFlags(t *testing.T) {
	ctx, world := newWorld(t)
	const (
		wipe     = "shutil.rmtree('app')\n"
		argv     = "import sys, shutil\nif '--wipe' in sys.argv:\n    "
		argparse = "import argparse, shutil\np = argparse.ArgumentParser()\np.add_argument('--wipe', action='store_true')\nargs = p.parse_args()\n"
		node     = "if (process.argv.includes('--wipe')) { require('fs').rmSync('app', {recursive: true}) }\n"
	)
	for _, test := range []struct {
		code, run string
		deletes   bool
	}{
		{argv + wipe, "python3 s", false}, {argv + wipe, "python3 s --wipe", true}, {argv + wipe, `python3 s "$FLAG"`, true},
		{argv + "pass\nelse:\n    " + wipe, "python3 s", true}, {argv + "pass\n" + wipe, "python3 s", true},
		{"import sys, shutil\nif '--keep' not in sys.argv: " + wipe, "python3 s", true},
		{argparse + "if args.wipe: " + wipe, "python3 s", false}, {argparse + "if args.wipe: " + wipe, "python3 s --wipe", true},
		{argparse + "if not args.wipe: " + wipe, "python3 s", true}, {argparse + "if args.wipe or stale(): " + wipe, "python3 s", true},
		{argparse + "if stale() or old() and args.wipe: " + wipe, "python3 s", true},
		{node, "node s", false}, {node, "node s --wipe", true},
	} {
		found := detector.Analyze(ctx, "cat > s <<'END'\n"+test.code+"END\n"+test.run, detector.Env{Dir: world.Project, Vars: world.Env})
		if deletes := slices.ContainsFunc(found.Accesses, func(a *facts.Access) bool { return a.Role == program.Delete }); deletes != test.deletes {
			t.Errorf("%s: deletes is %v for\n%s", test.run, deletes, test.code)
		}
	}
}
