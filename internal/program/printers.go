package program

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// printers are the programs whose output can be worked out, so that it can be followed
// into a path or a shell.
var printers = []Spec{
	{Names: "print", Proof: Proof{Doubt: MayChange}, Style: OptionsFirst, Options: "-n -l -r -R -P -N -u=", Effect: ReadOnly, Refine: refinePrint},
	{Names: "echo", Proof: Proof{Words: AnyWords}, Style: OptionsFirst, Options: "-n -e -E", Effect: ReadOnly, Refine: refineEcho},
	{Names: "printf", Proof: Proof{Words: AnyText, Check: checkPrintf}, Style: OptionsFirst, Options: "-v=", Effect: ReadOnly, Refine: refinePrintf},
	{
		Names: "cat", Proof: Proof{Words: AnyFiles}, Operands: []Role{Read}, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineCat,
		Options: "-A|--show-all -b|--number-nonblank -e -E|--show-ends -n|--number -s|--squeeze-blank -t -T|--show-tabs -u -v|--show-nonprinting",
	},
	{
		Names: "tee", Proof: Proof{Check: checkTee}, Options: "-a|--append -i|--ignore-interrupts -p --output-error=?",
		Operands: []Role{Write}, Style: Prefixes, Effect: ReadOnly, Refine: refineTee,
	},
	{Names: "yes", Proof: Proof{Doubt: MayChange}, Style: OptionsFirst, Effect: ReadOnly, Refine: func(e *Effects) { e.Print(line(word.Join(e.Args[1:], " "))) }},
	{Names: "pwd", Proof: Proof{Words: AnyWords}, Options: "-L|--logical -P|--physical", Effect: ReadOnly, Refine: func(e *Effects) { e.printSurely(line(e.Cwd())) }},
	{Names: "dirname", Proof: Proof{Words: AnyWords}, Options: "-z|--zero", Effect: ReadOnly, Refine: refineDirname},
	{Names: "basename", Proof: Proof{Words: AnyWords}, Options: "-a|--multiple -s|--suffix= -z|--zero", Effect: ReadOnly, Refine: refineBasename},
	{
		Names: "realpath readlink|greadlink", Proof: Proof{Words: AnyWords}, Operands: []Role{List}, Effect: ReadOnly, Refine: refineRealpath,
		Options: "-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -n|--no-newline -q|--quiet -s|--strip|--no-symlinks " +
			"-L|--logical -P|--physical -v|--verbose -z|--zero --relative-to= --relative-base=",
	},
	{Names: "mktemp", Options: "-d|--directory -u|--dry-run -q|--quiet -t -p= --tmpdir=? --suffix=", Style: Prefixes, Refine: refineMktemp},
	{
		Names: "base64|gbase64 base32 basenc", Operands: []Role{Read}, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineBase64,
		Options: "-d|-D|--decode -i|--ignore-garbage -w|--wrap= -b|--break= -o|--output=write --input=read --base64 --base64url --base32 --base16",
	},
	{
		Names: "xxd", Proof: Proof{Check: inputComesLast}, Operands: []Role{Read, Write}, Effect: ReadOnly, Prints: ItsInput, Refine: refineXxd,
		Options: "-r|-revert -p|-ps|-plain|-postscript -a -b -e -i -u -C -E -c|-cols= -g= -l|-len= -s|-seek= -o= -n=",
	},
	{Names: "rev", Operands: []Role{Read}, Effect: ReadOnly, Prints: ItsInput, Refine: refineRev},
	{
		Names: "tr", Proof: Proof{Words: AnyWords},
		Options: "-c|-C|--complement -d|--delete -s|--squeeze-repeats -t|--truncate-set1",
		Style:   OptionsFirst, Effect: ReadOnly, Prints: ItsInput, Refine: refineTr,
	},
	{
		Names: "openssl", Proof: Proof{Doubt: MayChange}, Style: SingleDash, Options: "-in=load -out=write -key=load -keyout=write -inkey=load -config=load -pass= -k=",
		Subs: []Spec{
			{Names: "base64 enc", Options: "-d -e -a|-base64 -A -in=read", Effect: ReadOnly, Prints: ItsInput, Refine: refineOpenSSL},
			{Names: "rsa ec dsa pkey pkcs8", Options: "-text -noout -pubout -pubin", Prints: ItsInput, Refine: showsKey},
		},
	},
	{Names: "ssh-keygen", Options: "-f=load -t= -b= -C= -N= -P= -a= -E= -m= -F= -R= -Y= -s=load -I= -n= -q -l -y -e -i -p -c -H -L", Refine: refineKeygen},
}

func (e *Effects) printSurely(text word.Word) {
	e.Print(text)
	e.Sure = true
}

func refineEcho(e *Effects) {
	args, end, escapes := e.Args[1:], "\n", false
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' && strings.Trim(args[0].Text[1:], "neE") == "" {
		if strings.Contains(args[0].Text, "n") {
			end = ""
		}
		if last := strings.LastIndexAny(args[0].Text, "eE"); last >= 0 {
			escapes = args[0].Text[last] == 'e'
		}
		args = args[1:]
	}
	e.echo(word.Join(args, " "), end, escapes)
}

// refinePrint is zsh's print.
func refinePrint(e *Effects) {
	separator, end := " ", "\n"
	if e.Has("-l") {
		separator = "\n"
	}
	if e.Has("-n") {
		end = ""
	}
	e.echo(word.Join(e.Operands, separator), end, !e.Has("-r -R"))
}

func (e *Effects) echo(text word.Word, end string, escapes bool) {
	raw := text.Raw() + end
	if escapes {
		raw = word.Unescape(raw, word.Echo)
	}
	e.printSurely(text.With(raw))
}

func refinePrintf(e *Effects) {
	if len(e.Operands) == 0 {
		return
	}
	var out strings.Builder
	for args := e.Operands[1:]; ; {
		left := e.format(&out, e.Operands[0].Raw(), args)
		if len(left) == 0 || len(left) == len(args) || !e.Spend(len(e.Operands[0].Text)) {
			break
		}
		args = left
	}
	e.printSurely(e.Holes().Word(out.String()))
}

// format applies a printf format once, and returns the arguments that are left.
func (e *Effects) format(out *strings.Builder, format string, args []word.Word) []word.Word {
	for {
		text, rest, found := strings.Cut(format, "%")
		out.WriteString(word.Unescape(text, word.PrintfFormat))
		verb := strings.TrimLeft(rest, "-+ #0123456789.")
		if !found || verb == "" {
			return args
		}
		flags := rest[:len(rest)-len(verb)]
		if format = verb[1:]; verb[0] == '%' {
			out.WriteByte('%')
			continue
		}
		var arg word.Word
		if len(args) > 0 {
			arg, args = args[0], args[1:]
		}
		out.WriteString(e.convert(flags, verb[0], arg))
	}
}

func (e *Effects) convert(flags string, verb byte, arg word.Word) string {
	const maxFlags = 5
	width, _ := strconv.Atoi(strings.TrimLeft(strings.ReplaceAll(flags, ".", ""), "-+ #"))
	number, err := strconv.ParseInt(arg.Text, 0, 64)
	switch {
	case verb == 's' && flags == "":
		return arg.Raw()
	case verb == 'b' && flags == "":
		return word.Unescape(arg.Raw(), word.Echo)
	case verb == 'q':
		return arg.Quote()
	case len(flags) > maxFlags || !arg.Known() || !e.Spend(8*width):
	case verb == 's':
		return fmt.Sprintf("%"+flags+"s", arg.Text)
	case verb == 'c':
		return fmt.Sprintf("%.1s", arg.Text)
	case err == nil && strings.IndexByte("dxXo", verb) >= 0:
		return fmt.Sprintf("%"+flags+string(verb), number)
	}
	return e.Unknown(word.Computed, arg).Raw()
}

func refineCat(e *Effects) {
	if len(e.Options) == 0 {
		e.Print(e.Input(e.Operands))
		e.Sure = len(e.Operands) == 0
	}
}

func refineTee(e *Effects) {
	input := e.Input(nil)
	for i := range e.Files {
		if e.Files[i].Content = &input; e.Has("-a") {
			e.Files[i].Role = Append
		}
	}
	e.printSurely(input)
}

func refineDirname(e *Effects) {
	file := e.Operand(0)
	// The last slash of a path that ends in a hole is unknown.
	if len(e.Operands) == 1 && file.Base().Known() {
		dir := strings.TrimRight(file.Raw(), "/")
		if dir = dir[:strings.LastIndexByte(dir, '/')+1]; strings.Trim(dir, "/") == "" {
			dir = path.Dir(file.Text[:min(1, len(file.Text))])
		} else {
			dir = strings.TrimRight(dir, "/")
		}
		e.printSurely(line(file.With(dir)))
	}
}

func refineBasename(e *Effects) {
	if name := e.Operand(0).Base(); len(e.Options) == 0 && name.Known() {
		e.printSurely(line(name.With(strings.TrimSuffix(name.Raw(), e.Operand(1).Text))))
	}
}

func refineRealpath(e *Effects) {
	if len(e.Operands) == 1 && !e.Has("--relative-to --relative-base") && (e.Name == "realpath" || e.Has("-f -e -m")) {
		e.printSurely(line(e.Resolve(e.Operands[0])))
	}
}

// refineMktemp makes up a name that no file has, so that later steps are known to work on something new.
func refineMktemp(e *Effects) {
	name := e.Operand(0)
	folder, inFolder := e.Value("-p --tmpdir")
	if name.Text == "" || e.Has("-t --tmpdir") && !inFolder {
		if folder = e.Variable("TMPDIR"); !folder.Known() || folder.Text == "" {
			folder = word.Plain("/tmp")
		}
		if given, ok := e.Value("-p --tmpdir"); ok {
			folder = given
		}
	}
	stem := strings.TrimRight(name.Raw(), "X")
	if stem == "" {
		stem = "tmp."
	}
	name = name.With(stem + "XXXXXXXX" + strconv.Itoa(e.Number()))
	if folder.Text != "" {
		name = word.Under(folder, name)
	}
	e.Files = append(e.Files, FileUse{Role: Create, Path: name, IsDir: e.Has("-d")})
	e.printSurely(line(name))
}
