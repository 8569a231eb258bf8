package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

// SoleGateTerms is what --acknowledge agrees to.
const SoleGateTerms = "With sole-gate the hooks are the only permission layer, and they are an interlock, not a sandbox. " +
	"It belongs in a container or VM, and never on a machine with regulated data."

// Install puts the binaries in place and registers the default hooks, and those in With.
type Install struct {
	Target
	Prefix       string // "" for the one in use, or ~/.local
	With         []string
	Posture      Posture
	Acknowledged bool
	Notify       string // the command for every hook's -notify, "off" for none, or "" to keep what is there
	Form         Form
}

func (in Install) fill(p *Plan) error {
	for _, name := range in.With {
		if _, err := catalog.Lookup(name); err != nil {
			return fmt.Errorf("--with: %w", err)
		}
	}
	d, err := p.openToAdd(in.Target)
	if err != nil {
		return err
	}
	d.chooseForm(in.Form)
	wasSoleGate := d.record.SoleGate != nil
	if err := in.recordPosture(d); err != nil {
		return err
	}
	in.recordAbsence(d)
	wanted := in.wanted(d)
	if err := p.placeBinaries(in.Prefix, wanted); err != nil {
		return err
	}
	for _, entry := range catalog.All() {
		var mains []settings.Handler
		if slices.Contains(wanted, entry.Name) {
			mains = d.mains(entry)
			if err := in.keepMain(d, entry, mains, wasSoleGate); err != nil {
				return err
			}
		}
		for _, h := range d.ours(entry.Name) {
			if contains(mains, h) {
				continue
			}
			if err := in.keepOther(d, entry, h); err != nil {
				return err
			}
		}
	}
	return d.finish()
}

// keepOther looks after an entry that is not of a hook's main instance.
func (in Install) keepOther(d *draft, entry catalog.Entry, h settings.Handler) error {
	args := argsOf(h)
	if d.refuseMixed(h) == nil && catalog.Trial(entry.Name, args, d.plan.Place).Err == nil {
		args = in.withAbsence(args)
	}
	if recorded := d.record.other(entry.Name, argsOf(h)); recorded != nil {
		recorded.Args = args
	} else if d.record.other(entry.Name, args) == nil {
		d.record.Entries = append(d.record.Entries, owned{Hook: entry.Name, Args: args, Found: true})
	}
	return d.update(entry, h, args)
}

func (in Install) recordPosture(d *draft) error {
	switch {
	case in.Posture.drops(SoleGate):
		d.record.SoleGate = nil
	case !in.Posture.Has(SoleGate) || d.record.SoleGate != nil:
	case !in.Client.Can(client.Asks):
		return fmt.Errorf("sole-gate needs a client that lets a hook ask, which %s does not", in.Client)
	case in.Scope == settings.Project:
		return errors.New("sole-gate cannot be acknowledged for teammates; use --scope local or user")
	case !in.Acknowledged:
		return fmt.Errorf("--posture sole-gate: %s Add --acknowledge to agree", SoleGateTerms)
	default:
		user := cmp.Or(d.plan.Env.Get("USER"), d.plan.Env.Get("LOGNAME"), d.plan.Env.Home())
		d.record.SoleGate = &acknowledgement{time.Now().UTC().Truncate(time.Second), user, SoleGateTerms}
	}
	return nil
}

// wanted returns the hooks that are to have a main instance.
func (in Install) wanted(d *draft) (names []string) {
	for _, entry := range catalog.All() {
		asked := slices.Contains(in.With, entry.Name) || in.Posture.Has(SoleGate) && len(entry.SoleGate) > 0
		if asked {
			d.record.Removed = slices.DeleteFunc(d.record.Removed, func(name string) bool { return name == entry.Name })
		}
		switch {
		case slices.Contains(d.record.Removed, entry.Name):
			d.plan.notef("%s stays removed; `hookctl install --with %[1]s` brings it back.", entry.Name)
		case asked || entry.Default || d.record.main(entry.Name) != nil:
			names = append(names, entry.Name)
		}
	}
	return names
}

// keepMain registers a hook's main instance where it is missing. Of an existing one's flags
// it changes only the posture's, when a posture is named, and adds the one for the project's policy file.
func (in Install) keepMain(d *draft, entry catalog.Entry, mains []settings.Handler, wasSoleGate bool) error {
	withPosture := func(args []string) []string {
		at := indexOfRun(args, entry.SoleGate)
		switch {
		case at < 0 && (in.Posture.Has(SoleGate) || len(mains) == 0 && d.record.SoleGate != nil):
			return slices.Concat(args, entry.SoleGate)
		case at >= 0 && in.Posture.drops(SoleGate) && wasSoleGate:
			return slices.Delete(args, at, at+len(entry.SoleGate))
		}
		return args
	}
	args := d.record.addTo(withPosture(withDialect(in.Client, entry.StartArgs())))
	for _, h := range slices.Backward(mains) {
		args = in.withAbsence(withPosture(d.upgraded(entry, h)))
		if err := d.update(entry, h, args); err != nil {
			return err
		}
	}
	r, err := d.register(entry, args, entry.TellsIfMissing)
	if err != nil && len(mains) == 0 {
		return err
	}
	if recorded := d.record.main(entry.Name); recorded != nil {
		recorded.Args = args
	} else {
		d.record.Entries = append(d.record.Entries, owned{Hook: entry.Name, Args: args, Main: true, Found: len(mains) > 0})
	}
	if err == nil { // update has told the user about flags that they broke
		d.complete(r, mains)
	}
	return nil
}

// upgraded returns an entry's flags with the one for the project's policy file. An entry that is broken, or part of a command of the user's, stays as it is.
func (d *draft) upgraded(entry catalog.Entry, h settings.Handler) []string {
	args := argsOf(h)
	if d.refuseMixed(h) != nil || catalog.Trial(entry.Name, args, d.plan.Place).Err != nil {
		return args
	}
	return entry.WithProjectFile(args)
}
