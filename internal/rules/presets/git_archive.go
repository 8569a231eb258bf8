package presets

import (
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/loss"
)

// unpacksOverEdits finds an archive of git's that tar unpacks in the folder that it was made from.
func unpacksOverEdits(c *Case, tar *facts.Call) Finding {
	source := c.archiver(tar)
	if source == nil || source.Has("--prefix --remote") || tar.Has("--strip-components") {
		return Finding{}
	}
	folder := tar.Dir
	if given, ok := tar.Value("-C"); ok {
		folder = tar.World.Resolve(given)
	}
	if !folder.Known() || folder.Text != source.Dir.Text {
		return Finding{}
	}
	paths := tar.Operands
	if len(paths) == 0 {
		paths = source.Operands[min(1, len(source.Operands)):]
	}
	return c.discards(source, loss.Discard{Paths: paths})
}

// archiver returns the call of git archive that has made what tar reads, or nil.
func (c *Case) archiver(tar *facts.Call) *facts.Call {
	content := tar.Stdin
	file, named := tar.Value("-f")
	if named && !program.IsStdin(file) {
		content = tar.World.Content(file)
	}
	for hole := range content.Sources() {
		if call := c.printer(hole); isGit(call, "archive") {
			return call
		}
	}
	return nil
}
