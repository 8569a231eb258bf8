package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
)

var (
	readsFiles = []Role{Read}
	loadsFiles = []Role{Load}
	listsFiles = []Role{List}
)

// textTools show, filter, compare and edit text.
var textTools = []Spec{
	{
		Names: "head|ghead tail|gtail", Proof: Proof{Words: AnyFiles}, Operands: readsFiles, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineEnds,
		Options: "-n|--lines= -c|--bytes= -NUM -q|--quiet|--silent -v|--verbose -z|--zero-terminated -f --follow=? -F -r --retry --pid= -s|--sleep-interval=",
	},
	{Names: "sed|gsed", Proof: Proof{Words: ManyFiles}, Options: sedOptions, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineSed},
	{Names: "ls|gls", Proof: Proof{Words: AnyWords}, Options: lsOptions, Operands: listsFiles, Recursive: "-R", Style: Prefixes, Effect: ReadOnly, Refine: refineLs},
	{
		Names: "wc", Proof: Proof{Words: AnyFiles},
		Options: "-c|--bytes -m|--chars -l|--lines -w|--words -L|--max-line-length --total=", Operands: loadsFiles, Style: Prefixes, Effect: ReadOnly,
	},
	{
		Names: "jq|gojq|jaq", Proof: Proof{Words: ManyFiles, Check: checkJq}, Effect: ReadOnly, Prints: ItsInput, Refine: refineJq,
		Options: "-r|--raw-output --raw-output0 -j|--join-output -c|--compact-output " +
			"-n|--null-input -s|--slurp -R|--raw-input -e|--exit-status -S|--sort-keys " +
			"-a|--ascii-output -C|--color-output -M|--monochrome-output --tab --indent= " +
			"--unbuffered --stream --seq --arg=2 --argjson=2 --slurpfile=2 --rawfile=2 " +
			"--args --jsonargs -f|--from-file! -L=! -i|--in-place! -V|--version",
	},
	{
		Names: "yq", Proof: Proof{Words: ManyFiles, Check: checkYq}, Effect: ReadOnly, Prints: ItsInput, Refine: refineYq,
		Options: "-r|--unwrapScalar -o|--output-format= -p|--input-format= -P|--prettyPrint " +
			"-I|--indent= -N|--no-doc -M|--no-colors -C|--colors -e|--exit-status " +
			"-n|--null-input -y|--yaml-output -c -j -V|--version -i|--inplace|--in-place! -s|--split-exp=! --from-file=load!",
	},
	{
		Names: "sort|gsort", Proof: Proof{Words: ManyFiles}, Operands: readsFiles, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineSort,
		Options: "-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case " +
			"-g|--general-numeric-sort -i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort " +
			"-n|--numeric-sort -R|--random-sort -r|--reverse -V|--version-sort --sort= -c|--check=? -C -k|--key= -m|--merge -s|--stable -S|--buffer-size= " +
			"-t|--field-separator= -u|--unique -z|--zero-terminated --parallel= -o|--output=write " +
			"-T|--temporary-directory=! --compress-program=code! --files0-from=read!",
	},
	{
		Names: "uniq", Proof: Proof{Check: inputComesLast}, Operands: []Role{Read, Write}, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: keepsLines,
		Options: "-c|--count -d|--repeated -D --all-repeated=? -u|--unique -i|--ignore-case " +
			"-f|--skip-fields= -s|--skip-chars= -w|--check-chars= -z|--zero-terminated",
	},
	{
		Names: "cut", Proof: Proof{Words: ManyFiles}, Operands: readsFiles, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineReplayed,
		Options: "-b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= -n -w -s|--only-delimited --complement --output-delimiter= -z|--zero-terminated",
	},
	{Names: "tac", Proof: Proof{Words: ManyFiles}, Options: "-b|--before -r|--regex -s|--separator=", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput, Refine: keepsLines},
	{
		Names: "shuf", Operands: readsFiles, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: keepsLines,
		Options: "-e|--echo -i|--input-range= -n|--head-count= -r|--repeat -z -o|--output=write --random-source=load",
	},
	{
		Names: "nl", Proof: Proof{Words: AnyFiles},
		Options:  "-b|--body-numbering= -n|--number-format= -s|--number-separator= -v= -w|--number-width= -i= -p",
		Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput,
	},
	{Names: "paste", Proof: Proof{Words: ManyFiles}, Options: "-d|--delimiters= -s|--serial -z", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{
		Names:   "comm",
		Options: "-1 -2 -3 -i -z --total --check-order --nocheck-order --output-delimiter=", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput,
	},
	{Names: "join", Options: "-1= -2= -a= -e= -i -j= -o= -t= -v= --header", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{Names: "column", Proof: Proof{Words: ManyFiles}, Options: "-t|--table -s|--separator= -o|--output-separator= -c= -x -N=", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{Names: "fold fmt", Options: "-w|--width= -s -b -u -NUM", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{Names: "expand unexpand pr tsort", Options: "-t=? -a -i -n", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{Names: "strings", Proof: Proof{Words: ManyFiles, Check: checkStrings}, Options: "-a|--all -n|--bytes= -NUM -t|--radix= -e|--encoding= -f -o", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{Names: "od", Proof: Proof{Words: ManyFiles}, Options: "-A= -j= -N= -t= -w=? -v -a -b -c -d -o -x", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{Names: "hexdump hd", Proof: Proof{Words: ManyFiles}, Options: "-C -b -c -d -o -x -v -e= -n= -s=", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{
		Names:   "iconv",
		Options: "-f|--from-code= -t|--to-code= -c -s -l|--list -o|--output=write", Operands: readsFiles, Style: Prefixes, Effect: ReadOnly, Prints: ItsInput,
	},
	{
		Names: "diff|colordiff", Proof: Proof{Words: ManyFiles}, Options: diffOptions, Operands: readsFiles, Recursive: "-r",
		Style: Prefixes, Effect: ReadOnly, Prints: ItsInput, Refine: refineDiff,
	},
	{Names: "cmp", Proof: Proof{Words: ManyFiles}, Options: "-s|--quiet|--silent -n|--bytes= -i|--ignore-initial= -b|--print-bytes -l|--verbose", Operands: loadsFiles, Effect: ReadOnly, Refine: func(e *Effects) {
		if e.Has("-b -l") {
			e.recast(Load, Read)
			e.Prints = ItsInput
		}
	}},
	{
		Names: "md5sum md5 sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum", Proof: Proof{Words: AnyFiles}, Operands: loadsFiles, Effect: ReadOnly,
		Options: "-a|--algorithm= -b|--binary -t|--text -c|--check -q|--quiet -r --status --strict --tag --ignore-missing -z",
	},
	{Names: "zcat|gzcat bzcat xzcat zstdcat", Proof: Proof{Words: ManyFiles}, Options: "-f -q", Operands: readsFiles, Effect: ReadOnly, Prints: ItsInput},
	{
		Names: "gzip|pigz gunzip bzip2 bunzip2 xz unxz zstd unzstd", Proof: Proof{Words: ManyFiles, Check: checkCompressor}, Prints: ItsInput, Refine: refineCompressor,
		Options: "-c|--stdout|--to-stdout -d|--decompress -f|--force -k|--keep -l|--list -t|--test -n " +
			"-q|--quiet -v|--verbose -r|--recursive -NUM -T= -S|--suffix=! -o=write!",
	},

	// Pagers can start a shell or write a log, and take commands from their arguments and settings.
	{Names: "less more most zless zmore pg", Options: "-o|-O|--log-file=write -p= -x= -P= -b= -j= -z=", Operands: readsFiles, Prints: ItsInput},
	{
		Names: "bat|batcat", Operands: readsFiles, Prints: ItsInput,
		Options: "-l|--language= -r|--line-range= -H|--highlight-line= --style= --theme= --color= --paging= --wrap= --tabs= --pager=code",
	},
	{
		Names:    "sdiff diff3 delta difft glow look ul col colrm ptx lolcat pygmentize highlight xmllint envsubst uuencode pv",
		Operands: readsFiles, Prints: ItsInput,
	},
	{Names: "split csplit", Options: "-l= -b= -n= -a= -f= --filter=code", Operands: []Role{Read, Text}, Prints: ItsInput},
	{Names: "vi vim nvim view ex ed nano pico emacs micro hx", Options: "-c|--cmd= -u= -S=load -T= --eval=", Prints: ItsInput, Refine: refineEditor},
	{Names: "dos2unix unix2dos", Operands: []Role{Edit}},
	{Names: "sd", Options: "-p|--preview -F|-s -f|--flags= -n=", DryRun: "-p", Operands: []Role{Text, Text, Edit}, Prints: ItsInput},
	{
		Names:   "patch",
		Options: "-p|--strip= -i|--input=load -o|--output=write -d|--directory=dir -F= -r= -B= --dry-run", DryRun: "--dry-run", Operands: []Role{Edit, Load},
	},
}

const diffOptions = "-u -c -U= -C= --unified=? --context=? -q|--brief -s|--report-identical-files -r|--recursive -N|--new-file -y|--side-by-side -W|--width= " +
	"--suppress-common-lines -p|--show-c-function -i|--ignore-case -b|--ignore-space-change -w|--ignore-all-space -B|--ignore-blank-lines -Z -E -a|--text " +
	"-I|--ignore-matching-lines= -x|--exclude= -X|--exclude-from=load -d|--minimal -t -T -e -n --label= --color=? --strip-trailing-cr --no-dereference " +
	"--from-file=read --to-file=read -l|--paginate!"

// recast gives the files in one role another.
func (e *Effects) recast(from, to Role) {
	for i := range e.Files {
		if e.Files[i].Role == from {
			e.Files[i].Role = to
		}
	}
}

func keepsLines(e *Effects) {
	if len(e.Files) == 0 && !e.Has("--count") {
		e.keepsPaths(nil)
	}
}

// refineSort knows that sorting a file onto itself loses nothing.
func refineSort(e *Effects) {
	if output, ok := e.Value("-o"); ok && slices.Contains(e.Operands, output) {
		e.recast(Write, Edit)
	}
	keepsLines(e)
}

func refineEnds(e *Effects) {
	if e.Has("-c -z -v -r") || len(e.Operands) > 1 {
		return
	}
	keepsLines(e)
	if !e.Printed() {
		refineReplayed(e)
		e.Decodes = false
	}
}

// refineReplayed works out what a filter makes of known text.
func refineReplayed(e *Effects) {
	if replay := ReplayOf(e.Invocation); replay != nil {
		e.decode(e.Operands, func(text string) (string, bool) { return replay.Apply(text, ""), true })
	}
}

func refineDiff(e *Effects) {
	for i := range e.Files {
		use := &e.Files[i]
		recursive := use.Recursive
		if !recursive && !e.IsDir(use.Path) {
			continue
		}
		use.Filter = &pick.Filter{Select: func(entry pick.Entry) (picked, enter bool) { return !entry.Dir, recursive || entry.Depth == 0 }}
		if recursive {
			use.Filter = excluding(e.Values("-x"), use.Filter)
		}
		use.Filter.FollowLinks = true
	}
	if e.Has("-q") {
		e.recast(Read, Load)
		e.Prints = OwnText
	}
}

// refineCompressor follows gzip and its like, which replace a file unless they are told to print it.
func refineCompressor(e *Effects) {
	filters := e.Has("-c -l -t") || len(e.Operands) == 0
	if filters && !slices.ContainsFunc(e.Options, Option.Changes) {
		e.Effect = ReadOnly
	}
	for _, file := range e.Operands {
		use := FileUse{Role: Read, Path: file, Recursive: e.Has("-r")}
		switch packed := file.With(file.Raw() + ".gz"); {
		case e.Has("-l -t"):
			use.Role = Load
		case filters:
		case e.Has("-k") || strings.HasSuffix(e.Name, "zstd"):
			use.CopiedTo = packed
		default:
			use.Role, use.MovedTo = Delete, packed
		}
		e.Files = append(e.Files, use)
	}
}

// refineEditor takes an editor to show and to change each of its files.
func refineEditor(e *Effects) {
	for _, file := range e.Operands {
		if !strings.HasPrefix(file.Text, "+") {
			e.Use(Read, file)
			e.Use(Edit, file)
		}
	}
}
