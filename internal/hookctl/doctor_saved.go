package hookctl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// examineSavedWork reports the size and health of work-save's store, and what it does not cover here.
func (a *App) examineSavedWork(ctx context.Context, only hook.Client) (findings []install.Finding) {
	report := func(status install.Status, detail, fix string) {
		findings = append(findings, install.Finding{Status: status, Check: "saved work", Detail: detail, Fix: fix})
	}
	store, err := a.savedWork()
	if err != nil {
		report(install.Fault, err.Error(), "set HOME")
		return findings
	}
	dir := utils.Resolve(a.Dir)
	health := store.Health(ctx, dir)
	instances, _ := a.installer().List() // the other checks report broken settings
	findings = clientsWithoutSaving(instances, only)
	if !slices.ContainsFunc(instances, isWorkSave) && health.Projects == 0 && len(health.Faults) == 0 {
		return findings
	}
	report(install.OK, fmt.Sprintf("work-save's store holds %s of %s, for %s, in %s", utils.Bytes(health.Used), utils.Bytes(health.Limits.MaxSize),
		utils.Plural(health.Projects, "project"), store.Dir), "")
	for _, fault := range health.Faults {
		report(install.Fault, fault.Error(), "")
	}

	list := func(paths []string) string {
		const few = 5
		for i := range paths {
			paths[i] = utils.Relative(paths[i], dir)
		}
		if len(paths) > few {
			paths = append(paths[:few], fmt.Sprintf("and %d more", len(paths)-few))
		}
		return strings.Join(paths, ", ")
	}
	if health.OnlyNamed {
		report(install.OK, "not covered: this is a home or a huge folder, so only the files that a call names are saved", "")
	}
	if len(health.Unsaved) > 0 {
		var size int64
		var paths []string
		for _, file := range health.Unsaved {
			size, paths = size+file.Size, append(paths, file.Path)
		}
		report(install.Warn, fmt.Sprintf("not covered: %s too large to save, or unreadable: %s", utils.Bytes(size), list(paths)),
			"keep another copy, or raise the limit: hookctl add work-save -max-size 10GB")
	}
	if len(health.Generated) > 0 {
		report(install.OK, "not covered, since a tool makes them again: "+list(health.Generated), "")
	}
	if len(health.Forgotten) > 0 {
		report(install.OK, "not covered, since you had them forgotten: "+list(pathsOf(health.Forgotten)), "")
	}
	return findings
}

func isWorkSave(n install.Numbered) bool { return n.Name == "work-save" }

// clientsWithoutSaving warns of each client that has some of our hooks, but not work-save.
func clientsWithoutSaving(instances []install.Numbered, only hook.Client) (findings []install.Finding) {
	for _, c := range client.All() {
		own := slices.DeleteFunc(slices.Clone(instances), func(n install.Numbered) bool { return n.Client != c.Name })
		if isWanted := only == "" || only == c.Name; isWanted && len(own) > 0 && !slices.ContainsFunc(own, isWorkSave) {
			findings = append(findings, install.Finding{
				Status: install.Warn, Client: c.Name, Check: "saved work",
				Detail: "work-save is not installed in " + c.Title + ", so its calls cannot be undone",
				Fix:    "run `hookctl add --client " + string(c.Name) + " work-save`",
			})
		}
	}
	return findings
}

func pathsOf(names []saved.Name) (paths []string) {
	for _, name := range names {
		paths = append(paths, string(name))
	}
	return paths
}
