package toolguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/verb"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxVerbArgument separates an argument that names an operation from free text.
const maxVerbArgument = 48

const (
	// readingVerbs make a later destructive word a mere subject: get_delete_status, undo_remove.
	readingVerbs = "get describe show fetch find inspect explain count is can has should validate verify simulate estimate " +
		"preview dry restore recover undo cancel abort prevent enable disable drag suggest analyze detect generate why"
	// nounOrVerb may be either: list_delete_markers reads, while mailing_list_delete destroys.
	nounOrVerb = "list search read view check plan query set create add update put send insert select report monitor"
	// subjects make the verb before them an adjective.
	subjects = "marker markers protection policy policies request requests job jobs status history log logs rule rules " +
		"setting settings candidates operations tasks plan impact reasons events"
	// cheapObjects can be removed without loss.
	cheapObjects = "label labels tag tags reaction reactions emoji star bookmark assignee assignees reviewer reviewers watcher " +
		"highlight highlights breakpoint breakpoints selection filter filters formatting format style console screen " +
		"input text zoom viewport camera view cache caches background bg watermark noise whitespace string " +
		"cart timer down zone shadow pin element browser mouse buffer html notifications time check preview status"
)

// destroys reports whether the verb of a tool's name, or of any of its clauses, destroys something.
func destroys(name []string) bool {
	if slices.Contains(name, "drag") {
		name = slices.DeleteFunc(slices.Clone(name), func(word string) bool { return word == "drop" })
	}
	start := 0
	for end := 0; end <= len(name); end++ {
		if end == len(name) || utils.HasField("and or then", name[end]) {
			if clauseDestroys(name[start:end]) {
				return true
			}
			start = end + 1
		}
	}
	return false
}

func clauseDestroys(clause []string) bool {
	for i, word := range clause {
		before, after := clause[:i], clause[i+1:]
		next := ""
		if len(after) > 0 {
			next = after[0]
		}
		switch {
		case isDestructivePhrase(word, next):
			return !slices.ContainsFunc(before, isReadingVerb) && !utils.AnyInFields(before, "list search")
		case isReadingVerb(word) && !isNounBeforeVerb(word, after):
			return false
		case onlyReports(word, after):
		case verb.InTool(strings.TrimRight(word, "v0123456789")) == verb.Destroys || verb.Starts(word):
			return !utils.AnyInFields(before, nounOrVerb) || !utils.HasField(subjects, next)
		case verb.InTool(word) == verb.Removes && removalDestroys(before, word, after):
			return true
		}
	}
	return false
}

// onlyReports is true of delete_dry_run, delete_protection_get and purge_status.
func onlyReports(word string, after []string) bool {
	if len(after) == 1 && after[0] == "status" {
		return word != "delete"
	}
	return slices.Contains(after, "dry") || len(after) > 0 && utils.HasField("get describe", after[len(after)-1])
}

// removalDestroys judges a verb such as remove or clear by the words around it.
func removalDestroys(before []string, word string, after []string) bool {
	object := after
	if end := slices.IndexFunc(after, func(word string) bool { return utils.HasField("from in of by on for with", word) }); end >= 0 {
		object = after[:end]
	}
	if len(object) == 0 {
		object = before
	}
	switch {
	case len(object) > 0 && isCheap(word, object[len(object)-1]):
		return false
	case word == "clear" && utils.AnyInFields(object, "console"),
		word == "flush" && utils.AnyInFields(object, "log logs"),
		word == "reset" && utils.AnyInFields(slices.Concat(before, after), "request email link"):
		return false
	case word == "trash" && len(after) == 1 && utils.AnyInFields(after, "list search restore"):
		return false
	case !utils.AnyInFields(before, nounOrVerb):
		return true
	case word == "remove":
		return !utils.AnyInFields(after, subjects)
	}
	// After another verb it is a noun or an adjective, as in create_empty_file, unless it ends the name: search_index_drop.
	return len(after) == 0 && utils.HasField("drop clear truncate kill", word) && !utils.AnyInFields(before, "create add")
}

func isCheap(word, object string) bool {
	dropsDatabaseView := word == "drop" && object == "view"
	return utils.HasField(cheapObjects, object) && !dropsDatabaseView
}

func isDestructivePhrase(word, next string) bool {
	switch word {
	case "force":
		return next == "push"
	case "tear":
		return next == "down"
	case "format":
		return utils.HasField("disk drive volume partition", next)
	case "cancel", "close":
		return utils.HasField("subscription account", next)
	}
	return false
}

func isReadingVerb(word string) bool { return utils.HasField(readingVerbs, word) }

// isNounBeforeVerb is true of preview in preview_deployment_delete.
func isNounBeforeVerb(word string, after []string) bool {
	return utils.HasField("preview show estimate", word) && len(after) > 1 &&
		verb.InTool(after[len(after)-1]) == verb.Destroys && !utils.AnyInFields(after, "bulk batch")
}
