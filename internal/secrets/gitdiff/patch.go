package gitdiff

import (
	"bufio"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets/checker"
)

// MessagePath stands in for the file of a commit's message.
const MessagePath = "(commit message)"

// A hunkVisitor is given each text, and told whether the patch creates its file.
type hunkVisitor func(source checker.Source, isNew bool)

func sourcesOnly(visit func(checker.Source)) hunkVisitor {
	return func(source checker.Source, _ bool) { visit(source) }
}

// Added returns what the text of a patch adds to the files under root.
func Added(patch, root string) (sources []checker.Source) {
	// Reading from a string cannot fail.
	_ = readPatch(strings.NewReader(patch), root, func(source checker.Source, _ bool) { sources = append(sources, source) })
	return sources
}

// Paths returns the files under root that the text of a patch changes, each once.
func Paths(patch, root string) (paths []string) {
	for line := range strings.Lines(patch) {
		if name, isHeader := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "+++ "); isHeader {
			paths = append(paths, pathInHeader(name, root))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func pathInHeader(name, root string) string {
	return filepath.Join(root, strings.TrimPrefix(unquote(name), "b/"))
}

// patchReader turns the output of git diff or git log into one source for each hunk and message.
type patchReader struct {
	root  string
	visit hunkVisitor

	source  checker.Source
	text    strings.Builder
	isNew   bool
	lines   int
	columns int // of + and - in the current hunk: one for each parent, or 0 outside a hunk
}

func readPatch(input io.Reader, root string, visit hunkVisitor) error {
	p := patchReader{root: root, visit: visit}
	reader := bufio.NewReaderSize(input, 64<<10)
	for {
		line, err := reader.ReadString('\n')
		if line != "" {
			p.read(line)
		}
		if err != nil {
			p.flush()
			if err == io.EOF {
				return nil
			}
			return err
		}
	}
}

func (p *patchReader) read(line string) {
	if p.columns > 0 && strings.IndexByte("+- \\", line[0]) >= 0 {
		p.hunkLine(line[:min(p.columns, len(line))], line[min(p.columns, len(line)):])
		return
	}
	switch word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); {
	case word == "commit":
		p.flush()
		p.source = checker.Source{Commit: rest, Path: MessagePath}
	case word == "diff":
		p.flush()
		p.source.Path, p.isNew = "", false
	case word == "---":
		p.isNew = rest == "/dev/null"
	case word == "+++":
		p.source.Path = pathInHeader(rest, p.root)
	case strings.HasPrefix(word, "@@"):
		p.flush()
		_, after, _ := strings.Cut(rest, "+")
		first, _ := strconv.Atoi(after[:len(after)-len(strings.TrimLeft(after, "0123456789"))])
		p.columns, p.source.Skipped = len(word)-1, max(first-1, 0)
	case p.source.Path == MessagePath:
		p.text.WriteString(line)
	}
}

func (p *patchReader) hunkLine(marks, text string) {
	if strings.ContainsAny(marks, `-\`) {
		return
	}
	p.text.WriteString(text)
	p.lines++
	// In a merge, a line that any parent has is not new.
	if strings.Contains(marks, " ") {
		p.source.Unchanged = append(p.source.Unchanged, p.source.Skipped+p.lines)
	}
}

func (p *patchReader) flush() {
	text := p.text.String()
	if text != "" && (p.lines == 0 || len(p.source.Unchanged) < p.lines) && !checker.IsBinary(text) {
		p.source.Text = text
		p.visit(p.source, p.isNew)
	}
	p.text.Reset()
	p.source.Unchanged, p.source.Skipped, p.lines, p.columns = nil, 0, 0, 0
}

// unquote undoes git's spelling of a name with odd characters, or with a space.
func unquote(name string) string {
	name = strings.TrimSuffix(name, "\t")
	if plain, err := strconv.Unquote(name); err == nil {
		return plain
	}
	return name
}
