package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/verb"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Domain is the kind of thing that a program manages, for rules that cover a whole class of programs.
type Domain uint8

// The domains.
const (
	General Domain = iota
	Cloud
	Services
	Clusters
	Containers
	Machines
	Provisioning
	Databases
	Migrations
	Registries
	Unlisted // the program has no grammar
)

// Domain returns the program's domain.
func (inv *Invocation) Domain() Domain {
	if len(inv.Specs) == 0 {
		return Unlisted
	}
	return inv.Specs[0].Domain
}

// VerbClass says what a verb does. A graver class compares greater.
type VerbClass uint8

// The classes.
const (
	NoVerb      VerbClass = iota
	NounOrVerb            // may name a group of commands: logs, run, backup
	Lists                 // shows names and states
	Harmless              // reads, makes or changes something
	UnknownVerb           // the word that would be the verb is not known
	Removes               // destroys, but is also said of things that cost nothing
	Destroys
)

const (
	listingVerbs  = "list ls describe status whoami version"
	harmlessVerbs = "get show read view cat head stat info inspect find search lookup count exists check validate verify lint test diff plan preview explain " +
		"help docs man tail watch print dump download pull fetch lsd lsl lsf lsjson tree du size " +
		"ping open login init new create add put set write update edit " +
		"patch apply upload push cp copy copyto mv move moveto rename sync rsync mirror mb mkdir " +
		"install upgrade enable start restart resume send publish pub sub " +
		"subscribe produce consume trigger invoke exec execute ssh generate gen make build " +
		"export import restore undelete recover wait link use select switch " +
		"grep scan simulate estimate comment annotate attach resend retrieve listen dev serve submit rerun retry cancel abort " +
		"deploy request reply call pause unpause stop suspend dispatch promote clone signal finalize register " +
		"approve peek receive ack insert inject encrypt decrypt sign lock unlock trace"
	nounsOrVerbs = "run log logs backup snapshot config query monitor release tag label history events stream schedule scale migrate console shell"

	// toolSettings are settings of the tool itself, which a verb takes away without loss.
	toolSettings = "plugin plugins extension extensions components context contexts configurations completion autocomplete telemetry box"
	// verbPrefixes may stand before the verb in one word: batch-delete-image, force_reset.
	verbPrefixes = "batch bulk force admin hard mass"

	maxVerbDepth  = 7
	maxVerbLength = 80
)

// Verb is the word of a command line that says what is to be done.
type Verb struct {
	Class VerbClass
	Name  string // the verb alone: "delete" for delete-bucket and apps:delete
	Index int    // in Words
}

// Verb finds the verb of a program whose commands are some nouns and a verb in any order. The first
// verb decides, so that a later one is only a name. A word that may be an option's value decides only
// if nothing else does, and it stands where a verb could: first, or before an object.
func (inv *Invocation) Verb() Verb {
	var doubtful, weak Verb
	words, previous, depth := inv.Words(), "", 0
	if inv.DashDash >= 0 {
		words = words[:len(inv.Subs)+inv.DashDash]
	}
	mayBeValue := func(i int) bool { return inv.MayBeValue(i - len(inv.Subs)) }
	deepest, inGroup := maxVerbDepth, len(inv.Specs) > 0 && inv.Specs[0].Style&GroupFirst != 0
	if inv.Name == "aws" {
		deepest = 2
	}
	for i := 0; i < len(words) && depth < deepest; i++ {
		class, name := classify(words[i], previous)
		verb := Verb{class, name, i}
		isLast := i+1 == len(words)
		switch beforeWord := !isLast && !mayBeValue(i+1); {
		case inGroup && !isLast && !mayBeValue(i) && mayNameGroup(verb, words[i].Text):
			inGroup = utils.HasField("alpha beta", words[i].Text)
			depth++
			continue
		case mayBeValue(i):
			couldBeVerb := depth == 0 || depth == 1 && inv.Name == "aws" || beforeWord
			if couldBeVerb && class > NounOrVerb && class != UnknownVerb && doubtful.Class == NoVerb {
				doubtful = verb
			}
			continue
		case class == UnknownVerb:
			if len(words) > 1 && doubtful.Class == NoVerb {
				doubtful = verb
			}
		case class >= Removes && inv.Name == "az" && beforeWord: // az has no operands: "delete-policy show"
		case class > NounOrVerb:
			return verb
		case class == NounOrVerb:
			weak = verb
		}
		// Deeper down, such a setting's name belongs to something else: "vm extension".
		ofTool := depth == 0 || strings.HasPrefix(words[i].Text, "config") || previous == "config"
		if previous, inGroup = strings.ToLower(words[i].Text), false; !ofTool && utils.HasField(toolSettings, previous) {
			previous = ""
		}
		depth++
	}
	if weak.Class != NoVerb {
		return weak
	}
	return doubtful
}

// mayNameGroup reports whether the first word of a program of style GroupFirst is a group, and not one of its few plain commands.
func mayNameGroup(verb Verb, text string) bool {
	return verb.Class < Removes && !utils.HasField("help find", verb.Name) && !utils.HasField(toolSettings, text)
}

// classify reads one word, which may be a path of commands such as pg:backups:delete.
func classify(w word.Word, previous string) (class VerbClass, name string) {
	if hole := w.Hole(); hole != nil && hole.Origin >= word.Variable {
		return UnknownVerb, ""
	}
	if !isCommandWord(w.Text) {
		return NoVerb, ""
	}
	for segment := range strings.SplitSeq(w.Text, ":") {
		parts := utils.NameWords(segment)
		takesName := utils.HasField(nounsOrVerbs, previous) && !utils.HasField("backup snapshot config tag", previous)
		if takesName && len(parts) > 1 && !strings.Contains(w.Text, ":") {
			return NoVerb, "" // a name, as in "logs delete-worker"
		}
		if class, name = classifyParts(parts); class >= Removes && isEasilyRestored(previous, name, parts) {
			return Harmless, name
		}
		if class > NounOrVerb {
			break
		}
		previous = strings.ToLower(segment)
	}
	return class, name
}

func isCommandWord(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_:"
	return text != "" && len(text) <= maxVerbLength && strings.TrimLeft(text, allowed) == ""
}

// classifyParts takes the verb from the start of a compound, or else from its end: delete-bucket, vol-delete.
func classifyParts(parts []string) (VerbClass, string) {
	for len(parts) > 1 && utils.HasField(verbPrefixes, parts[0]) {
		parts = parts[1:]
	}
	if len(parts) == 0 {
		return NoVerb, ""
	}
	first, last := parts[0], parts[len(parts)-1]
	if class := classOf(first); class > NounOrVerb || len(parts) == 1 {
		if class >= Removes && len(parts) == 2 && utils.HasField("protection status", parts[1]) {
			return NoVerb, ""
		}
		return class, first
	}
	if class := classOf(last); class > NounOrVerb && !slices.Contains(parts, "soft") && !slices.Contains(parts, "no") {
		return class, last
	}
	return NoVerb, ""
}

func classOf(name string) VerbClass {
	switch force := verb.InCommand(name); {
	case force == verb.Destroys:
		return Destroys
	case force == verb.Removes:
		return Removes
	case utils.HasField(listingVerbs, name):
		return Lists
	case utils.HasField(harmlessVerbs, name):
		return Harmless
	case utils.HasField(nounsOrVerbs, name):
		return NounOrVerb
	case verb.Starts(name), verb.Ends(name):
		return Removes
	}
	return NoVerb
}

// isEasilyRestored reports whether a removing verb takes only a cache, a label or a setting of the tool itself.
func isEasilyRestored(previous, verb string, parts []string) bool {
	object := previous
	if last := parts[len(parts)-1]; last != verb {
		object = last
	} else if len(parts) > 1 {
		object = parts[len(parts)-2]
	}
	switch object {
	case "cache", "caches":
		return utils.HasField("clear prune reset rm remove", verb)
	case "label", "labels", "tags":
		return verb == "remove"
	}
	return utils.HasField(toolSettings, object) && len(parts) <= 2
}
