package loss

import (
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// containerDeletion judges a deletion on another machine or in a container. A new container holds nothing of its own,
// so there it goes by the folders of this machine that are mounted into it.
func (j *Judge) containerDeletion(access *facts.Access) Loss {
	unchecked := j.remoteDeletion(access)
	run := j.facts.Parent(access.Scope)
	for run != nil && run.Remote {
		run = j.facts.Parent(run.Scope)
	}
	if run == nil || !startsContainer(run) || run.Has("--mount --volumes-from --privileged") {
		return unchecked
	}
	path := access.Path
	if workdir, ok := run.Value("-w"); ok && path.Leading() != nil && path.Leading().Name == "PWD" {
		_, below, _ := strings.Cut(path.Raw(), "/")
		path = word.Under(workdir, path.With(below))
	}
	if !path.Known() || !filepath.IsAbs(path.Text) {
		return unchecked
	}
	path = path.With(filepath.Clean(path.Raw()))
	result := Loss{}
	for _, volume := range run.Values("-v") {
		source, rest, _ := strings.Cut(volume.Text, ":")
		mount, options, _ := strings.Cut(rest, ":")
		switch mount = filepath.Clean(mount); {
		case options == "ro":
		case volume.Known() && utils.Within(path.Text, mount) && strings.IndexAny(source, "./") == 0:
			local := access.At(word.Under(run.Dir, path.With(source+"/"+strings.TrimPrefix(path.Raw(), mount))))
			local.Remote = false
			result.add(j.deletion(local))
		case !volume.Known() || path.IsGlob() || utils.Within(path.Text, mount) || utils.Within(mount, path.Text):
			result.add(unchecked)
		}
	}
	return result
}

// startsContainer leaves out compose, whose mounts stand in a file.
func startsContainer(call *facts.Call) bool {
	return call.Domain() == program.Containers && !strings.HasSuffix(call.Name, "-compose") && strings.TrimPrefix(call.Sub(), "container ") == "run"
}
