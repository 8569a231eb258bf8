// Package install puts hookrail's binaries in place, registers them with a client, and takes both back.
//
// Every change is first a [Plan], which can be shown instead of applied. A plan's steps are each atomic,
// and their order keeps the set-up working if the process dies between two: no entry ever points at a
// binary that is not there, and the manifest lists everything that exists.
package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	keptBackups = 20
	lockWait    = time.Minute
)

// Installer makes plans for one user in one project.
type Installer struct {
	settings.Place
	Dir        string // the working directory
	Executable string // hookctl itself; the hooks lie beside it, or in ../libexec/hookrail
}

// Plan is a set of changes that have not been made yet.
type Plan struct {
	Copies  []Copy
	Edits   []*Edit
	Shims   []Shim
	Deletes []string
	Notes   []string // what the user should know

	Installer
	state       string
	manifest    *manifest
	oldManifest string
	hooksDir    string   // where the binaries are, or will be
	relink      bool     // settings.SharedLink must be pointed at hooksDir
	swept       []string // files that an interrupted run may have begun to write
	dirs        []string // to remove, if they are empty

	form         Form   // of the file that the request adds to
	source       string // where the binaries come from
	hasOnlyChain bool   // source has hook-chain in place of the hooks, as in the plugin
}

// Copy installs one binary.
type Copy struct{ From, To string }

// Edit changes one settings file.
type Edit struct {
	Old     *settings.Document
	New     string
	Delete  bool     // we made the file, and nothing else is in it
	Changes []string // one line for each instance
	Backup  string   // where the old text goes, if there is any
}

// Request fills a plan.
type Request interface{ fill(*Plan) error }

// Plan works out what a request would change, and writes nothing.
func (in Installer) Plan(request Request) (*Plan, error) {
	p, err := in.newPlan()
	if err != nil {
		return nil, err
	}
	return p, request.fill(p)
}

func (in Installer) newPlan() (*Plan, error) {
	state, err := in.Env.StateDir()
	if err != nil {
		return nil, err
	}
	p := &Plan{Installer: in, state: state}
	if p.manifest, err = readManifest(filepath.Join(state, manifestName)); err != nil {
		return nil, err
	}
	p.oldManifest = p.manifest.encode()
	return p, nil
}

// Apply carries out a request, and returns what it did.
func (in Installer) Apply(request Request) (*Plan, error) {
	p, err := in.Plan(request)
	if err != nil || len(p.steps()) == 0 {
		return p, err
	}
	if err := os.MkdirAll(p.state, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), lockWait, errors.New("another hookctl is still at work"))
	defer cancel()
	unlock, err := sys.Lock(ctx, p.state)
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", p.state, err)
	}
	defer unlock()
	// Another hookctl may have run while this one waited.
	if p, err = in.Plan(request); err != nil {
		return nil, err
	}
	for _, step := range p.steps() {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Empty reports whether the plan changes neither a binary nor a settings file.
func (p *Plan) Empty() bool { return len(p.Copies)+len(p.Edits)+len(p.Shims)+len(p.Deletes) == 0 }

func (p *Plan) steps() []func() error {
	var steps []func() error
	for _, c := range p.Copies {
		steps = append(steps, c.apply)
	}
	if p.relink {
		steps = append(steps, func() error { return sys.Symlink(p.hooksDir, p.link()) })
	}
	// A shim denies every call while its settings file is missing.
	for _, shim := range p.Shims {
		if shim.Text == "" {
			steps = append(steps, func() error { return removeFile(shim.Path) })
		}
	}
	for _, edit := range p.Edits {
		steps = append(steps, edit.backUp, edit.apply)
	}
	for _, shim := range p.Shims {
		if shim.Text != "" {
			steps = append(steps, func() error { return writeFile(shim.Path, []byte(shim.Text), 0o644) })
		}
	}
	for _, path := range p.Deletes {
		steps = append(steps, func() error { return removeFile(path) })
	}
	if len(p.swept)+len(p.dirs) > 0 {
		steps = append(steps, p.tidy)
	}
	text, path := p.manifest.encode(), filepath.Join(p.state, manifestName)
	save := func() error { return writeFile(path, []byte(text), 0o600) }
	switch {
	case text == p.oldManifest:
		return steps
	case text == "":
		return append(steps, func() error { return removeFile(path) })
	case p.hooksDir == "":
		return append(steps, save) // an uninstall keeps its record until it has finished
	}
	return slices.Insert(steps, 0, save)
}

func (p *Plan) tidy() error {
	for _, path := range p.swept {
		sys.RemoveLeftovers(path)
	}
	for _, dir := range p.dirs {
		_ = sys.RemoveEmptyDir(dir) // one that holds someone else's files stays
	}
	return nil
}

func (p *Plan) link() string { return filepath.Join(p.state, settings.SharedLink) }

func (p *Plan) notef(format string, args ...any) { addOnce(&p.Notes, fmt.Sprintf(format, args...)) }

// ownDirs records the folders that writing path will make.
func (p *Plan) ownDirs(path string) {
	for dir := filepath.Dir(path); !utils.Exists(dir) && !utils.Within(p.state, dir); dir = filepath.Dir(dir) {
		addOnce(&p.manifest.Dirs, dir)
	}
}

func (p *Plan) backupPath(file string) string {
	sum := sha256.Sum256([]byte(file))
	stamp := time.Now().UTC().Format("20060102T150405.000000")
	return filepath.Join(p.state, "backups", fmt.Sprintf("%x", sum[:4]), stamp+"-"+filepath.Base(file))
}

// apply copies in one write, so that the kernel caches the file in large pieces, from which a program starts faster.
func (c Copy) apply() error {
	data, err := os.ReadFile(c.From)
	if err != nil {
		return err
	}
	return writeFile(c.To, data, 0o755)
}

func (e *Edit) backUp() error {
	if e.Backup == "" {
		return nil
	}
	dir := filepath.Dir(e.Backup)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// The oldest one stays too: it is the file as it was before hookrail.
	if old, _ := os.ReadDir(dir); len(old) >= keptBackups {
		_ = os.Remove(filepath.Join(dir, old[1].Name()))
	}
	return writeFile(e.Backup, []byte(e.Old.Text), 0o600)
}

func (e *Edit) apply() error {
	target := utils.Resolve(e.Old.Path)
	info, statErr := os.Stat(target)
	if now, _ := settings.Read(e.Old.File); now.Text != e.Old.Text {
		return changedMeanwhile(e.Old.Path)
	}
	switch {
	case e.Delete:
		return removeFile(target)
	case statErr == nil:
		return rewriteSettings(target, e.New, sys.StatOf(info))
	case e.Old.Scope == settings.Project || e.Old.Scope == settings.Managed:
		return writeFile(target, []byte(e.New), 0o644)
	}
	return writeFile(target, []byte(e.New), 0o600)
}
