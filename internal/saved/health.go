package saved

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
)

// Health is the state of the store, and of one project in it.
type Health struct {
	Projects int
	Used     int64
	Limits   Limits // of the latest call
	Faults   []error

	// Of the project.
	LastSaved time.Time // zero if no call has been made there
	OnlyNamed bool      // it is a home or has too many files
	Unsaved   []Unsaved // without their reasons
	Generated []string  // the folders that are left out
	Forgotten []Name
}

// Health checks the store, and says what it does not cover in the project around a real folder. It writes nothing.
func (s *Store) Health(ctx context.Context, folder string) (h Health) {
	h.Limits, h.OnlyNamed = s.Limits, s.IsTooWide(folder)
	all, _, err := s.around("")
	if err != nil {
		h.Faults = append(h.Faults, err)
	}
	var latest time.Time
	for _, k := range all {
		h.Projects, h.Used = h.Projects+1, h.Used+k.state.Used+fileSize(k.dir+"/manifest")
		if k.state.LastUsed.After(latest) {
			latest, h.Limits = k.state.LastUsed, k.state.Limits
		}
	}
	info, err := os.Stat(s.Dir)
	if err == nil && !info.IsDir() || err != nil && !errors.Is(err, fs.ErrNotExist) {
		h.Faults = append(h.Faults, fmt.Errorf("nothing can be saved, since %s is not a folder that you can use", s.Dir))
	} else if err == nil && info.Mode().Perm()&0o077 != 0 {
		h.Faults = append(h.Faults, fmt.Errorf("other users can read %s; run chmod 700 on it", s.Dir))
	}
	if free, total, err := sys.DiskSpace(s.Dir); err == nil && total > 0 && free <= min(h.Limits.MinFree, total/20) {
		h.Faults = append(h.Faults, errors.New("its disk is nearly full, so nothing more is saved"))
	}
	here, _, _ := s.around(folder) // its error is that of all
	for _, k := range here {
		p, err := s.existing(ctx, k.dir)
		if err != nil {
			h.Faults = append(h.Faults, err)
			continue
		}
		p.describe(&h)
		p.Close()
	}
	slices.Sort(h.Generated)
	slices.SortFunc(h.Unsaved, func(a, b Unsaved) int { return strings.Compare(a.Path, b.Path) })
	return h
}

func (p *Project) describe(h *Health) {
	h.LastSaved, h.Forgotten = p.state.LastUsed, append(h.Forgotten, p.state.Forgotten...)
	h.OnlyNamed = h.OnlyNamed || time.Since(p.state.HugeSince) < retryHuge
	missing := 0
	var l listing
	for folder := range p.manifest.encoded {
		l = p.manifest.get(folder, l.entries)
		for _, e := range l.entries {
			switch path := join(folder, e.name); {
			case !anyHolds(p.state.Roots, path):
			case e.Kind == Generated:
				h.Generated = append(h.Generated, path)
			case e.isUnsaved():
				h.Unsaved = append(h.Unsaved, Unsaved{Path: path, Size: e.Size})
			case e.Kind == File:
				if name := storedName(Name(path), e.Version); name != "" && fileSize(p.path(name)) == 0 {
					missing++
				}
			}
		}
	}
	if missing > 0 {
		h.Faults = append(h.Faults, fmt.Errorf("%d of this project's copies are missing; delete %s, and the next call saves them again", missing, p.path("manifest")))
	}
}
