package shell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// literalsOf returns the literal texts of a tree, which include every here-document's body.
func literalsOf(stmts []*syntax.Stmt) (texts []string) {
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			switch node := node.(type) {
			case *syntax.Lit:
				texts = append(texts, node.Value)
			case *syntax.SglQuoted:
				texts = append(texts, node.Value)
			}
		}
	}
	return texts
}

func TestCuttingLongHeredocsChangesNoTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	heredoc := func() string {
		var text strings.Builder
		text.WriteString(pick("cat <<'EOF'", `cat << "EOF" | sh`, "cat <<'EOF' >f", "cat <<'EOF' <<END", "cat <<END <<'EOF'", "cat <<'EOF'x",
			"cat <<-'EOF'", "cat <<<'EOF'", "# <<'EOF'", `echo "<<'EOF'"`, "cat <<EOF # <<'EOF'", "cat <<END # <<'EOF'", "cat <<'END' # <<'EOF'",
			"cat <<-'EOF' # <<'EOF'", "cat <<'EOF' \\", "echo $((1 <<'EOF'))") + "\n")
		for range 4 {
			text.WriteString(pick("a $(b)", "`c`", "\tEOF", "EOF ", "END", "d\\", "e\r", "f\x00g", "EOFx", "<<'X'", ")", "é") + "\n")
			text.WriteString(strings.Repeat("word", random.IntN(minLongHeredoc/4)) + "\n")
		}
		return text.String() + pick("EOF\n", "EOF\n", "EOF\nEND\n", "END\nEOF\n", "EOF\nEOFx\n")
	}
	shortened := 0
	for range 3000 {
		before, after, _ := strings.Cut(pick("@", "@", "x=$(@)", "x=`@`", "f() { @}", "if a; then @fi", `echo "@"`, "@rm z"), "@")
		text := before + heredoc() + pick("", "", heredoc()) + after
		got, wasCut := parseWithoutLongHeredocs(text)
		if !wasCut {
			continue
		}
		shortened++
		if want, err := parseAs(syntax.LangBash, text); err != nil || !slices.Equal(literalsOf(got), literalsOf(want)) {
			t.Fatalf("the trees differ (%v) for %q", err, strings.ReplaceAll(text, "word", ""))
		}
	}
	if shortened < 50 {
		t.Errorf("only %d commands had a here-document cut out", shortened)
	}
}
