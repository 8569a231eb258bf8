package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// reporters describe files and the machine.
var reporters = []Spec{
	{Names: "stat|gstat", Proof: Proof{Words: AnyWords}, Options: "-L|--dereference -c|--format= --printf= -f -t -x -s -r -l -n", Operands: listsFiles, Effect: ReadOnly},
	{
		Names: "file", Proof: Proof{Words: ManyFiles}, Operands: loadsFiles, Effect: ReadOnly,
		Options: "-b|--brief -i|-I|--mime --mime-type --mime-encoding -L|--dereference -h -k " +
			"-f|--files-from=read -m|--magic-file=read -C|--compile! -z|--uncompress!",
	},
	{
		Names: "tree", Proof: Proof{Words: ManyFiles}, Operands: listsFiles, Recursive: Always, Effect: ReadOnly,
		Options: "-a -d -f -i -l -x -L= -P= -I= -p -s -h -u -g -D -F -C -n -r -t -v -J -X -N -Q --du --prune --dirsfirst --noreport --gitignore --matchdirs " +
			"--ignore-case --filelimit= --charset= --sort= -o=write -R!",
	},
	{
		Names: "du|gdu", Proof: Proof{Words: AnyFiles}, Operands: listsFiles, Recursive: Always, Effect: ReadOnly,
		Options: "-s|--summarize -h|--human-readable -a|--all -c|--total -d|--max-depth= -k -m -g " +
			"-b|--bytes -x|--one-file-system -L -H -P -A --apparent-size --si " +
			"-B|--block-size= -t|--threshold= --exclude= --inodes --time=?",
	},
	{Names: "df", Proof: Proof{Words: ManyFiles}, Options: "-h|--human-readable -H -k -m -g -i|--inodes -T -P -l -a -t= -x= --total --output=?", Effect: ReadOnly},
	{
		Names: "ps", Proof: Proof{Check: checkPs},
		Options: "-A -a -e -f -F -l -j -x -w -c -r -m -H -L -T -p|--pid= --ppid= -u|--user= -U= -g= -C= -t= -o|--format= -O= --sort= --forest --no-headers -E",
		Effect:  ReadOnly,
	},
	{Names: "pgrep pidof", Options: "-f|--full -l|--list-name -a|--list-full -x|--exact -i -c|--count -n -o -v -s -u= -U= -P= -d=", Effect: ReadOnly},
	{Names: "lsof", Proof: Proof{Check: checkLsof}, Options: "-i=? -n -P -t -a -w -U -p= -c= -u= -d= -s=?", Effect: ReadOnly},
	{Names: "ss netstat", Proof: Proof{Check: checkSockets}, Options: "-t -u -l -n -p -a -x -s -r -4 -6 -K|--kill! -D|--diag=write", Effect: ReadOnly},
	{
		Names: "date|gdate", Effect: ReadOnly, Refine: refineDate,
		Options: "-u|--utc|--universal -d|--date= -r|--reference= -I|--iso-8601=? -R|--rfc-email --rfc-3339= -j -v= -f|--file=read! -s|--set=!",
	},
	{Names: "hostname", Options: "-s|--short -f|--fqdn -d|--domain -i -I -F|--file=! -b|--boot!", Effect: ReadOnly, Refine: changesIfGivenOperands},
	{Names: "uname", Options: "-a|--all -s -n -r -v -m|--machine -p -i -o", Effect: ReadOnly},
	{Names: "id whoami groups logname tty", Options: "-u -g -G -n -r -s", Effect: ReadOnly},
	{Names: "uptime nproc free lscpu sw_vers getconf locale cal", Options: "-a -b -g -h -k -m -p -s --all", Effect: ReadOnly},
	{Names: "sleep expr", Proof: Proof{Words: AnyWords}, Effect: ReadOnly},
	{Names: "uuidgen whereis", Effect: ReadOnly},
	{Names: "seq", Proof: Proof{Words: AnyWords}, Options: "-w|--equal-width -s|--separator= -f|--format= -NUM", Effect: ReadOnly, Refine: func(e *Effects) {
		if !e.Has("-s -f") && !slices.ContainsFunc(e.Operands, mayBeInfinite) {
			e.Print(line(e.Unknown(word.Number)))
		}
	}},
	{Names: "printenv", Proof: Proof{Doubt: ShowsSecret}, Options: "-0|--null", Effect: ReadOnly, Refine: func(e *Effects) {
		if len(e.Operands) == 1 && e.Operands[0].Known() {
			e.Print(line(e.Variable(e.Operands[0].Text)))
		}
	}},
}

// mayBeInfinite reports whether seq may print "inf" for an operand, which arithmetic takes for a variable.
func mayBeInfinite(operand word.Word) bool { return strings.ContainsAny(operand.Text, "iI") }

func changesIfGivenOperands(e *Effects) {
	if len(e.Operands) > 0 {
		e.Raise(Local)
	}
}

// refineDate knows that an operand sets the clock, unless it is a format.
func refineDate(e *Effects) {
	if !e.Has("-j") && slices.ContainsFunc(e.Operands, func(w word.Word) bool { return !strings.HasPrefix(w.Text, "+") }) {
		e.Raise(Local)
	}
}
