package hookctl

import (
	"errors"
	"flag"
	"slices"

	"github.com/google/shlex"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/pkg/utils"
)

var errNoHooks = errors.New("no hook is installed; run `hookctl install`, or pass --defaults or --hook")

// chainOptions choose the hooks that judge: the installed ones, or a policy on trial.
type chainOptions struct {
	trials   []string
	defaults bool
}

func chainFlags(flags *flag.FlagSet) *chainOptions {
	var options chainOptions
	utils.RepeatFlag(flags, &options.trials, "hook", "judge with `'HOOK FLAGS'` instead of the installed hooks; repeatable")
	flags.BoolVar(&options.defaults, "defaults", false, "judge with the default hooks instead of the installed ones")
	return &options
}

func (o *chainOptions) given() bool { return o.defaults || len(o.trials) > 0 }

// chain loads the chosen hooks. An installed one with broken flags stays in it; see [catalog.Chain.Err].
func (a *App) chain(options *chainOptions) (chain catalog.Chain, err error) {
	if options.defaults {
		chain = catalog.Defaults(a.place())
	}
	for _, trial := range options.trials {
		words, err := shlex.Split(trial)
		if err != nil || len(words) == 0 {
			return nil, usageErrorf("--hook %s: write a hook's name and flags, with balanced quotes", trial)
		}
		chain = append(chain, catalog.Trial(words[0], words[1:], a.place()))
	}
	err = chain.Err()
	for _, name := range client.Names() { // the first client that has any
		if err == nil && len(chain) == 0 && !options.given() {
			chain, err = catalog.Installed(a.place(), name)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(chain) == 0 {
		return nil, errNoHooks
	}
	a.warnAboutPolicy(chain)
	return slices.DeleteFunc(chain, func(l catalog.Loaded) bool {
		entry, _ := catalog.Lookup(l.Name) // each was loaded by that name
		if entry.SendsCalls {
			a.warnf("%s is left out, since it would send each call to a model", l.Name)
		}
		return entry.SendsCalls
	}), nil
}

// chainOrDefaults is for the subcommands that are of use before anything is installed.
func (a *App) chainOrDefaults(options *chainOptions) (catalog.Chain, error) {
	chain, err := a.chain(options)
	if errors.Is(err, errNoHooks) {
		a.warnf("no hook is installed, so the default ones judge")
		return a.chain(&chainOptions{defaults: true})
	}
	return chain, err
}

// warnAboutPolicy says which flags and lines of policy files have no part in the verdicts that follow.
func (a *App) warnAboutPolicy(chain catalog.Chain) {
	var told []string
	for _, l := range chain {
		if l.Err != nil {
			continue
		}
		for _, warning := range l.In(a.place()).Warnings() {
			if !slices.Contains(told, warning) {
				a.warnf("%s", warning)
				told = append(told, warning)
			}
		}
	}
}
