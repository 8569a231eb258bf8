package program

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A second grammar for one name would never be used.
func TestNamesAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, table := range tables {
		for _, spec := range *table {
			for name := range strings.FieldsSeq(strings.ReplaceAll(spec.Names, "|", " ")) {
				if seen[name] {
					t.Errorf("%s has two grammars", name)
				}
				seen[name] = true
			}
		}
	}
}

var (
	namesEntry   = regexp.MustCompile(`^[^|=!]+(\|[^|=!]+)*$`)
	optionsEntry = regexp.MustCompile(`^(-[^|=!]+(?:\|-[^|=!]+)*)(?:=\??(\w*))?!?$`)
)

// These grammars include a shared list, and on purpose describe one of its options again.
var refinesSharedList = []string{"git shortlog -n", "pulumi --yes"}

func TestSpecsAreWellFormed(t *testing.T) {
	for _, table := range tables {
		for i := range *table {
			checkSpec(t, "", &(*table)[i])
		}
	}
}

func checkSpec(t *testing.T, parent string, spec *Spec) {
	name := strings.TrimSpace(parent + " " + spec.Names)
	for entry := range strings.SplitSeq(spec.Names, " ") {
		if !namesEntry.MatchString(entry) || parent == "" && entry != strings.ToLower(entry) {
			t.Errorf("%s: the name %q is malformed, or has capitals, which are never looked up", name, entry)
		}
	}
	seen := map[string]bool{}
	once := func(spelling string) {
		if seen[spelling] {
			t.Errorf("%s: %s is listed twice", name, spelling)
		}
		seen[spelling] = true
	}
	for entry := range strings.FieldsSeq(spec.Options) {
		parts := optionsEntry.FindStringSubmatch(entry)
		if parts == nil {
			t.Errorf("%s: the option %s is malformed", name, entry)
			continue
		}
		if role := parts[2]; role != "" && role != "2" && !slices.Contains(roleNames[:], role) {
			t.Errorf("%s: %s has an unknown role", name, entry)
		}
		for spelling := range strings.SplitSeq(parts[1], "|") {
			if !slices.Contains(refinesSharedList, name+" "+spelling) {
				once(spelling)
			}
		}
	}
	for option := range strings.FieldsSeq(spec.Recursive + " " + spec.DryRun) {
		if option != Always && !strings.HasPrefix(option, "-") {
			t.Errorf("%s: %s is no option", name, option)
		}
	}
	for i := range spec.Subs {
		for sub := range strings.FieldsSeq(strings.ReplaceAll(spec.Subs[i].Names, "|", " ")) {
			once(sub)
		}
		checkSpec(t, name, &spec.Subs[i])
	}
}
