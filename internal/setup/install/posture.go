package install

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/hook"
)

// Posture says how much the hooks decide. Postures add up, also over several installs.
type Posture uint8

// The postures. The zero value keeps those that are installed.
const (
	Interlock  Posture = 1 << iota // the client's permission check decides what no rule covers; it undoes the others
	SoleGate                       // whatever no rule covers asks
	Unattended                     // nobody is there to ask
)

// PostureNames returns the postures' names, in their order.
func PostureNames() []string { return []string{"default", "sole-gate", "unattended"} }

// Has reports whether a posture was named.
func (p *Posture) Has(one Posture) bool { return *p&one != 0 }

// drops reports whether a posture is to be taken out.
func (p *Posture) drops(one Posture) bool { return p.Has(Interlock) && !p.Has(one) }

func (p *Posture) String() string {
	var names []string
	for i, name := range PostureNames() {
		if p.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Set implements [flag.Value] for a repeatable, comma-separated flag.
func (p *Posture) Set(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		at := slices.Index(PostureNames(), strings.TrimSpace(name))
		if at < 0 {
			return errors.New("use default, sole-gate or unattended")
		}
		*p |= 1 << at
	}
	return nil
}

// noNotify, as the command to notify, takes the flag out.
const noNotify = "off"

// absence holds the flags that every instance in a settings file gets, since any of them may ask or deny.
type absence struct {
	Unattended bool   `json:"unattended,omitempty"`
	Notify     string `json:"notify,omitempty"`
}

// recordAbsence notes the request, for the instances that are added later.
func (in Install) recordAbsence(d *draft) {
	d.record.Unattended = in.Posture.Has(Unattended) || d.record.Unattended && !in.Posture.drops(Unattended)
	if in.Notify == noNotify {
		d.record.Notify = ""
	} else if in.Notify != "" {
		d.record.Notify = in.Notify
	}
	if in.Posture.Has(Unattended) {
		d.plan.notef("No hook's question will wait for you: `hookctl recap` lists them. " +
			"The client's own prompts still do, unless its permission mode has none. `--posture default` undoes this.")
	}
}

// addTo returns a new instance's flags with these.
func (a absence) addTo(args []string) []string {
	if a.Unattended && indexOfRun(args, unattendedFlag()) < 0 {
		args = slices.Concat(args, unattendedFlag())
	}
	if a.Notify != "" && notifyAt(args) < 0 {
		args = slices.Concat(args, []string{"-" + hook.NotifyFlag, a.Notify})
	}
	return args
}

// withAbsence changes in an instance's flags what the request names, and nothing else.
func (in Install) withAbsence(args []string) []string {
	if in.Posture.drops(Unattended) {
		args = withoutUnattended(args)
	}
	if at := notifyAt(args); in.Notify != "" && (at < 0 || args[at+1] != in.Notify) {
		args = withoutNotify(args)
	}
	wanted := absence{Unattended: in.Posture.Has(Unattended)}
	if in.Notify != noNotify {
		wanted.Notify = in.Notify
	}
	return wanted.addTo(args)
}

func unattendedFlag() []string { return []string{"-" + hook.UnattendedFlag} }

// notifyAt returns the place of a -notify that has its value, or -1.
func notifyAt(args []string) int {
	return slices.Index(args[:max(len(args)-1, 0)], "-"+hook.NotifyFlag)
}

func withoutUnattended(args []string) []string {
	if at := indexOfRun(args, unattendedFlag()); at >= 0 {
		return slices.Concat(args[:at], args[at+1:])
	}
	return args
}

func withoutNotify(args []string) []string {
	if at := notifyAt(args); at >= 0 {
		return slices.Concat(args[:at], args[at+2:])
	}
	return args
}
