package shell

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Standard input and output are part of the frame. What another descriptor is open on is kept like
// an exported variable, since branches and child processes treat it in the same way.
const (
	inputPrefix  = "input "  // holds the text
	outputPrefix = "output " // holds the file's path
)

// descriptorSet is a set of the descriptors 0 to 9.
type descriptorSet uint16

func descriptorBit(descriptor string) descriptorSet {
	if len(descriptor) != 1 || !isNumber(descriptor) {
		return 0
	}
	return 1 << (descriptor[0] - '0')
}

func (s descriptorSet) with(descriptor string, member bool) descriptorSet {
	if member {
		return s | descriptorBit(descriptor)
	}
	return s &^ descriptorBit(descriptor)
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// destination is where an output descriptor leads. The zero value is the terminal.
type destination struct {
	sink  bool // wherever standard output led before the statement
	files []outputFile
}

type outputFile struct {
	path    word.Word
	appends bool
}

// opened returns this variant's candidate for what a descriptor is open on.
func (x *expander) opened(prefix, descriptor string) (text word.Word, ok bool) {
	if x.state.vars == nil {
		return text, false
	}
	values, _ := x.candidates(x.state, prefix+descriptor)
	v := values[x.choose(prefix+descriptor, nil, len(values))]
	return x.Holes.Word(v.first()), v.kind == isSet
}

// input returns the text that a descriptor gives, if anything is known to be connected to it.
func (x *expander) input(f *frame, descriptor string) (text word.Word, connected bool) {
	if descriptor == "0" {
		return f.stdin, f.hasStdin
	}
	return x.opened(inputPrefix, descriptor)
}

func (r *redirection) setInput(descriptor string, text word.Word) {
	if descriptor == "0" {
		r.inner.stdin, r.inner.hasStdin = text, true
	} else {
		r.open(inputPrefix+descriptor, scalar(text.Raw()))
	}
}

func (r *redirection) output(descriptor string) destination {
	switch {
	case descriptor == "1":
		return r.stdout
	case r.inner.twins&descriptorBit(descriptor) != 0:
		return destination{sink: true}
	}
	if path, ok := r.opened(outputPrefix, descriptor); ok {
		return destination{files: []outputFile{{path, true}}}
	}
	return destination{}
}

func (r *redirection) setOutput(descriptor string, to destination) {
	if descriptor == "1" {
		r.stdout = to
		return
	}
	r.inner.twins = r.inner.twins.with(descriptor, to.sink)
	r.inner.filed = r.inner.filed.with(descriptor, len(to.files) > 0)
	if len(to.files) > 0 && to.files[0].path.Text != "/dev/null" {
		r.open(outputPrefix+descriptor, scalar(word.Under(r.Holes.Word(r.state.dirs[0]), to.files[0].path).Raw()))
	} else if r.state.vars != nil && r.find(r.state, outputPrefix+descriptor) != nil {
		r.open(outputPrefix+descriptor, value{kind: isUnset})
	}
}

func (r *redirection) open(name string, v value) {
	r.state, r.changed = r.state.bind(name, v, true), append(r.changed, name)
}

// namedDescriptor returns the descriptor that a path such as /dev/stderr stands for, or "".
func namedDescriptor(path string) string {
	switch path {
	case "/dev/stdin":
		return "0"
	case "/dev/stdout":
		return "1"
	case "/dev/stderr":
		return "2"
	}
	// The higher numbers are process substitutions.
	if number, ok := strings.CutPrefix(path, "/dev/fd/"); ok && descriptorBit(number) != 0 {
		return number
	}
	return ""
}
