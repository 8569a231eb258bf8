package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

const emptyVariable = "HOOKRAIL_EMPTY"

// switchedOff covers the commands that stand under names of a config's own choosing, filters and
// hooks, and that no fixed option can therefore reach.
//
// The user's own filters go too: a repository's attributes choose them, they run in its folder,
// and git-lfs in turn runs what the repository's config names.
type switchedOff struct {
	settings  Config
	variables []string
}

func (s switchedOff) options() []string {
	// git-lfs is named even when no config was seen, since installers put it in a system file whose place varies.
	options := strings.Fields("-c filter.lfs.clean= -c filter.lfs.smudge= -c filter.lfs.process= -c filter.lfs.required=")
	for _, setting := range s.settings {
		// -c would cut a name at an equals sign.
		options = append(options, "--config-env="+setting.Key+"="+emptyVariable)
	}
	return options
}

// switchOff asks git for those settings only if a config file may hold one.
func switchOff(ctx context.Context, env utils.Env, dir string) (switchedOff, error) {
	dir = utils.Resolve(dir)
	return Cached(ctx, "switch off\x00"+dir+"\x00"+env.Get("GIT_DIR"), func() (switchedOff, error) {
		if repo, ok := Find(dir); ok && usesOnly(repo, env, dir) && !mayNameCommands(repo, env) {
			// If git found this .git damaged it would go on upwards, to a config that we have not read.
			return switchedOff{variables: []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(repo.Root)}}, nil
		}
		var listing strings.Builder
		err := Stream(ctx, env, dir, &listing, "config", "-z", "--get-regexp", `^(filter\..*|hook\..*\.event)$`)
		if err != nil && exitStatus(err) != 1 { // 1 says that there is none
			return switchedOff{}, err
		}
		var off switchedOff
		for _, entry := range fields(listing.String()) {
			key, value, _ := strings.Cut(entry, "\n")
			off.settings = append(off.settings, Setting{key, value})
		}
		return off, nil
	})
}

// usesOnly reports whether git, started in dir, can be held to this repository and to the usual config files.
func usesOnly(repo Repository, env utils.Env, dir string) bool {
	redirects := slices.ContainsFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return utils.HasField("GIT_DIR GIT_COMMON_DIR GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS", name)
	})
	fitsInCeiling := !strings.ContainsRune(repo.Root, filepath.ListSeparator)
	isOnlyOne := !IsBare(repo.Root) && BareAround(dir) == ""
	return !redirects && fitsInCeiling && isOnlyOne
}

// mayNameCommands looks for the sections by their text, since a section's name has no escapes.
func mayNameCommands(repo Repository, env utils.Env) bool {
	program, _ := child.LookPath("git", repo.Root, env) // without git there is no query either
	xdg := cmp.Or(env.Get("XDG_CONFIG_HOME"), env.Home()+"/.config")
	return slices.ContainsFunc([]string{
		repo.CommonDir + "/config", repo.GitDir + "/config.worktree",
		cmp.Or(env.Get("GIT_CONFIG_GLOBAL"), env.Home()+"/.gitconfig"), xdg + "/git/config",
		cmp.Or(env.Get("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), filepath.Join(program, "../../etc/gitconfig"),
	}, func(path string) bool {
		data, err := utils.ReadFile(path, maxConfigSize)
		if err != nil {
			return !errors.Is(err, fs.ErrNotExist)
		}
		text := strings.ToLower(string(data))
		return strings.Contains(text, "[filter") || strings.Contains(text, "[include") || strings.Contains(text, "[hook")
	})
}
