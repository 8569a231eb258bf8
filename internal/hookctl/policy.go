package hookctl

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// policyReaders returns, for each place of a policy file, an instance that reads it: the installed one, or else a fresh install's.
func policyReaders(place settings.Place) (readers []*hook.Instance) {
	add := func(l catalog.Loaded) {
		isNew := func() bool {
			return !slices.ContainsFunc(readers, func(r *hook.Instance) bool { return r.Name == l.Name && r.ProjectConfig == l.Hook.ProjectConfig })
		}
		if l.Err == nil && l.Hook.ProjectConfig != "" && isNew() {
			readers = append(readers, l.Hook)
		}
	}
	installed, _ := install.Installer{Place: place}.List() // a broken settings file runs no hook
	for _, n := range installed {
		add(n.Loaded)
	}
	for _, entry := range catalog.All() {
		add(catalog.Trial(entry.Name, entry.StartArgs(), place))
	}
	return readers
}

// policyRoot returns the checkout whose policy files apply in dir, or would once they are written.
func (a *App) policyRoot(dir string) string {
	place := settings.PlaceAt(dir, a.Env)
	if root, found := hook.FindProject(&hook.Event{Cwd: place.Project, Env: place.Env}, hook.ProjectFolder); found {
		return utils.Resolve(root)
	}
	if top := utils.RepoRoot(dir); top != "" && !utils.Within(a.Env.Home(), top) {
		dir = top
	}
	return utils.Resolve(dir)
}

// policyRoots returns [App.policyRoot], and every other folder from dir up to the top of its repository that has
// policy files. Which of them a hook reads depends on where the client was started.
func (a *App) policyRoots(dir string) (roots []string) {
	root := a.policyRoot(dir)
	top := cmp.Or(utils.RepoRoot(utils.Resolve(dir)), root)
	for dir = utils.Resolve(dir); dir != top && utils.Within(dir, top); dir = filepath.Dir(dir) {
		if dir != root && len(install.PolicyFiles(dir)) > 0 {
			roots = append(roots, dir)
		}
	}
	if top != root && utils.Within(root, top) && len(install.PolicyFiles(top)) > 0 {
		roots = append(roots, top)
	}
	return append(roots, root)
}

// trustPolicy prints a project's policy files, and records exactly what it has printed.
func (a *App) trustPolicy(root string) error {
	record := trust.Policy{Dir: root, Digests: map[string]string{}}
	var warnings []string
	for _, reader := range policyReaders(settings.InProject(root, a.Env)) {
		if !utils.Exists(filepath.Join(root, reader.ProjectConfig)) {
			continue
		}
		f := reader.ReadProjectFile(root, reader.ProjectConfig, nil)
		for _, source := range f.Sources {
			if record.Digests[source.Name] == "" {
				a.printSource(source)
				record.Digests[source.Name] = trust.Digest(source.Text)
			}
		}
		f.Trusted = true
		warnings = append(warnings, reader.With(f).Warnings()...)
	}
	for _, name := range install.PolicyFiles(root) {
		if _, err := catalog.Lookup(strings.TrimSuffix(filepath.Base(name), ".conf")); err != nil && record.Digests[name] == "" {
			warnings = append(warnings, name+" is named after no hook of this version, so it does nothing")
		}
	}
	for _, warning := range warnings {
		a.warnf("%s", warning)
	}
	if len(record.Digests) == 0 {
		_, err := trust.ForgetPolicy(a.Env, root)
		return err
	}
	if err := record.Record(a.Env); err != nil {
		return err
	}
	a.printf("Trusted the content above, in %s. A change to it needs new trust.\n", utils.Printable(root))
	return nil
}

func (a *App) printSource(source hook.Source) {
	a.printf("%s\n", a.paint(bold, source.Name))
	for line := range strings.Lines(source.Text) {
		a.printf("  %s\n", utils.Printable(strings.ReplaceAll(strings.TrimSpace(line), "\t", " ")))
	}
}

func (a *App) ignorePolicy(root string) error {
	if err := (trust.Policy{Dir: root, Ignored: true}).Record(a.Env); err != nil {
		return err
	}
	a.printf("The policy files of %s are switched off for you. `hookctl trust --remove` brings back their deny and ask rules, and `hookctl trust` the rest.\n",
		utils.Printable(root))
	return nil
}

// policyEdit is a change to one hook's policy file in the project.
type policyEdit struct {
	reader   *hook.Instance
	root     string
	old      *hook.ProjectFile // nil if there is no file yet
	text     string
	newlines []string // the flags that were given, as lines
}

func (a *App) openPolicy(name string, flags []install.Flag) (*policyEdit, error) {
	e := &policyEdit{root: a.policyRoot(a.Dir)}
	if utils.Within(utils.Resolve(a.Env.Home()), e.root) {
		return nil, errors.New("this folder is no project; run this inside one")
	}
	readers := policyReaders(a.place())
	at := slices.IndexFunc(readers, func(r *hook.Instance) bool { return r.Name == name })
	if at < 0 {
		return nil, fmt.Errorf("%s has no flag that a project could set", name)
	}
	e.reader = readers[at]
	for _, f := range flags {
		if f.Name == "" {
			return nil, fmt.Errorf("%s: unexpected argument %q; quote a value that holds spaces", name, f.Words[0])
		}
		line, err := e.reader.ConfigLine(f.Name, a.installer().ValueInPolicy(f, e.path(), e.root))
		if err != nil {
			return nil, err
		}
		e.newlines = append(e.newlines, line)
	}
	if folder := filepath.Dir(e.path()); utils.Resolve(folder) != folder {
		return nil, fmt.Errorf("%s is a symbolic link; commit the folder itself", folder)
	}
	if utils.Exists(e.path()) {
		if e.old = e.reader.ReadProjectFile(e.root, e.reader.ProjectConfig, nil); len(e.old.Sources) == 0 {
			return nil, e.old.Problems[0]
		}
		e.text = e.old.Sources[0].Text
	}
	return e, nil
}

func (e *policyEdit) path() string { return filepath.Join(e.root, e.reader.ProjectConfig) }

// find returns the file's lines, and where the given ones stand in a row among them, or -1.
func (e *policyEdit) find() (lines []string, at int) {
	lines = slices.Collect(strings.Lines(e.text))
	isSame := func(a, b string) bool {
		nameA, valueA := hook.SplitConfigLine(strings.TrimSpace(a))
		nameB, valueB := hook.SplitConfigLine(b)
		return nameA == nameB && (valueA == valueB || valueA == "'"+valueB+"'" || valueA == `"`+valueB+`"`)
	}
	for at = len(lines) - len(e.newlines); at >= 0; at-- {
		if slices.EqualFunc(lines[at:at+len(e.newlines)], e.newlines, isSame) {
			break
		}
	}
	return lines, max(at, -1)
}

// endOfRule returns the end of the given lines, which stand at an index, and of those that say more about their rule.
func (e *policyEdit) endOfRule(lines []string, at int) int {
	end := at + len(e.newlines)
	for end < len(lines) && hook.DescribesRule(lines[end]) {
		end++
	}
	return end
}

// addToPolicy appends flags to the project's policy file, and sees to it that a hook reads the file.
func (a *App) addToPolicy(target install.Target, name string, flags []install.Flag, dryRun bool) error {
	e, err := a.openPolicy(name, flags)
	if err != nil {
		return err
	}
	text := e.text
	if lines, at := e.find(); at >= 0 {
		// Adding a rule again without -trial puts it in force.
		start, end := at+len(e.newlines), e.endOfRule(lines, at)
		text = strings.Join(slices.Concat(lines[:start], slices.DeleteFunc(slices.Clone(lines[start:end]), hook.IsTrial), lines[end:]), "")
	} else {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += strings.Join(e.newlines, "\n") + "\n"
	}
	if err := a.savePolicy(e, text, dryRun); err != nil {
		return err
	}
	installed, _ := catalog.Installed(a.place(), target.Client) // a broken settings file runs no hook
	installed = slices.DeleteFunc(installed, func(l catalog.Loaded) bool { return l.Name != name || l.Err != nil })
	switch {
	case len(installed) == 0:
		return a.carryOut(install.Add{Target: target, Hook: name}, dryRun)
	case !slices.ContainsFunc(installed, func(l catalog.Loaded) bool { return l.Hook.ProjectConfig != "" }):
		a.printf("%s Your %s does not read that file yet; `hookctl install` gives it the flag -%s.\n", a.paint(yellow, "Note:"), name, hook.ProjectFlag)
	}
	return nil
}

// removeFromPolicy undoes addToPolicy, and reports whether the file held the flags.
func (a *App) removeFromPolicy(name string, flags []install.Flag, dryRun bool) (held bool, err error) {
	e, _ := a.openPolicy(name, flags) // flags that no file could hold may still be those of an entry in the settings
	if e == nil {
		return false, nil
	}
	lines, at := e.find()
	if at < 0 {
		return false, nil
	}
	return true, a.savePolicy(e, strings.Join(slices.Delete(lines, at, e.endOfRule(lines, at)), ""), dryRun)
}

// savePolicy checks and writes the new text. The user trusts what they have typed themselves,
// so the result is recorded as trusted, unless it holds somebody else's lines that still wait for that.
func (a *App) savePolicy(e *policyEdit, text string, dryRun bool) error {
	if text == e.text {
		a.printf("Nothing to change.\n")
		return nil
	}
	f, record := e.reader.ReadProjectFile(e.root, e.reader.ProjectConfig, &text), trust.PolicyOf(a.Env, e.root)
	f.Trusted = true
	changed, knownProblems, othersWait := e.reader.With(f), 0, false
	if e.old != nil {
		e.old.Trusted = e.old.Matches(record)
		e.reader.With(e.old)
		knownProblems, othersWait = len(e.old.Problems), !e.old.Trusted && e.old.Waiting+len(e.old.Problems) > 0
	}
	if len(f.Problems) > knownProblems {
		return fmt.Errorf("nothing was changed: %w", slices.MaxFunc(f.Problems, func(a, b hook.Problem) int { return cmp.Compare(a.Line, b.Line) }))
	}
	for line := range strings.Lines(unified(e.path(), e.path(), e.text, text)) {
		a.printf("%s\n", utils.Printable(strings.TrimRight(line, "\n")))
	}
	for _, notice := range changed.Notices {
		a.printf("%s %s.\n", a.paint(yellow, "Note:"), utils.Printable(notice))
	}
	if dryRun {
		return nil
	}
	if err := install.WritePolicy(e.path(), text); err != nil {
		return err
	}
	if othersWait || record.Ignored {
		a.printf("Changed %s. You have not trusted the rest of it; `hookctl trust` prints and accepts all of it.\n", f.Name)
		return nil
	}
	digests := map[string]string{}
	maps.Copy(digests, record.Digests)
	for _, source := range f.Sources {
		digest := trust.Digest(source.Text)
		if source.Name != f.Name && digests[source.Name] != digest {
			a.printSource(source)
		}
		digests[source.Name] = digest
	}
	if err := (trust.Policy{Dir: e.root, Digests: digests}).Record(a.Env); err != nil {
		return err
	}
	a.printf("Changed and trusted %s. Commit it, and teammates accept it with `hookctl trust`.\n", f.Name)
	return nil
}
