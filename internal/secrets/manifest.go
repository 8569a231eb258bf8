package secrets

import "strings"

// maxManifest is how far from its kind a Kubernetes Secret's data is looked for.
const maxManifest = 64 << 10

// kubernetesSecret checks the data of the object whose kind is the word Secret at offset.
// Every value there is meant to be secret, whatever its name.
func (s *search) kubernetesSecret(offset int) {
	joint := class{0, ": " + quotes}.runStart(s.text, offset, len(`": "`))
	if offset < s.manifestsFrom || !strings.HasSuffix(s.text[:joint], "kind") {
		return
	}
	from, to := max(s.manifestsFrom, offset-maxManifest), min(offset+maxManifest, len(s.text))
	start, end := LineAt(s.text[from:to], offset-from)
	start, end = from+start, from+end
	if depth := indentOf(s.text[start:end]); joint-start-depth <= len(`"kind`) {
		start, end = objectAround(s.text[from:to], start-from, end-from, depth)
		start, end = from+start, from+end
		s.indentedData(start, end, depth)
	} else {
		s.inlineData(start, end)
	}
	s.manifestsFrom = end
}

// indentOf counts the dash that starts an item of a list as indentation.
func indentOf(line string) int {
	depth := class{0, " \t"}.runEnd(line, 0, len(line))
	if strings.HasPrefix(line[depth:], "- ") {
		depth += len("- ")
	}
	return depth
}

// objectAround widens a line to the object whose fields have its depth.
func objectAround(text string, start, end, depth int) (from, to int) {
	isOutside := func(line string) bool {
		return strings.HasPrefix(line, "---") || strings.TrimSpace(line) != "" && indentOf(line) < depth
	}
	startsItem := func(line string) bool { return depth >= 2 && indentOf(line) == depth && line[depth-2] == '-' }
	for from = start; from > 0 && !startsItem(text[from:end]); {
		previous, _ := LineAt(text, from-1)
		if isOutside(text[previous:from]) {
			break
		}
		from = previous
	}
	for to = end; to < len(text); {
		_, next := LineAt(text, to+1)
		if line := text[to+1 : next]; isOutside(line) || startsItem(line) {
			break
		}
		to = next
	}
	return from, to
}

func (s *search) indentedData(start, end, depth int) {
	inData := false
	for line := range strings.Lines(s.text[start:end]) {
		name, _, hasValue := strings.Cut(line[indentOf(line):], ":")
		switch {
		case !hasValue:
		case indentOf(line) == depth:
			name = strings.Trim(name, quotes)
			inData = name == "data" || name == "stringData"
		case inData:
			s.dataValue(start + indentOf(line) + len(name) + len(":"))
		}
		start += len(line)
	}
}

// inlineData reads JSON on one line, as in the annotation that kubectl apply leaves. A list of objects is left to the other rules.
func (s *search) inlineData(start, end int) {
	line := s.text[start:end]
	_, rest, found := strings.Cut(line, `"data":{`)
	if !found || strings.Count(line, `"kind"`) > 1 {
		return
	}
	data, _, _ := strings.Cut(rest, "}")
	for at := range len(data) {
		if data[at] == ':' {
			s.dataValue(end - len(rest) + at + 1)
		}
	}
}

func (s *search) dataValue(from int) {
	start := class{0, " " + quotes}.runEnd(s.text, from, maxName)
	end := start + valueLength(s.text[start:], " "+quotes)
	value := s.text[start:end]
	plain, isEncoded := decodeWhole(value)
	if !isEncoded {
		plain = value
	}
	if len(plain) >= minPassword && !isPlaceholder(value) && isSecretValue(plain) {
		s.add(kubernetesRule, Likely, start, end)
	}
}
