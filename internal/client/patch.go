package client

import "strings"

// ParsePatch reads the text of Codex's apply_patch tool as changes: one for each added,
// deleted or moved file, and one for each hunk. abs makes a path absolute.
func ParsePatch(patch string, abs func(path string) string) []Change {
	var changes []Change
	var current Change
	var before, after strings.Builder
	begin := func(next Change) {
		if current.Path != "" {
			current.Old, current.New = before.String(), after.String()
			changes = append(changes, current)
		}
		current = next
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(patch) {
		// Codex accepts white space around a header.
		header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case header == "*** Add File":
			begin(Change{Op: WriteFile, Path: abs(path)})
		case header == "*** Update File":
			begin(Change{Op: EditFile, Path: abs(path)})
		case header == "*** Delete File":
			begin(Change{Op: DeleteFile, Path: abs(path)})
		case header == "*** Move to":
			current.Op = DeleteFile
			begin(Change{Op: WriteFile, Path: abs(path)})
		case strings.HasPrefix(line, "@@") && before.Len()+after.Len() > 0:
			begin(Change{Op: EditFile, Path: current.Path})
		case line[0] == '+':
			after.WriteString(line[1:])
		case line[0] == '-':
			before.WriteString(line[1:])
		case line == "\n" && current.Op == EditFile: // an empty line of context may lack its space
			before.WriteString(line)
			after.WriteString(line)
		case line[0] == ' ':
			before.WriteString(line[1:])
			after.WriteString(line[1:])
		}
	}
	begin(Change{})
	return changes
}
