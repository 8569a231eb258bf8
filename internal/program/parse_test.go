package program

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/lang/word"
)

var sampleSpec = Spec{
	Options: "-a|--all -v|--verbose --version -o|--output=write -c|--color=? --pair=2 -NUM", Style: Prefixes,
	Subs: []Spec{
		{Names: "remove|rm", Options: "-f|--force"},
		{Names: "run", Operands: []Role{Text, Argv}},
		{Names: "go", Options: "-run= -race", Style: SingleDash},
		{Names: "first", Style: OptionsFirst},
		{Names: "own", Options: "-C=", Style: OwnOptions, Subs: []Spec{{Names: "inner", Options: "-C"}}},
	},
}

func plainWords(line string) (words []word.Word) {
	for field := range strings.FieldsSeq(line) {
		words = append(words, word.Plain(field))
	}
	return words
}

// reading shows an invocation as "subcommands | options | operands".
func reading(inv *Invocation) string {
	var options []string
	for _, option := range inv.Options {
		shown := option.Spelled
		if option.HasValue {
			shown += strings.TrimSuffix("("+option.Value.Text+","+option.Second.Text, ",") + ")"
		}
		if !option.Listed() {
			shown += "?"
		}
		options = append(options, shown)
	}
	return inv.Sub() + "|" + strings.Join(options, " ") + "|" + word.Join(inv.Operands, " ").Text
}

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"-av x":                "|-a -v|x",
		"x -a - y":             "|-a|x - y",
		"-aofile -o next":      "|-a -o(file) -o(next)|",
		"-o=file -o=":          "|-o(file) -o(=)|",
		"-o -a":                "|-o(-a)|",
		"-o":                   "|-o|",
		"--output=a=b --out c": "|--output(a=b) --out(c)|",
		"--ver --verb":         "|--ver? --verb|",
		"-c x -cy --color=z":   "|-c -c(y) --color(z)|x",
		"--pair k v x":         "|--pair(k,v)|x",
		"-12":                  "|-NUM(12)|",
		"-a -- -v --":          "|-a|-v --",
		"-aaz":                 "|-a -z?|",
		"-a rm -fv x":          "remove|-a -f -v|x",
		"x rm":                 "||x rm",
		"-o rm x":              "|-o(rm)|x",
		"--new value rm":       "remove|--new(value)?|",
		"run box -a ls -v":     "run|-a|box ls -v",
		"go -run x --race":     "go|-run(x) -race|",
		"first -a x -v":        "first|-a|x -v",
		"own -C d inner -C x":  "own inner|-C|x",
	} {
		if got := reading(parseWith(&sampleSpec, "tool", plainWords("tool "+line))); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestParseFindsTheProgram(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/git -C x push":      "git push",
		"GIT.exe push":                "git push",
		"/lib/git-core/git-push -f x": "git push",
		"git-unheard-of push":         "git-unheard-of",
		"python3.12 x":                "python",
		"gtimeout 5 ls":               "timeout",
	} {
		inv := Parse(plainWords(line))
		if got := strings.TrimSpace(inv.Name + " " + inv.Sub()); got != want || inv.String() != line {
			t.Errorf("%s: got %s from %s, want %s", line, got, inv, want)
		}
	}
}
