package program

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/lang/word"
)

func parseLine(line string) *Invocation {
	var args []word.Word
	for field := range strings.SplitSeq(line, " ") {
		args = append(args, word.Plain(field))
	}
	return Parse(args)
}

func TestVerb(t *testing.T) {
	for line, want := range map[string]string{
		"aws ec2 terminate-instances":                    "terminate",
		"aws ecr batch-delete-image":                     "delete",
		"aws logs filter-log-events --pattern delete":    "",
		"az search service delete":                       "delete",
		"gcloud beta run services delete list":           "delete",
		"gcloud functions describe delete":               "describe",
		"heroku pg:backups:delete":                       "delete",
		"fly logs purge-worker":                          "",
		"virsh vol-delete disk":                          "delete",
		"acme users deleteAll":                           "delete",
		"restic --no-cache prune":                        "prune",
		"restic snapshots --tag prune":                   "",
		"vault kv undelete a":                            "undelete",
		"acme -- delete":                                 "",
		"gcloud compute instances --async delete my-web": "delete",
	} {
		verb := parseLine(line).Verb()
		if verb.Class <= NounOrVerb {
			verb.Name = ""
		}
		if verb.Name != want {
			t.Errorf("%s: got %q, want %q", line, verb.Name, want)
		}
	}
}

func FuzzVerb(f *testing.F) {
	f.Add("s3 --a rm -- b:c:delete")
	f.Fuzz(func(t *testing.T, line string) {
		for _, name := range []string{"aws", "gcloud", "heroku", "acme"} {
			inv := parseLine(name + " " + line)
			if verb := inv.Verb(); verb.Class != NoVerb && verb.Index >= len(inv.Words()) {
				t.Errorf("%s: the verb is beyond the words", inv)
			}
		}
	})
}
