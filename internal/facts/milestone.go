package facts

// Outcome is what is known, at some point of a command, about one of its earlier steps.
type Outcome uint8

// The outcomes.
const (
	MayHaveRun Outcome = iota
	Failed             // or not run at all, on every path that leads here, as behind ||
	HasRun             // on every path, whatever its status, as behind ;
	Succeeded          // on every path, as behind &&
)

// Milestone is the newest entry in a list of the steps that save work: those of git, copies, moves and
// redirections into a file. Later steps share the list's older part.
type Milestone struct {
	ID      int // a call's number, or a negative one for a redirection
	Outcome Outcome
	Older   *Milestone
}

// OutcomeOf returns what is known here about the milestone with an id.
func (s *Scope) OutcomeOf(id int) Outcome {
	for m := s.Milestones; m != nil; m = m.Older {
		if m.ID == id {
			return m.Outcome
		}
	}
	return MayHaveRun
}

// After reports whether the call runs only once an earlier one, which is a [Milestone], has succeeded.
func (c *Call) After(earlier *Call) bool { return c.OutcomeOf(earlier.Number) == Succeeded }

// Opening says when a redirection empties its file, which is before its command has read anything.
type Opening struct {
	Since      int  // the number of calls before the statement, or before the pipeline that it ends
	AfterWords bool // the statement's $(...) have run by then
}
