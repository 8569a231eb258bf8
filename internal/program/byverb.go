package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// commonOptions are spelled alike by most command-line clients, and tend to stand before the verb.
const commonOptions = "--profile= --project= --region= --zone= --account= --subscription= --org= " +
	"--organization= --team= --scope= --app= --context= --namespace= " +
	"--config=load --output= --format= --query= --filter= --name= --message= --description= " +
	"--title= --token= --api-key= --host= --server= --url= --address= " +
	"-X|--method= --endpoint|--endpoint-url= --user= --username= --password= --environment= --stage= " +
	"--json --debug --verbose --quiet --force --yes --insecure --no-color --all --help"

// destroyingOptions turn a harmless verb, or none, into a destructive one.
const destroyingOptions = "--delete --purge --destroy --wipe --delete-removed --delete-destination " +
	"--delete-unmatched-destination-objects --delete-all --delete-data --delete-backup-data --delete-storage --delete-offsets --prune"

func (inv *Invocation) destroysByOption() bool {
	value, _ := inv.Value(destroyingOptions)
	return inv.Has(destroyingOptions) && value.Text != "false"
}

// byVerb grades a call by the class of its verb.
func byVerb(e *Effects) {
	if len(e.Specs) > 1 {
		return // the subcommand has a grammar of its own
	}
	verb, words := e.Verb(), e.Words()
	method, _ := e.Value("--method")
	takesNoObject := verb.Index == len(words)-1 || e.Name == "aws" && verb.Index == 1
	switch {
	case e.Args[len(e.Args)-1].Text == "-h", endsInHelp(e.Invocation), verb.Name == "help":
		e.Effect = Local
	case e.DryRun():
		e.Effect = Outside
	case verb.Class >= Removes, strings.EqualFold(method.Text, "DELETE"),
		verb.Class != Lists && !utils.HasField("create add set get diff", verb.Name) && e.destroysByOption():
		e.Effect = Irreversible
	case verb.Class == Lists && takesNoObject && !slices.ContainsFunc(words, namesSecret):
		e.Effect = ReadOnly
	default:
		e.Effect = Outside
	}
	if utils.HasField("cat cp copy copyto mv move sync rsync mirror put upload", verb.Name) && words[verb.Index].Text == verb.Name {
		copiesObjects(e, verb)
	}
	if folder, isLocal := e.MirrorsInto(); isLocal && !e.DryRun() {
		// Which files the source lacks cannot be seen from here, so all may go.
		e.Effect = Outside
		e.Files = append(e.Files, FileUse{Role: Delete, Path: folder.With(folder.Raw() + "/"), Recursive: true, Filter: excluding(e.Values("--exclude"), nil)})
	}
}

// endsInHelp reports whether the last word asks for a manual. To most programs it would be the name of an object.
func endsInHelp(inv *Invocation) bool {
	last := len(inv.Operands) - 1
	return utils.HasField("aws wrangler cdk", inv.Name) && inv.Operand(last).Text == "help" && !inv.MayBeValue(last)
}

// namesSecret reports a collection whose listing may show values too.
func namesSecret(w word.Word) bool {
	return slices.ContainsFunc(utils.NameWords(w.Text), func(part string) bool {
		return utils.HasField("secret secrets key keys credential credentials token tokens password "+
			"passwords env variable variables vars appsettings config connection", part)
	})
}
