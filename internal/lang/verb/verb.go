// Package verb holds the one list of verbs that destroy something, for the subcommands of programs
// and for the names of MCP tools.
package verb

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Force says how surely a verb destroys. A surer one compares greater.
type Force uint8

// The forces.
const (
	None     Force = iota
	Removes        // it depends on the object: remove a user, remove a label
	Destroys       // whatever the object is
)

// verbs gives each group its force in a command line and in a tool's name. Where the two differ, the comment says why.
var verbs = [...]struct {
	words             string
	inCommand, inTool Force
}{
	{"delete destroy purge terminate wipe erase nuke expunge obliterate deprovision decommission teardown", Destroys, Destroys},
	{"remove drop clear reset truncate flush empty forget void expire", Removes, Removes},

	// A program also says these of its own plugins and caches.
	{"del rm rmi prune revoke uninstall undeploy unpublish deregister unregister flushall", Removes, Destroys},

	// In a tool's name these are nouns or abbreviations: create_refund, rb_tree.
	{"rb rmr rmdirs refund unset yank undefine unregistervm dropall", Removes, None},

	// As subcommands these tidy up or end a process: cargo clean, vercel unlink.
	{"kill discard trash clean cleanup evict unlink dispose", None, Removes},

	// On a command line these are programs, options or statements, which have rules of their own.
	{"shred dissolve overwrite rmdir rmtree flushdb hdel xdel srem zrem lrem dropdb", None, Destroys},
}

// InCommand returns the force of a word that is a program's subcommand.
func InCommand(word string) Force {
	for i := range verbs {
		if utils.HasField(verbs[i].words, word) {
			return verbs[i].inCommand
		}
	}
	return None
}

// InTool returns the force of a word in a tool's name.
func InTool(word string) Force {
	for i := range verbs {
		if utils.HasField(verbs[i].words, word) {
			return verbs[i].inTool
		}
	}
	return None
}

// compounding are the verbs that are still recognised when no separator parts them from their object.
const compounding = "delete destroy remove purge truncate terminate revoke"

// Starts reports whether word is a verb run together with its object, as deleteuser is.
// The object has at least three letters, which leaves out deleted, remover and destroyed.
func Starts(word string) bool {
	for verb := range strings.FieldsSeq(compounding) {
		if object, ok := strings.CutPrefix(word, verb); ok && len(object) > 2 && !utils.HasField("ing able ers", object) {
			return true
		}
	}
	return false
}

// Ends reports whether word is an object run together with a verb, as rrpurge is and undelete is not.
func Ends(word string) bool {
	for verb := range strings.FieldsSeq(compounding) {
		if object, ok := strings.CutSuffix(word, verb); ok && !utils.HasField("un no soft auto on can", object) {
			return true
		}
	}
	return false
}
