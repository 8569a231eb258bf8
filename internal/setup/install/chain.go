package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Requests know nothing of hook-chain. When a draft is opened, each hook of a chain gets a stand-in:
// an entry of its own, which the request edits or removes as it would any other. When the draft is
// finished, the stand-ins go back into their chains, or else take their place.

// Form says whether each hook has its own entries.
type Form uint8

// The forms.
const (
	AsInstalled Form = iota
	Separate
	Merged // one entry of hook-chain for each event
)

// position is where an entry stands in its file.
type position struct {
	event        string
	group, index int
}

func positionOf(h settings.Handler) position { return position{h.Event, h.Group, h.Index} }

// chain is one entry of hook-chain.
type chain struct {
	event string
	entry *settings.Handler  // nil until it is written
	was   []string           // the text of each hook in the entry
	links []settings.Handler // the entries that are to go into it
}

// chains is what a draft knows of them.
type chains struct {
	form    Form
	adopts  bool // the request may move separate entries into a chain
	opened  []*chain
	origins map[position]*chain // of the stand-ins
}

func isChainCall(call settings.Call) bool { return call.Name() == registration.Chain }

// openChains makes the stand-ins. A chain with a mistake, or beside a command of the user's, gets none.
func (d *draft) openChains() error {
	d.origins = map[position]*chain{}
	isLink := func(h settings.Handler) bool {
		return h.Link != nil && !hasOwnCommand(h, isChainCall) && chainMistake(h) == nil
	}
	if !slices.ContainsFunc(d.handlers, isLink) {
		return nil
	}
	added := map[string]int{}
	for _, h := range d.handlers {
		if !isLink(h) {
			continue
		}
		if n := len(d.opened); n == 0 || positionOf(*d.opened[n-1].entry) != positionOf(h) {
			d.opened = append(d.opened, &chain{event: h.Event, entry: &h})
		}
		from := d.opened[len(d.opened)-1]
		from.was = append(from.was, d.linkText(h))
		group := d.old.Groups(h.Event) + added[h.Event]
		d.add(h.Event, d.standIn(h))
		d.origins[position{event: h.Event, group: group}] = from
		added[h.Event]++
	}
	withStandIns, err := d.document()
	d.handlers = slices.DeleteFunc(d.plan.Handlers(withStandIns), isLink)
	return err
}

// standIn returns the entry that a hook of a chain would have alone.
func (d *draft) standIn(h settings.Handler) hook.JSON {
	entry, _ := catalog.Lookup(h.Link.Name()) // only hooks of the catalog count as links
	r := prepared{Entry: entry, clientName: d.file.Client, args: h.Link.Args(), deadline: hook.DefaultTimeout}
	if instance, err := catalog.Load(entry.Name, d.plan.Resolve(r.args), d.plan.Env); err == nil {
		r.deadline = deadlineOf(instance)
	}
	launcher := quote(h.Link[0].Value, d.file.Client)
	if h.IsShared() {
		launcher = sharedLauncher(d.file.Client, entry.Name, entry.TellsIfMissing)
	}
	trigger, _ := d.triggerOf(entry, h.Event)
	alone := r.entry(trigger)
	alone.Command = launcher + d.flagsText(h)
	return d.file.Layout().Encode(alone)
}

func (d *draft) triggerOf(entry catalog.Entry, event string) (registration.Trigger, bool) {
	for _, trigger := range triggersOf(entry, d.file.Client) {
		if d.file.Client.NameOf(trigger.Event) == event {
			return trigger, true
		}
	}
	return registration.Trigger{}, false
}

// flagsText returns a hook's flags as its entry spells them, with a space before each.
func (d *draft) flagsText(h settings.Handler) (text string) {
	call, _ := h.Hook()
	if call[0].End > 0 {
		return h.JSON.Field("command").Text()[call[0].End:call[len(call)-1].End]
	}
	for _, arg := range call.Args() {
		text += " " + quote(arg, d.file.Client)
	}
	return text
}

func (d *draft) linkText(h settings.Handler) string {
	call, _ := h.Hook()
	return call.Name() + d.flagsText(h)
}

// written returns the entry of the file for which h stands.
func (d *draft) written(h settings.Handler) settings.Handler {
	if from := d.origins[positionOf(h)]; from != nil {
		return *from.entry
	}
	return h
}

// isOurChain reports whether a chain is as hookctl writes them, and not one with the user's own matcher or wrapper.
func (d *draft) isOurChain(c *chain) bool {
	if c.entry == nil {
		return true
	}
	call, _ := c.entry.Chain()
	return c.entry.Matcher == "" && d.startsOurs(*c.entry, call) && d.isPlain(*c.entry, call)
}

// chooseForm lets the request move entries into chains, or out of them.
func (d *draft) chooseForm(asked Form) {
	d.form, d.adopts = asked, true
	isNewShim := d.file.Adapter().Settings.Shim.File != "" && len(d.record.Entries) == 0
	if asked == AsInstalled && (isNewShim || slices.ContainsFunc(d.opened, d.isOurChain)) {
		d.form = Merged
	}
	d.plan.form = d.form
}

// closeChains puts the stand-ins back, together with the entries that are to join them.
func (d *draft) closeChains() error {
	if d.plan.hasOnlyChain && d.adopts {
		d.form = Merged
	}
	nothingToDo := len(d.opened) == 0 && d.form != Merged || len(d.changes) == 0 && !d.adopts
	if nothingToDo {
		return nil
	}
	edited, err := d.document()
	if err != nil {
		return err
	}
	for _, h := range d.plan.Handlers(edited) {
		if contains(d.removals, h) || h.Link != nil {
			continue
		}
		if into := d.chainFor(h); into != nil {
			into.links, d.removals = append(into.links, h), append(d.removals, h)
		} else if err := d.checkBinary(h); err != nil {
			return err
		}
	}
	for _, c := range d.opened {
		if err := d.write(c); err != nil {
			return err
		}
	}
	return nil
}

// chainFor returns the chain that an entry belongs in, or nil.
func (d *draft) chainFor(h settings.Handler) *chain {
	call, isHook := h.Hook()
	if !isHook || slices.Contains(call.Args(), registration.ChainSeparator) {
		return nil
	}
	if from := d.origins[positionOf(h)]; from != nil {
		if d.form == Separate && d.isOurChain(from) {
			addOnce(&d.changes, "give each hook its own entries")
			return nil
		}
		return from
	}
	if d.form != Merged || !d.canJoin(h, call) {
		return nil
	}
	if h.Group < d.old.Groups(h.Event) {
		addOnce(&d.changes, "merge the entries into "+registration.Chain)
	}
	at := slices.IndexFunc(d.opened, func(c *chain) bool { return c.event == h.Event && d.isOurChain(c) })
	if at < 0 {
		at, d.opened = len(d.opened), append(d.opened, &chain{event: h.Event})
	}
	return d.opened[at]
}

// canJoin reports whether a chain would run an entry's hook just as the entry does.
func (d *draft) canJoin(h settings.Handler, call settings.Call) bool {
	entry, _ := catalog.Lookup(call.Name()) // only hooks of the catalog count as calls of a hook
	trigger, isRegistered := d.triggerOf(entry, h.Event)
	hasOurMatcher := isRegistered && h.Matcher == d.file.Adapter().Matcher(trigger.Tools)
	return hasOurMatcher && !entry.SendsCalls && d.startsOurs(h, call) && d.isPlain(h, call)
}

// isPlain reports whether an entry holds nothing that the user has put around its call.
func (d *draft) isPlain(h settings.Handler, call settings.Call) bool {
	layout := d.file.Layout()
	for key := range h.JSON.Members() {
		if !utils.HasField("type command args matcher "+layout.TimeoutKey+" "+layout.FailClosed.Key, key) {
			return false
		}
	}
	if h.JSON.Field("args").IsArray() {
		return h.JSON.Field("command").Text() == call[0].Value
	}
	command := h.JSON.Field("command").Text()
	before, after := command[:call[0].End], command[call[len(call)-1].End:]
	isShared := func(tell bool) bool { return before == sharedLauncher(d.file.Client, call.Name(), tell) }
	startsPlainly := call[0].Start == 0 && call[0].End > 0 || isShared(true) || isShared(false)
	return startsPlainly && (after == "" || layout.ExitsTwo && after == " || exit 2")
}

// checkBinary refuses a new separate entry where only hook-chain is installed, since it would block every call.
func (d *draft) checkBinary(h settings.Handler) error {
	if call, isHook := h.Hook(); isHook && h.Group >= d.old.Groups(h.Event) && d.plan.hasOnlyChain {
		return d.plan.require(call.Name())
	}
	return nil
}

// write brings a chain's entry up to date.
func (d *draft) write(c *chain) error {
	if len(c.links) == 0 {
		d.removals = append(d.removals, *c.entry)
		return nil
	}
	var texts []string
	var timeout time.Duration
	tells, layout := false, d.file.Layout()
	for _, h := range c.links {
		call, _ := h.Hook()
		entry, _ := catalog.Lookup(call.Name()) // as in canJoin
		texts, timeout, tells = append(texts, d.linkText(h)), max(timeout, h.Timeout(layout)), tells || entry.TellsIfMissing
	}
	links := joinLinks(texts)
	if c.entry == nil {
		d.add(c.event, chainElement(d.file.Adapter(), c.event, d.launcher(registration.Chain, tells)+links, timeout))
		return d.plan.require(registration.Chain)
	}
	if c.entry.Timeout(layout) <= timeout-timeoutMargin {
		d.set(*c.entry, layout.TimeoutKey, layout.Timeout(timeout))
		addOnce(&d.changes, "raise the timeout of "+registration.Chain)
	}
	call, _ := c.entry.Chain()
	program := call[0].Value
	if slices.Contains(d.plan.manifest.Files, program) && d.plan.hooksDir != "" {
		program = filepath.Join(d.plan.hooksDir, registration.Chain)
	}
	if program == call[0].Value && slices.Equal(texts, c.was) {
		return nil
	}
	command, launcher := quote(program, d.file.Client)+links, ""
	if old := c.entry.JSON.Field("command").Text(); call[0].End > 0 {
		if program != call[0].Value {
			launcher = quote(program, d.file.Client)
		}
		command = old[:call[0].Start] + cmp.Or(launcher, old[call[0].Start:call[0].End]) + links + old[call[len(call)-1].End:]
	}
	d.set(*c.entry, "command", client.Readable(command))
	d.set(*c.entry, "args", "")
	return nil
}

// joinLinks returns what follows the program in a chain's command.
func joinLinks(links []string) string {
	return " " + strings.Join(links, " "+registration.ChainSeparator+" ")
}

// chainElement registers a chain for every tool, since it picks its hooks itself.
func chainElement(c *client.Adapter, event, command string, timeout time.Duration) hook.JSON {
	guards := event == c.Name.NameOf(hook.PreToolUse)
	return c.Settings.Layout.Encode(client.Entry{Command: command, Timeout: timeout, FailClosed: guards})
}

// chainMistake names what keeps an entry's hook-chain from running one of its hooks.
func chainMistake(h settings.Handler) error {
	call, isChain := h.Chain()
	if !isChain {
		return nil
	}
	if len(call.Links()) == 0 {
		return fmt.Errorf("%s is given no hook", registration.Chain)
	}
	for _, link := range call.Links() {
		if _, err := catalog.Chainable(link.Name()); err != nil {
			return err
		}
	}
	return nil
}
