package hookctl

import (
	"cmp"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

// targetFlags defines --client and --scope. What is not given stays "".
func targetFlags(flags *flag.FlagSet) *install.Target {
	var target install.Target
	flags.Var(&target.Client, "client", "the `CLIENT`: "+client.Choices())
	flags.Var(&target.Scope, "scope", "whose settings: `SCOPE` is user, project (shared with teammates), local (yours, in this project) or managed (all users of the machine)")
	return &target
}

func withDefaults(target install.Target) install.Target {
	return install.Target{Client: cmp.Or(target.Client, client.Default), Scope: cmp.Or(target.Scope, settings.User)}
}

func inTarget(target install.Target, n install.Numbered) bool {
	return cmp.Or(target.Client, n.Client) == n.Client && cmp.Or(target.Scope, n.Scope) == n.Scope
}

// hookFlags returns a hook's flags from args, and gives those that only hookctl knows, and -client, to options.
func (a *App) hookFlags(name string, args []string, options *flag.FlagSet) ([]install.Flag, error) {
	defined, err := a.flagsOf(name)
	if err != nil {
		return nil, err
	}
	var flags []install.Flag
	for _, f := range install.SplitFlags(args, defined, options) {
		if f.Name != "client" && (f.Name == "" || defined.Lookup(f.Name) != nil) {
			flags = append(flags, f)
		} else if err := options.Parse(f.Words); err != nil {
			return nil, usageError{err}
		}
	}
	return flags, nil
}

func (a *App) flagsOf(name string) (*flag.FlagSet, error) {
	entry, err := catalog.Lookup(name)
	if err != nil {
		return nil, err
	}
	instance, _ := entry.Load([]string{"-h"}, a.Env)
	return instance.FlagSet(), nil
}

// instancesNamed returns the instances that an operand stands for: one by its number, or all of a hook.
func (a *App) instancesNamed(operand string) (name string, found []install.Numbered, err error) {
	all, unreadable := a.installer().List()
	if id, err := strconv.Atoi(operand); err == nil {
		if id < 1 || id > len(all) {
			return "", nil, cmp.Or(unreadable, fmt.Errorf("there is no instance %d; `hookctl list` shows the numbers", id))
		}
		return all[id-1].Name, all[id-1 : id], nil
	}
	for _, n := range all {
		if n.Name == operand {
			found = append(found, n)
		}
	}
	if len(found) == 0 && unreadable != nil {
		return "", nil, unreadable
	}
	return operand, found, nil
}

// theOne returns the only one of candidates.
func theOne(name string, candidates []install.Numbered) (settings.Instance, error) {
	switch len(candidates) {
	case 0:
		return settings.Instance{}, fmt.Errorf("no such instance of %s is installed; `hookctl list` shows them", name)
	case 1:
		return candidates[0].Instance, nil
	}
	var choices []string
	for _, n := range candidates {
		choices = append(choices, fmt.Sprintf("%d is %s (%s, %s)", n.ID, n, n.Client, n.Scope))
	}
	return settings.Instance{}, fmt.Errorf("several instances match, so name one by its number: %s", strings.Join(choices, "; "))
}

// everyInstance returns the hooks of all clients, in the order of `hookctl list`.
func (a *App) everyInstance() (all catalog.Chain) {
	numbered, err := a.installer().List()
	if err != nil {
		a.warnf("%v", err)
	}
	for _, instance := range numbered {
		all = append(all, instance.Loaded)
	}
	return all
}
