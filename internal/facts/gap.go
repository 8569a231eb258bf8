package facts

// GapKind says why something could not be worked out.
type GapKind uint8

// The kinds up to PowerShell could hide any command; the others are ordinary.
const (
	Limit          GapKind = iota // the analysis ran out of budget
	Unreadable                    // a script or task file is there, but cannot be read or parsed
	Syntax                        // the text does not parse
	NetworkCode                   // downloaded text runs as code
	UnknownCode                   // computed text runs as code
	UnknownProgram                // the program's name is unknown
	PowerShell                    // PowerShell is not analysed

	Unseen     // code that is not there to read, or in a language that is only skimmed
	ForkBomb   // a function starts copies of itself without end
	Arithmetic // text that is not known to be a number is evaluated as arithmetic, which can run commands
)

func (k GapKind) String() string {
	return [...]string{"limit", "unreadable", "syntax", "network-code", "unknown-code", "unknown-program", "powershell", "unseen", "fork-bomb", "arithmetic"}[k]
}

// Advice says what to do about a gap of this kind.
func (k GapKind) Advice() string {
	switch k {
	case Limit:
		return "split it into smaller commands"
	case Unreadable:
		return "mend the file, or run its commands directly"
	case Syntax:
		return "fix the quoting or syntax"
	case NetworkCode:
		return "save the download to a file, read it, and run it in a later command"
	case PowerShell:
		return "use the Bash tool"
	}
	return "write the command out in plain words"
}

// Gap is something that was not understood.
type Gap struct {
	Scope
	Kind   GapKind
	Detail string
}

// Hides reports whether the gap could hide a match for any rule. A script on disk is
// expected to be full of unknowns, so there only a limit or an unreadable file counts.
func (g Gap) Hides() bool { return g.Kind <= Unreadable || g.Kind <= PowerShell && !g.InScript() }
