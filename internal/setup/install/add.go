package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Add registers one more instance of a hook.
type Add struct {
	Target
	Hook  string
	Flags []Flag
}

func (a Add) fill(p *Plan) error {
	entry, err := catalog.Lookup(a.Hook)
	if err != nil {
		return err
	}
	d, err := p.openToAdd(a.Target)
	if err != nil {
		return err
	}
	d.chooseForm(AsInstalled)
	if err := p.useInstalled(a.Hook); err != nil {
		return err
	}
	args, err := p.anchor(a.Flags, a.Scope)
	if err != nil {
		return err
	}
	if len(args) == 0 || slices.Equal(args, entry.Args) {
		args = entry.StartArgs()
	}
	r, err := d.register(entry, d.record.addTo(withDialect(a.Client, args)), true)
	excepts := slices.ContainsFunc(a.Flags, Flag.IsException)
	if errors.Is(err, hook.ErrNoRules) || err != nil && excepts && p.wouldExtend(d, entry, args) {
		return fmt.Errorf("%w; to give these flags to the installed %s, use `hookctl add --extend`", err, a.Hook)
	}
	if err != nil {
		return err
	}
	// Beside a rule of the instance's own, an exception is plainly meant for that.
	if excepts && !slices.ContainsFunc(a.Flags, func(f Flag) bool { return utils.HasField("cmd ask deny default policy", f.Name) }) {
		p.notef("-allow and -off hold for this instance alone; `hookctl add --extend` gives them to the installed %s.", a.Hook)
	}
	present := slices.DeleteFunc(d.ours(a.Hook), func(h settings.Handler) bool { return !slices.Equal(argsOf(h), r.args) })
	if d.complete(r, present) && d.record.other(a.Hook, r.args) == nil {
		isMain := slices.Equal(args, entry.StartArgs()) && d.record.main(a.Hook) == nil
		d.record.Entries = append(d.record.Entries, owned{Hook: a.Hook, Args: r.args, Main: isMain})
		d.record.Removed = slices.DeleteFunc(d.record.Removed, func(name string) bool { return isMain && name == a.Hook })
	}
	return d.finish()
}

// IsException reports whether a flag lifts rules, which it does only in its own instance.
func (f Flag) IsException() bool { return f.Name == "allow" || f.Name == "off" }

// wouldExtend reports whether a hook's main instance accepts args as further flags.
func (p *Plan) wouldExtend(d *draft, entry catalog.Entry, args []string) bool {
	return slices.ContainsFunc(d.mains(entry), func(h settings.Handler) bool {
		return catalog.Trial(entry.Name, slices.Concat(argsOf(h), args), p.Place).Err == nil
	})
}

// useInstalled leaves the installed binaries as they are, unless the hook is not among them.
func (p *Plan) useInstalled(name string) error {
	if prefix := p.manifest.Prefix; prefix != "" && utils.Exists(filepath.Join(hooksDirOf(prefix), name)) {
		p.usePrefix(prefix)
		return nil
	}
	return p.placeBinaries("", []string{name})
}
