package install

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Change gives an installed instance more flags, fewer, or other ones.
type Change struct {
	Instance settings.Instance
	Flags    []Flag
	Replace  bool
	Drop     bool
}

func (c Change) fill(p *Plan) error {
	d, entry, handlers, err := p.openInstance(c.Instance)
	if err != nil {
		return err
	}
	if err := p.useInstalled(entry.Name); err != nil {
		return err
	}
	given, err := p.anchor(c.Flags, c.Instance.Scope)
	if err != nil {
		return err
	}
	args := c.Instance.Call.Args()
	recorded := d.recordOf(entry.Name, handlers[0], d.mains(entry))
	switch at := indexOfRun(args, given); {
	case c.Replace:
		// Flags that hold no rule are refused, although with the policy file they would load.
		keepsFile := catalog.NamesProjectFile(args) && catalog.Trial(entry.Name, given, p.Place).Err == nil
		if args = withDialect(c.Instance.Client, given); keepsFile {
			args = entry.WithProjectFile(args)
		}
		args = d.record.addTo(args)
	case c.Drop && at >= 0:
		args = slices.Delete(args, at, at+len(given))
	case !c.Drop && at < 0:
		args = slices.Concat(args, given)
	case !c.Drop:
		args = withoutTrial(args, at+len(given))
	}
	for _, h := range handlers {
		if err := d.update(entry, h, args); err != nil {
			return err
		}
	}
	if recorded != nil {
		recorded.Args = args
	}
	return d.finish()
}

// Remove drops one instance.
type Remove struct{ Instance settings.Instance }

func (r Remove) fill(p *Plan) error {
	d, entry, handlers, err := p.openInstance(r.Instance)
	if err != nil {
		return err
	}
	for _, h := range handlers {
		if err := d.refuseMixed(h); err != nil {
			return err
		}
	}
	mains := d.mains(entry)
	if entry.Default && contains(mains, handlers[0]) {
		addOnce(&d.record.Removed, entry.Name)
	}
	d.record.forget(d.recordOf(entry.Name, handlers[0], mains))
	for _, h := range handlers {
		d.discard(h)
	}
	return d.finish()
}

// refuseMixed returns an error for an entry that runs something beside its hook, which would be lost with it.
func (d *draft) refuseMixed(h settings.Handler) error {
	own, _ := h.Hook()
	if hasOwnCommand(h, func(call settings.Call) bool { return slices.Equal(call, own) }) {
		return fmt.Errorf("an entry in %s runs another command beside %s, so nothing was changed; edit it by hand: %s",
			d.file.Path, own.Name(), utils.Printable(h.JSON.Field("command").Text()))
	}
	return nil
}

// Mains returns those among the instances of one hook that [Install] looks after.
func (in Installer) Mains(instances []Numbered) (mains []Numbered) {
	p, err := in.newPlan()
	if err != nil {
		return nil
	}
	inFile := map[settings.File][]settings.Handler{}
	for _, n := range instances {
		if _, known := inFile[n.File]; !known {
			inFile[n.File] = nil
			if d, entry, _, err := p.openInstance(n.Instance); err == nil {
				inFile[n.File] = d.mains(entry)
			}
		}
		isInstance := func(h settings.Handler) bool {
			call, _ := h.Hook()
			return isSameCall(call, n.Call)
		}
		if slices.ContainsFunc(inFile[n.File], isInstance) {
			mains = append(mains, n)
		}
	}
	return mains
}

// openInstance finds an instance again, in the file as it is now.
func (p *Plan) openInstance(instance settings.Instance) (*draft, catalog.Entry, []settings.Handler, error) {
	entry, err := catalog.Lookup(instance.Name)
	if err != nil {
		return nil, entry, nil, err
	}
	switch instance.Scope {
	case settings.Plugin:
		return nil, entry, nil, errors.New("a plugin's hooks are fixed; to have your own, run `hookctl install` and disable the plugin")
	case settings.Managed:
		return nil, entry, nil, fmt.Errorf("%s is managed by an administrator, and hookctl does not edit it", instance.Path)
	}
	d, err := p.open(instance.File)
	if err != nil {
		return nil, entry, nil, err
	}
	for _, now := range p.InstancesAmong(d.file, d.handlers) {
		if isSameCall(now.Call, instance.Call) {
			return d, entry, now.Handlers, nil
		}
	}
	return nil, entry, nil, fmt.Errorf("%s is no longer in %s", instance, instance.Path)
}

// isSameCall compares the words, wherever they stand.
func isSameCall(a, b settings.Call) bool {
	return slices.EqualFunc(a, b, func(a, b settings.Word) bool { return a.Value == b.Value })
}
