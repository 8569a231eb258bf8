package foreign

import (
	"math/bits"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// source is text that comes from outside the code: a file, a variable, a download or a command's output.
type source struct {
	text      word.Word
	path, dir word.Word // of a file
	config    bool      // a library loads it as settings
	exposed   bool
}

// source returns text from outside as a value whose way through the code is followed.
func (s *scanner) source(outside source) value {
	v := textValue(outside.text.Raw())
	if outside.text.Known() && outside.path.Text == "" {
		return v
	}
	for i, known := range s.sources {
		if known.dir == outside.dir && known.path == outside.path && (outside.path.Text != "" || s.host.Holes().Alike(known.text.Raw(), v.text)) {
			v.from = 1 << i
			return v
		}
	}
	if len(s.sources) < maxSources {
		v.from = 1 << len(s.sources)
		s.sources = append(s.sources, outside)
		if outside.config || outside.path.Text == "" && !outside.text.Has(word.Network) {
			s.settings |= v.from
		}
	} else if !s.code.OnDisk || !outside.config {
		s.expose(&outside) // its way cannot be followed, so it may be shown
	}
	return v
}

// resultOf returns what an unknown function gives back. One that is handed a
// variable or a token, as an API's client is, does not return it.
func (s *scanner) resultOf(c call) value {
	if conveys(c.name) {
		return value{from: c.taint()}
	}
	return value{from: c.taint() &^ (s.settings | wholeEnvironment)}
}

// origins returns the sources in a set.
func (s *scanner) origins(from taint) (words []word.Word) {
	for i := range s.sources {
		if from&(1<<i) != 0 {
			words = append(words, s.sources[i].text)
		}
	}
	if from&wholeEnvironment != 0 {
		words = append(words, s.host.Holes().New(word.Hole{Origin: word.Variable, Name: word.AllVariables, Source: "the environment", Call: s.host.Number()}))
	}
	return words
}

// expose turns a file that was loaded into one that is read.
func (s *scanner) expose(file *source) {
	if file.path.Text != "" && !file.exposed && !s.isIdle() {
		file.exposed = true
		s.host.Use(file.dir, program.FileUse{Role: program.Read, Path: file.path})
	}
}

func (s *scanner) exposeAll(from taint) {
	for i := range s.sources {
		if from&(1<<i) != 0 {
			s.expose(&s.sources[i])
		}
	}
}

// passOn is for text that is written somewhere. A script on disk may do so with its own settings.
func (s *scanner) passOn(from taint) {
	if !s.code.OnDisk {
		s.exposeAll(from)
	}
}

func (s *scanner) print(v value) {
	if s.idle {
		return
	}
	s.printsUnknown = s.printsUnknown || !v.isKnown()
	// A script prints much that is only computed with a secret's help, such as an API's answer.
	if s.code.OnDisk && !v.isText() && v.kind != environment || !s.host.Spend(64*bits.OnesCount64(uint64(v.from))) {
		return
	}
	if !s.code.OnDisk {
		s.exposeAll(v.from)
		s.printed = append(s.printed, s.origins(v.from)...)
	} else if v.kind == environment {
		s.printed = append(s.printed, s.origins(v.from)...)
	}
	if !v.isText() || v.isKnown() {
		return
	}
	for hole := range s.word(v).Holes() {
		if s.code.OnDisk && hole.Origin == word.Computed {
			continue
		}
		s.printed = append(s.printed, s.host.Holes().New(*hole))
		for i := range s.sources {
			if own := s.sources[i].text.Hole(); own != nil && own.Origin == word.File && own.Path == hole.Path {
				s.expose(&s.sources[i])
			}
		}
	}
}
