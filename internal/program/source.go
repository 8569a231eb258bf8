package program

// Source says where code is kept that is not the command's own text. The zero value stands for the command itself.
type Source struct {
	Script string // the file on disk, if there is one
	Task   string // the part of that file, such as a Makefile's target; or, without a file, the setting that holds the code
}

// InScript reports whether the code comes from a script, a task or the like. Such code is expected
// to be full of unknowns, so guards are lenient about those.
func (s Source) InScript() bool { return s != Source{} }

// Where names the source for a message, as in "Makefile (clean)". It is "" for the command itself.
func (s Source) Where() string {
	if s.Script != "" && s.Task != "" {
		return s.Script + " (" + s.Task + ")"
	}
	return s.Script + s.Task
}
