package fileformat

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/pkg/utils"
)

// whyUnsafe returns the reason why no formatter may touch a file, or "". Formatters report success on
// these, and replace the bytes that are not UTF-8, or take a conflict marker for syntax.
func whyUnsafe(file snapshot) outcome {
	const anyWritePermission = 0o222
	switch {
	case file.stat.Mode&anyWritePermission == 0:
		return readOnly
	case !utf8.Valid(file.data) || bytes.IndexByte(file.data, 0) >= 0: // UTF-16 without a byte order mark has NULs
		return notUTF8
	case hasConflictMarker(file.data):
		return hasConflict
	}
	return ""
}

// hasConflictMarker needs only one marker, since the others may have been resolved. ======= is also Markdown's.
func hasConflictMarker(text []byte) bool {
	const markerLength = 7
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		if !bytes.ContainsAny(line[:1], "<>|") {
			continue
		}
		rest := bytes.TrimLeft(line, string(line[:1]))
		if len(line)-len(rest) >= markerLength && (isBlank(rest) || rest[0] == ' ') {
			return true
		}
	}
	return false
}

// specialKind says whether a file only looks like the language of its extension, or is a program's to lay out.
func specialKind(path string, text []byte) outcome {
	switch {
	case isLockfile(filepath.Base(path)):
		return isALockfile
	case innerExtension(path) == ".min":
		return isMinified
	case isTemplate(path, string(text)):
		return isATemplate
	}
	return ""
}

// isLockfile knows names such as Cargo.lock, pnpm-lock.yaml, packages.lock.json and npm-shrinkwrap.json.
func isLockfile(name string) bool {
	extension := filepath.Ext(name)
	if !utils.HasField(".json .jsonc .yaml .yml .toml .hcl", extension) {
		return extension == ".lock"
	}
	stem := strings.TrimSuffix(name, extension)
	return utils.HasField("lock shrinkwrap", stem[strings.LastIndexAny(stem, ".-_")+1:])
}

// isTemplate reports whether a file is the input of a template engine, such as Helm, Jinja, Liquid or ERB.
func isTemplate(path, text string) bool {
	switch extension := filepath.Ext(path); {
	case utils.HasField(".go .rs .tf .tfvars .hcl", extension):
		return false // their formatters refuse a template, and braces in pairs are ordinary there
	case isNamedAsTemplate(path) || isInHelmTemplates(path):
		return true
	case utils.HasField(".yaml .yml .json .jsonc", extension):
		return hasTag(withoutQuotedValues(text))
	case strings.HasSuffix(path, ".component.html") || extension == ".vue":
		return hasStatementTag(text) // formatters know Angular's and Vue's {{ }}
	case utils.HasField(".html .htm", extension):
		return hasTag(text) || strings.Contains(text, "={{") // HTML has no JSX, so that is a tag without quotes
	case extension == ".md":
		return hasTag(text) || hasMkDocsBlock(text)
	case utils.HasField(".mdx .css .scss .less .graphql .gql", extension):
		return hasTag(text)
	}
	// In code, a tag is more likely part of a string, unless the file's place or Jekyll's front matter says otherwise.
	return strings.HasPrefix(text, "---") || isInTemplateFolder(path) && hasTag(text)
}

// isNamedAsTemplate knows values.tmpl.yaml, and the {{cookiecutter.name}} folders of project generators.
func isNamedAsTemplate(path string) bool {
	return strings.Contains(path, "{{") || utils.HasField(".tmpl .tpl .gotmpl .j2 .jinja .erb .ejs .hbs .liquid", innerExtension(path))
}

// innerExtension returns the .min of app.min.js.
func innerExtension(path string) string {
	return filepath.Ext(strings.TrimSuffix(path, filepath.Ext(path)))
}

func isInHelmTemplates(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "templates" && exists(filepath.Dir(dir), "Chart.yaml") {
			return true
		}
	}
	return false
}

func isInTemplateFolder(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.Dir(path), string(filepath.Separator)), func(name string) bool {
		return utils.HasField("template templates _templates _includes _layouts", name)
	})
}

// hasMkDocsBlock finds a note or a tab whose text follows at once. Plain Markdown reads the two lines as
// one paragraph, so a formatter removes the indentation that keeps the text in the block.
func hasMkDocsBlock(text string) bool {
	opensBlock := false
	for line := range strings.Lines(text) {
		if opensBlock && strings.ContainsAny(line[:1], " \t") && strings.TrimSpace(line) != "" {
			return true
		}
		mark, _, hasTitle := strings.Cut(strings.TrimSpace(line), " ")
		opensBlock = hasTitle && utils.HasField("!!! ??? ???+ ===", mark)
	}
	return false
}

func hasTag(text string) bool { return hasStatementTag(text) || hasValueTag(text) }

func hasStatementTag(text string) bool {
	for _, tag := range [...]struct{ open, end string }{{"{%", "%}"}, {"<%", "%>"}, {"{#", "#}"}, {"<?php", ""}, {"<?=", ""}} {
		if _, rest, found := strings.Cut(text, tag.open); found && strings.Contains(rest, tag.end) {
			return true
		}
	}
	return false
}

// hasValueTag finds {{ }}, but not GitHub's ${{ }}, which is plain text to a formatter, or JSX's style={{ }}.
func hasValueTag(text string) bool {
	for {
		before, after, found := strings.Cut(text, "{{")
		if !found {
			return false
		}
		if !strings.HasSuffix(before, "$") && !strings.HasSuffix(before, "=") {
			return strings.Contains(after, "}}")
		}
		text = after
	}
}

// withoutQuotedValues drops the strings that YAML or JSON quotes within one line. A tag in one is data, as in Ansible.
func withoutQuotedValues(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		previous := byte(':')
		for i := 0; i < len(line); i++ {
			startsValue := strings.IndexByte(":-[{,", previous) >= 0
			if end := quoteEnd(line, i); startsValue && end > i {
				i = end
			}
			if kept.WriteByte(line[i]); line[i] != ' ' && line[i] != '\t' {
				previous = line[i]
			}
		}
	}
	return kept.String()
}

// quoteEnd returns the index of the quote that closes the one at start, or start if there is none.
func quoteEnd(line string, start int) int {
	quote := line[start]
	if quote != '"' && quote != '\'' {
		return start
	}
	for i := start + 1; i < len(line); i++ {
		switch {
		case line[i] == quote:
			return i
		case line[i] == '\\' && quote == '"':
			i++
		}
	}
	return start
}
