package program

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// everyPackage is the filter that selects all members of a workspace.
func everyPackage() []word.Word { return []word.Word{word.Plain("*")} }

// chosenPackages returns the members of the workspace that --filter selects, or all of them without it.
func (e *Effects) chosenPackages() []manifest {
	if e.Has("--filter") {
		return e.packages(nil)
	}
	return e.packages(everyPackage())
}

func (e *Effects) runInEachPackage(members []manifest, scripts []word.Word) {
	for _, member := range members {
		for _, script := range scripts {
			e.runScript(member, script.Text, nil, true)
		}
	}
}

// moveToPackages repeats what the call runs in the folder of each member. Without members it stays where it is.
func (e *Effects) moveToPackages(members []manifest, runs []Run) []Run {
	var moved []Run
	for _, member := range members {
		for _, run := range runs {
			if run.Dir = member.dir; e.Spend(taskCost) {
				moved = append(moved, run)
			}
		}
	}
	if moved == nil {
		return runs
	}
	return moved
}

// execsInPackages is for the exec of npm and pnpm, which takes the same options as their run.
func execsInPackages(e *Effects) {
	if len(e.Runs) > 0 && e.Has("--workspaces --recursive --workspace --filter") {
		e.Runs = e.moveToPackages(e.packages(nil), e.Runs)
	}
}

func refineTurbo(e *Effects) {
	tasks := e.Operands
	if e.DashDash >= 0 {
		tasks = tasks[:e.DashDash]
	}
	if len(tasks) == 0 || e.Has("--dry-run --graph") {
		return
	}
	members := e.chosenPackages()
	for _, task := range tasks { // "run" is taken for a task too, which hardly any package has
		if owner, name, isOwned := strings.Cut(task.Text, "#"); isOwned {
			e.runInEachPackage(e.packages([]word.Word{task.With(owner)}), []word.Word{task.With(name)})
		} else {
			e.runInEachPackage(members, []word.Word{task})
		}
	}
}

func refineLerna(e *Effects) {
	switch e.Sub() {
	case "run":
		e.runInEachPackage(e.chosenPackages(), e.Operands[:min(1, len(e.Operands))])
	case "exec":
		e.Runs = e.moveToPackages(e.chosenPackages(), e.Runs)
	}
}

// refineNx follows the targets that are scripts in a package.json.
func refineNx(e *Effects) {
	target, project := e.Operand(0), e.Operand(1)
	switch target.Text {
	case "run-many", "affected":
		var targets []word.Word
		for _, list := range append(e.Values("--targets"), e.Operands[1:]...) {
			for name := range strings.SplitSeq(list.Text, ",") {
				targets = append(targets, list.With(name))
			}
		}
		e.runInEachPackage(e.packages(everyPackage()), targets)
		return
	case "run":
		owner, name, _ := strings.Cut(project.Text, ":")
		target, project = project.With(name), project.With(owner)
	}
	if project.Text != "" {
		e.runInEachPackage(e.packages([]word.Word{project}), []word.Word{target})
	}
}
