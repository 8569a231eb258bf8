package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *````.*?^ *````$|^ *```.*?^ *```$")
	codeSpan    = regexp.MustCompile("``.*?``|`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksResolve(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	top, _ := filepath.Glob("../*.md")
	for _, page := range slices.Concat(pages, top) {
		for _, link := range brokenLinks(t, page) {
			t.Errorf("%s: the link to %s leads nowhere", page, link)
		}
	}
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	listed := links(prose(t, "../README.md"))
	for _, page := range pages {
		if !slices.Contains(listed, "docs/"+page) {
			t.Errorf("README.md does not link to docs/%s", page)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	page := filepath.Join(t.TempDir(), "a.md")
	text := "# A `b`, c's\n# Twice\n# Twice\n```sh\n# Comment\n[x](fenced.md)\n```\n" +
		"[1](#a-b-cs) [2](a.md#twice-1) [3](https://example.com) `[4](span.md)` [5](#comment) [`6`](gone.md) [7](a.md#none)\n"
	if err := os.WriteFile(page, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, want := brokenLinks(t, page), []string{"#comment", "gone.md", "a.md#none"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// brokenLinks returns the links of a page whose file or heading is missing. It fetches no URL.
func brokenLinks(t *testing.T, page string) (broken []string) {
	for _, link := range links(prose(t, page)) {
		if strings.Contains(link, "://") {
			continue
		}
		file, anchor, _ := strings.Cut(link, "#")
		target := page
		if file != "" {
			target = filepath.Join(filepath.Dir(page), file)
		}
		if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
			broken = append(broken, link)
		}
	}
	return broken
}

// prose returns a page without its fenced blocks.
func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedBlock.ReplaceAllString(string(text), "")
}

func links(text string) (targets []string) {
	for _, match := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(text, ""), -1) {
		targets = append(targets, match[1])
	}
	return targets
}

// anchors names the headings as GitHub does, which numbers one that repeats.
func anchors(text string) (names []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name += "-" + strconv.Itoa(seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}
