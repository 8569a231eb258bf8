package facts

// AssignmentKind says what a command gives a value to.
type AssignmentKind uint8

// The kinds.
const (
	OfVariable AssignmentKind = iota
	OfFunction
	OfAlias
	OfUnknown // the name is computed, so it may be any variable
)

// Assignment is one name that a command sets.
type Assignment struct {
	Kind AssignmentKind
	Name string // for OfUnknown, how the name was written

	// InChild says that a script sets it in a process of its own, where the command's other calls do not see it.
	InChild bool
}
