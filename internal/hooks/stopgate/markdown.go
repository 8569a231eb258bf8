package stopgate

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/pkg/utils"
)

var (
	errNoSection = errors.New("no Gate section")
	errNoBlock   = errors.New("## Gate has no fenced block; put its commands between lines of ```")
)

// part is a heading or a fenced block of a Markdown file.
type part struct {
	line  int
	level int    // of a heading; 0 for a block, and for a line that only resembles a heading
	text  string // the heading's title, or the block's content
	fence string // of a block
	open  bool   // the block is not closed
}

func (p part) isBlock() bool { return p.fence != "" }

// gateBlock returns the first fenced block in the section "## Gate". The warning, if there is one,
// names a block that looks like part of a gate and is not run.
func gateBlock(text string) (block, warning string, err error) {
	var blocks []part
	var nearHeading, missed part // the heading that the current lines stand under, and the first such with a block
	found, inSection := false, false
	for _, p := range partsOf(text) {
		switch {
		case p.isBlock() && inSection:
			blocks = append(blocks, p)
		case p.isBlock():
			if missed.line == 0 {
				missed = nearHeading
			}
		default:
			if p.level == 1 || p.level == 2 {
				inSection = p.level == 2 && strings.EqualFold(p.text, "Gate")
				found = found || inSection
			}
			if isNearlyGate(p.text) {
				nearHeading = p
			} else if p.level > 0 && (nearHeading.level == 0 || p.level <= nearHeading.level) {
				nearHeading = part{}
			}
		}
	}
	switch {
	case !found && missed.line > 0:
		return "", fmt.Sprintf("the block under the heading %q (line %d) is not run; to make it the gate, write the heading as ## Gate", missed.text, missed.line), errNoSection
	case !found:
		return "", "", errNoSection
	case len(blocks) == 0:
		return "", "", errNoBlock
	case blocks[0].open:
		return "", "", errors.New("the block under ## Gate is not closed; end it with " + blocks[0].fence)
	case len(blocks) > 1:
		warning = fmt.Sprintf("only the first block under ## Gate is run; move the commands at line %d into it, or that block under another heading", blocks[1].line)
	}
	return blocks[0].text, warning, nil
}

// isNearlyGate reports whether a title says "Gate" with some decoration, as in "3. **Gates**:" or "Gate (must pass)".
// Such a heading is reported rather than taken for the gate, since its commands may never have been meant to run.
func isNearlyGate(title string) bool {
	if remark := strings.IndexAny(title, "(:{–—"); remark > 0 && saysGate(title[:remark]) {
		return true
	}
	return saysGate(title)
}

func saysGate(title string) bool {
	hasGate := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch {
		case word == "gate" || word == "gates":
			hasGate = true
		case !utils.HasField("the our stop quality ci test check checks command commands", word):
			return false
		}
	}
	return hasGate
}

// partsOf lists a file's headings and fenced blocks, outside HTML comments.
func partsOf(text string) (parts []part) {
	var block strings.Builder
	var current part // the block that is being read
	var indent, previous string
	number, inComment := 0, false
	for line := range strings.Lines(text) {
		number++
		trimmed, underlined := strings.TrimSpace(line), previous
		previous = ""
		switch {
		case current.isBlock() && closesFence(trimmed, current.fence):
			current.text = block.String()
			parts, current = append(parts, current), part{}
			block.Reset()
		case current.isBlock():
			block.WriteString(strings.TrimPrefix(line, indent))
		case inComment || strings.HasPrefix(trimmed, "<!--"):
			inComment = !strings.Contains(trimmed, "-->")
		case openingFence(trimmed) != "":
			current = part{line: number, fence: openingFence(trimmed)}
			indent, _, _ = strings.Cut(line, current.fence)
		default:
			level, title := heading(line, underlined)
			if level > 0 {
				parts = append(parts, part{line: number, level: level, text: title})
				continue
			}
			previous = trimmed
			if strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "**") { // ##Gate or **Gate**
				parts = append(parts, part{line: number, text: trimmed})
			}
		}
	}
	if current.isBlock() {
		current.open = true
		parts = append(parts, current)
	}
	return parts
}

func closesFence(line, fence string) bool {
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}

func openingFence(line string) string {
	for _, mark := range [...]string{"`", "~"} {
		info := strings.TrimLeft(line, mark)
		if fence := line[:len(line)-len(info)]; len(fence) >= 3 && (mark == "~" || !strings.Contains(info, mark)) {
			return fence
		}
	}
	return ""
}

// heading returns the level and title of the heading that line is or underlines, or level 0.
func heading(line, previous string) (level int, title string) {
	if strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") {
		return 0, ""
	}
	line = strings.TrimSpace(line)
	rest := strings.TrimLeft(line, "#")
	switch {
	case rest != line && (rest == "" || strings.TrimSpace(rest) != rest):
		return len(line) - len(rest), strings.TrimSpace(strings.TrimRight(rest, "#"))
	case line == "" || previous == "":
	case strings.Trim(line, "=") == "":
		return 1, previous
	case strings.Trim(line, "-") == "":
		return 2, previous
	}
	return 0, ""
}
