package place

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/pkg/utils"
)

// keyLength is the length of the piece of a name by which patterns are looked up.
const keyLength = 3

// Matcher is a list of patterns, applied to one project. It tries only the patterns that could fit a path,
// so a long list costs little more than a short one. Several goroutines may share it, if nothing else uses its map.
type Matcher struct {
	patterns *Patterns
	places   *Map

	mutex    sync.Mutex
	bases    []string // where relative patterns start: the project or the ignore file's folder, in each worktree
	confined bool     // a project's ignore file applies below its own folder only
	starts   []string // the places of the anchored patterns

	// The keys are in lower case.
	byPath  map[string][]candidate // anchored, without wildcards
	byDir   map[string][]candidate // anchored, by the folder in which the wildcards begin
	byPiece map[string][]candidate // the others, by a piece of the name, or else by ""

	folders map[string]*folderState
}

// candidate is a pattern that is tied to a folder.
type candidate struct {
	*pattern
	order int
	dir   string // "" for a name at any depth
}

// folderState is what a folder hands down to its entries.
type folderState struct {
	coveredBy *pattern
	base      string      // the innermost base around it, or ""
	anchored  []candidate // the patterns whose wildcards begin in it or above it
}

// In applies the patterns to a project. It makes no system call.
func (l *Patterns) In(places *Map) *Matcher { return &Matcher{patterns: l, places: places} }

// Covers reports whether the patterns take in a clean, absolute path, or a folder above it.
// It follows no symlink in path: ask about the spelled path and the real one.
func (m *Matcher) Covers(path string, isDir bool) bool {
	if m.patterns.Empty() || !filepath.IsAbs(path) {
		return false
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.index()
	if path = composed(path); isDir || path == "/" {
		return m.folder(path).coveredBy != nil
	}
	parent := m.folder(parentOf(path))
	return parent.coveredBy != nil || m.decide(parent, path, false) != nil
}

// Reach says where the covered files can lie: anywhere, or only at or below some places, of which none holds another.
func (m *Matcher) Reach() (places []string, anywhere bool) {
	if m.patterns.Empty() {
		return nil, false
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.index()
	all := slices.Clone(m.starts)
	if slices.ContainsFunc(m.patterns.list, func(p *pattern) bool { return p.anchor == anyFolder && !p.negated }) {
		if anywhere = !m.confined; m.confined {
			all = append(all, m.bases...)
		}
	}
	// With the final slash, a folder sorts right before what it holds.
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(a+"/", b+"/") })
	for _, place := range all {
		if len(places) == 0 || !utils.Within(place, places[len(places)-1]) {
			places = append(places, place)
		}
	}
	return places, anywhere
}

// Named returns the places that the anchored patterns name, before their first wildcard.
func (m *Matcher) Named() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.index()
	return m.starts
}

// IdleException is a pattern with ! that has no effect, because a folder above its file is covered as a whole.
type IdleException struct {
	Line            int // in the ignore file, or 0
	Pattern, Parent string
}

func (e IdleException) Error() string {
	return fmt.Sprintf("%s frees nothing, because %s covers a whole folder above it; cover that folder's entries instead, as with FOLDER/*", e.Pattern, e.Parent)
}

// IdleExceptions finds the exceptions that gitignore's rules make useless, among those that name their folder.
func (m *Matcher) IdleExceptions() (idle []IdleException) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, p := range m.patterns.list {
		if !p.negated || p.anchor == anyFolder {
			continue
		}
		m.index()
		for _, dir := range m.anchorsOf(p) {
			if dir = filepath.Join(dir, p.prefix); p.rest.empty() {
				dir = parentOf(dir)
			}
			if parent := m.folder(composed(dir)).coveredBy; parent != nil {
				idle = append(idle, IdleException{p.line, p.source, parent.source})
				break
			}
		}
	}
	return idle
}

func (m *Matcher) index() {
	if m.folders != nil {
		return
	}
	m.folders = map[string]*folderState{}
	base := m.places.Start()
	if file := m.patterns.file; file != "" && m.isProjectFile(file) {
		base, m.confined = filepath.Dir(file), true
	}
	m.bases = m.places.InEachWorktree(base)
	for order, p := range m.patterns.list {
		if p.anchor == anyFolder {
			addTo(&m.byPiece, m.rarestPiece(p.rest.inName), candidate{p, order, ""})
		}
		for _, anchor := range m.anchorsOf(p) {
			for _, dir := range m.places.Spellings(filepath.Join(anchor, p.prefix)) {
				m.addAnchored(candidate{p, order, composed(dir)}, dir)
			}
		}
	}
}

// isProjectFile tells a project's ignore file from the user's own, which may lie in a home that is taken for the project.
func (m *Matcher) isProjectFile(path string) bool {
	dir := m.places.Real(filepath.Dir(path))
	return m.places.InProject(dir) || dir == m.places.Root()
}

func (m *Matcher) anchorsOf(p *pattern) []string {
	switch p.anchor {
	case atBase:
		return m.bases
	case atBaseOrRoot:
		return append(slices.Clip(m.bases), "/")
	case atHome:
		if home := m.places.env.Home(); home != "" {
			return []string{home}
		}
	case anyFolder:
	}
	return nil
}

func (m *Matcher) addAnchored(c candidate, start string) {
	if c.rest.empty() {
		addTo(&m.byPath, strings.ToLower(c.dir), c)
	} else {
		addTo(&m.byDir, strings.ToLower(c.dir), c)
	}
	if !c.negated {
		m.starts = append(m.starts, start)
	}
}

func addTo(index *map[string][]candidate, key string, c candidate) {
	remember(index, key, append((*index)[key], c))
}

// rarestPiece picks the key that the fewest patterns share so far.
func (m *Matcher) rarestPiece(literal string) (rarest string) {
	for at := 0; at+keyLength <= len(literal); at++ {
		if piece := literal[at : at+keyLength]; rarest == "" || len(m.byPiece[piece]) < len(m.byPiece[rarest]) {
			rarest = piece
		}
	}
	return rarest
}

func (m *Matcher) folder(dir string) *folderState {
	if known, ok := m.folders[dir]; ok {
		return known
	}
	var state folderState
	if dir != "/" {
		state = *m.folder(parentOf(dir))
	}
	if state.coveredBy == nil {
		state.coveredBy = m.decide(&state, dir, true)
	}
	if slices.ContainsFunc(m.bases, func(base string) bool { return composed(base) == dir }) {
		// A worktree is judged from its own top, also when it lies in a folder that the project ignores.
		if p := state.coveredBy; p != nil && (p.anchor == anyFolder || m.confined && state.base != "") {
			state.coveredBy = nil
		}
		state.base = dir
	}
	state.anchored = append(slices.Clip(state.anchored), m.byDir[strings.ToLower(dir)]...)
	m.folders[dir] = &state
	return &state
}

// decide returns the pattern that covers one entry of a folder, or nil.
func (m *Matcher) decide(parent *folderState, path string, isDir bool) *pattern {
	last := candidate{order: -1}
	try := func(candidates []candidate) {
		for _, c := range candidates {
			if c.order > last.order && (isDir || !c.dirOnly) && m.matches(c, parent.base, path) {
				last = c
			}
		}
	}
	try(parent.anchored)
	if len(m.byPath) > 0 {
		try(m.byPath[strings.ToLower(path)])
	}
	if len(m.byPiece) > 0 && m.namesCount(parent, path) {
		try(m.byPiece[""])
		name := strings.ToLower(filepath.Base(path))
		for at := 0; at+keyLength <= len(name); at++ {
			try(m.byPiece[name[at:at+keyLength]])
		}
	}
	if last.pattern == nil || last.negated {
		return nil
	}
	return last.pattern
}

// namesCount reports whether a name at any depth can match here. The folders that the project lies in never do.
func (m *Matcher) namesCount(parent *folderState, path string) bool {
	if parent.base != "" {
		return true
	}
	return !m.confined && !slices.ContainsFunc(m.places.Spellings(m.places.Start()), func(start string) bool { return utils.Within(start, path) })
}

func (m *Matcher) matches(c candidate, base, path string) bool {
	text, sameStart := "", true
	switch {
	case c.isName:
		text = filepath.Base(path)
	case c.anchor == anyFolder:
		text = strings.TrimPrefix(path[len(base):], "/")
	default:
		// The index has compared the start, but without regard to case.
		text, sameStart = below(path, c.dir), utils.Within(path, c.dir)
	}
	lower := strings.ToLower(text)
	switch {
	case !c.rest.mayMatch(lower):
		return false
	case sameStart && c.rest.exact.Match(text):
		return true
	}
	return c.rest.folded.Match(lower) && m.places.IgnoresCase(path)
}

// below drops from path as many names as dir has.
func below(path, dir string) string {
	path = path[1:]
	for range strings.Count(strings.TrimSuffix(dir, "/"), "/") {
		_, path, _ = strings.Cut(path, "/")
	}
	return path
}

// parentOf is [filepath.Dir] for a path that is known to be clean and absolute.
func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 1)] }
