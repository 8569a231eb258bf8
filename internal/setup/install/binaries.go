package install

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/utils"
)

const modulePath = "github.com/hookrail/hookrail"

func hooksDirOf(prefix string) string { return filepath.Join(prefix, "libexec", "hookrail") }

// placeBinaries plans the copies into a prefix, which may be "". needed are the hooks that must end up there.
func (p *Plan) placeBinaries(chosen string, needed []string) error {
	self := utils.Resolve(p.Executable)
	source, ownPrefix := filepath.Dir(self), ""
	if around := filepath.Dir(source); !hasHooks(source) && hasHooks(hooksDirOf(around)) {
		source, ownPrefix = hooksDirOf(around), around
	}
	if p.Root != "" {
		ownPrefix = managedPrefix
	}
	prefix := cmp.Or(chosen, p.manifest.Prefix, ownPrefix, "~/.local")
	if prefix = utils.ExpandHome(prefix, p.Env.Home()); prefix[0] == '~' {
		return errors.New("HOME is not set to an absolute path; name a folder with --prefix")
	}
	p.usePrefix(utils.Abs(p.Dir, prefix))

	p.source = source
	for _, name := range catalog.Binaries() {
		if from := filepath.Join(source, name); utils.Exists(from) {
			if err := p.copy(from, filepath.Join(p.Root, p.hooksDir, name)); err != nil {
				return err
			}
		}
	}
	for _, name := range needed {
		_, notChainable := catalog.Chainable(name)
		isOnlyInChain := notChainable == nil && !utils.Exists(filepath.Join(source, name)) && utils.Exists(filepath.Join(source, registration.Chain))
		if isOnlyInChain && p.form != Separate {
			p.hasOnlyChain = true
		} else if err := p.require(name); err != nil {
			return err
		}
	}
	// A second hookctl on PATH would hide the upgrades of one that `go install` looks after.
	target := filepath.Join(p.Root, p.manifest.Prefix, "bin", "hookctl")
	if chosen == "" && p.Root == "" && !utils.Exists(target) && p.onPath(filepath.Dir(self)) {
		return nil
	}
	if p.Root == "" && !utils.Exists(target) && !p.onPath(filepath.Dir(target)) {
		p.notef("%s is not on your PATH; add it there to run hookctl by name.", filepath.Dir(target))
	}
	return p.copy(self, target)
}

// require returns an error unless a binary is in place once the plan has been applied.
func (p *Plan) require(name string) error {
	to := filepath.Join(p.Root, p.hooksDir, name)
	if utils.Exists(to) || slices.ContainsFunc(p.Copies, func(c Copy) bool { return c.To == to }) {
		return nil
	}
	return fmt.Errorf("%s is not in %s; run hookctl from a release archive, after `go install ./cmd/...`, or through `make install-user`", name, cmp.Or(p.source, p.hooksDir))
}

func (p *Plan) usePrefix(prefix string) {
	p.manifest.Prefix, p.hooksDir = prefix, hooksDirOf(prefix)
	target, _ := os.Readlink(p.link())
	p.relink = target != p.hooksDir
}

// hasHooks wants hook-chain, or all the default ones: a single namesake beside hookctl is someone else's program.
func hasHooks(dir string) bool {
	isMissing := func(e catalog.Entry) bool { return e.Default && !utils.Exists(filepath.Join(dir, e.Name)) }
	return utils.Exists(filepath.Join(dir, registration.Chain)) || !slices.ContainsFunc(catalog.All(), isMissing)
}

func (p *Plan) onPath(dir string) bool {
	return slices.ContainsFunc(filepath.SplitList(p.Env.Get("PATH")), func(entry string) bool {
		return filepath.IsAbs(entry) && utils.Resolve(entry) == utils.Resolve(dir)
	})
}

func (p *Plan) copy(from, to string) error {
	if utils.Resolve(from) == utils.Resolve(to) {
		return nil // it was put there by an earlier run, or by a package manager
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	old, _ := os.ReadFile(to)
	same := bytes.Equal(old, data)
	if utils.Exists(to) && !same && !slices.Contains(p.manifest.Files, to) && !isOurBuild(to) {
		return fmt.Errorf("%s is not hookrail's, and was left alone; move it, or choose another --prefix", to)
	}
	addOnce(&p.manifest.Files, to)
	if !same || !isExecutable(to) {
		p.ownDirs(to)
		p.Copies = append(p.Copies, Copy{from, to})
	}
	return nil
}

func isOurBuild(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Main.Path == modulePath
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
