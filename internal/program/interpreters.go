package program

import (
	"path"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const nodeOptions = "-e|--eval= -p|--print -r|--require= --import= --loader|--experimental-loader= --input-type= -C|--conditions= -c|--check -v|--version " +
	"--env-file|--env-file-if-exists=load --run= --test --test-name-pattern= --test-reporter= --watch-path= --title= --tsconfig= -P|--project="

var interpreters = []Spec{
	{
		Names:   "python|pypy|py|ipython",
		Options: "-c= -m= -W= -X= -V|--version -h -B -E -I -O -S -b -d -i -q -s -u -v -x", Style: OptionsFirst, Refine: refinePython,
	},
	{Names: "json.tool", Proof: Proof{Doubt: MayChange}, Options: "--indent=", Operands: []Role{Read, Write}, Effect: ReadOnly, Prints: ItsInput},
	{Names: "node|nodejs tsx ts-node|ts-node-esm zx vite-node esno", Options: nodeOptions, Style: OptionsFirst, Refine: refineNode},
	{Names: "deno", Options: "-c|--config= --import-map= --env-file=?load --ext= -p|--print", Style: OptionsFirst, Refine: refineDeno, Subs: []Spec{
		{Names: "run eval task", Style: OptionsFirst},
		{Names: "publish", Options: "--dry-run --token= --set-version="},
	}},
	{
		Names: "perl", Options: "-e|-E= -n -p -a -l -c -v -w -s -i=? -F=? -I= -M|-m=? -C=? -x=?",
		Style: OptionsFirst, Refine: func(e *Effects) { e.interpretLines(Perl) },
	},
	{
		Names:   "ruby",
		Options: "-e= -n -p -a -l -c --version -w -i=? -F=? -I= -r= -C=dir -E= -W=?", Style: OptionsFirst, Refine: func(e *Effects) { e.interpretLines(Ruby) },
	},
	{Names: "php", Options: "-r|--run= -f|--file= -d|--define= -c= -l -S= -t= -v|--version -i -m", Style: OptionsFirst, Refine: func(e *Effects) {
		if !e.Has("-l -S -v -i -m") {
			e.interpret(PHP, e.Values("-r"), append(e.Values("-f"), e.Operands...))
		}
	}},
	{
		Names: "lua|luajit rscript r osascript", Options: "-e= -l=", Style: OptionsFirst,
		Refine: func(e *Effects) { e.interpret(OtherLanguage, e.Values("-e"), e.Operands) },
	},
	{
		Names: "awk|gawk|mawk|nawk", Proof: Proof{Words: ManyFiles}, Style: OptionsFirst | Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineAwk,
		Options: "-F|--field-separator= -v|--assign= -e|--source= -f|--file|-E|--exec=load! -i|--include=! -b|--characters-as-bytes -P|--posix -V|--version",
	},
}

// interpret records the code that options give, or else the script that is the first operand.
func (e *Effects) interpret(language Language, code, operands []word.Word) {
	if len(code) > 0 {
		e.Runs = append(e.Runs, Run{Code: word.Join(code, "\n"), Language: language, Args: append([]word.Word{word.Plain(e.Name)}, operands...)})
		return
	}
	e.RunFile(language, operands)
	e.runFramework(operands)
}

// refinePython knows that -c and -m end the options: what follows is the code's own.
func refinePython(e *Effects) {
	at := slices.IndexFunc(e.Options, func(o Option) bool { return o.Is("-c -m") })
	if at < 0 {
		if !e.Has("-V -h") {
			e.interpret(Python, nil, e.Operands)
		}
		return
	}
	given := e.Options[at].Value
	rest := e.Args[2+slices.IndexFunc(e.Args[1:], func(arg word.Word) bool { return strings.HasSuffix(arg.Text, given.Text) }):]
	if e.Options[at].Is("-c") {
		e.interpret(Python, []word.Word{given}, rest)
		return
	}
	e.Prints = Nothing
	name := given
	if name.Text == "django" {
		name = word.Plain("django-admin")
	}
	e.Runs = append(e.Runs, Run{Argv: append([]word.Word{name}, rest...)})
	for _, suffix := range [...]string{".py", "/__main__.py"} {
		file := given.With(strings.ReplaceAll(given.Raw(), ".", "/") + suffix)
		if _, exists := e.ReadCode(file); exists {
			e.RunFile(Python, append([]word.Word{file}, rest...))
		}
	}
}

func refineNode(e *Effects) {
	code, operands := e.Values("-e"), e.Operands
	if script, ok := e.Value("--run"); ok {
		e.runScript(e.nearestManifest("package.json", "scripts"), script.Text, operands, false)
		return
	}
	if e.Has("-c -v --test") {
		return
	}
	if e.Name == "tsx" && e.Operand(0).Text == "watch" {
		operands = operands[1:]
	}
	if e.Has("-p") && len(code) == 0 && len(operands) > 0 {
		code, operands = operands[:1], operands[1:]
	}
	if len(code) == 0 && len(operands) > 0 && !isJavaScriptFile(operands[0]) {
		name := operands[0].Base().Text
		if file, _, ok := e.firstFile(operands[0].With(path.Dir(operands[0].Text)), name+" "+name+".js "+name+"/index.js"); ok {
			operands = append([]word.Word{file}, operands[1:]...)
		}
	}
	e.interpret(JavaScript, e.printedIf("-p", code), operands)
}

// printedIf makes JavaScript print its values, if the option for that is given.
func (e *Effects) printedIf(option string, code []word.Word) []word.Word {
	if !e.Has(option) || len(code) == 0 || code[0].Hole() != nil {
		return code
	}
	return []word.Word{code[0].With("console.log(" + code[0].Raw() + "\n)")}
}

func refineDeno(e *Effects) {
	switch first := e.Operand(0); {
	case len(e.Operands) == 0:
	case e.Sub() == "task":
		e.runDenoTask(first.Text, e.Operands[1:])
	case e.Sub() == "eval":
		e.interpret(JavaScript, e.printedIf("-p", e.Operands[:1]), e.Operands[1:])
	case strings.HasPrefix(first.Text, "https://") || strings.HasPrefix(first.Text, "http://"):
		e.interpret(JavaScript, []word.Word{e.Unknown(word.Network)}, nil)
	case e.Sub() == "run" || isJavaScriptFile(first):
		e.RunFile(JavaScript, e.Operands)
	}
}

func isJavaScriptFile(file word.Word) bool {
	return utils.HasField(".js .mjs .cjs .jsx .ts .mts .cts .tsx", path.Ext(file.Text))
}

// interpretLines is for perl and ruby, whose -n, -p and -i make the operands files to work through.
func (e *Effects) interpretLines(language Language) {
	if e.Has("-c -v --version") && !e.Has("-e") {
		return
	}
	code, files := e.Values("-e"), e.Operands
	e.interpret(language, code, e.Operands)
	if len(code) == 0 && len(files) > 0 {
		files = files[1:]
	}
	inline := word.Join(code, "\n").Text
	role := Read
	switch {
	case e.Has("-i"):
		role = Edit
	case e.Has("-n -p -a -F") || strings.Contains(inline, "<>") || strings.Contains(inline, "ARGF"):
		e.Prints = ItsInput
	default:
		return
	}
	for _, file := range files {
		e.Use(role, file)
	}
}

func refineAwk(e *Effects) {
	code, files := e.Values("-e"), e.Operands
	if len(code) == 0 && !e.Has("-f") && len(files) > 0 {
		code, files = files[:1], files[1:]
	}
	role := Read
	if library, _ := e.Value("-i"); strings.HasPrefix(library.Text, "inplace") {
		role = Edit
	}
	for _, file := range files {
		if name, _, assigns := strings.Cut(file.Text, "="); !assigns || strings.ContainsAny(name, "/.") {
			e.Use(role, file)
		}
	}
	for _, script := range e.Values("-f") {
		e.RunFile(Awk, []word.Word{script})
	}
	if slices.ContainsFunc(e.Options, func(o Option) bool { return !o.Listed() }) {
		e.Raise(Local) // gawk has options that load code and write profiles
	}
	if source := word.Join(code, "\n"); !awkOnlyPrints(source) {
		e.Raise(Local)
		e.interpret(Awk, []word.Word{source}, nil)
	} else {
		e.filterKnownInput()
	}
}

// awkOnlyPrints proves that a program runs nothing, and opens no file of its own. It goes by
// the plain text, because awks disagree on where a pattern ends.
func awkOnlyPrints(source word.Word) bool {
	text := source.Text
	if !source.Known() || slices.ContainsFunc([]string{"system", "getline", "@", "ENVIRON", "ARGV", "SYMTAB", "\\\n"}, func(risky string) bool {
		return strings.Contains(text, risky)
	}) {
		return false
	}
	// Without a pattern, a comment or an escaped quote, every second piece is a string.
	if !strings.ContainsAny(text, "/#") && !strings.Contains(text, `\"`) {
		var outside strings.Builder
		for i, piece := range strings.Split(text, `"`) {
			if i%2 == 0 {
				outside.WriteString(piece + " ")
			}
		}
		text = outside.String()
	}
	_, afterPrint, _ := strings.Cut(text, "print")
	return !strings.ContainsAny(strings.NewReplacer("||", "", ">=", "").Replace(afterPrint), ">|")
}

// LanguageOf reads the #! line at the start of a script. Without one, the shell runs the file itself.
func LanguageOf(script string) Language {
	firstLine, _, _ := strings.Cut(script, "\n")
	interpreter, ok := strings.CutPrefix(firstLine, "#!")
	if !ok {
		return Shell
	}
	for field := range strings.FieldsSeq(interpreter) {
		switch name := strings.TrimRight(path.Base(field), "0123456789."); {
		case utils.HasField("sh bash zsh dash ksh mksh ash", name):
			return Shell
		case utils.HasField("python pypy uv", name):
			return Python
		case utils.HasField("node nodejs bun deno tsx ts-node", name):
			return JavaScript
		case name == "perl":
			return Perl
		case name == "php":
			return PHP
		case name == "ruby":
			return Ruby
		case utils.HasField("awk gawk mawk", name):
			return Awk
		}
	}
	return OtherLanguage
}
