package foreign

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// isDryRun reports whether a script is given --dry-run, and has such an option.
func (c Code) isDryRun() bool {
	return c.OnDisk && slices.ContainsFunc(c.Args, func(arg word.Word) bool { return arg.Text == "--dry-run" }) && strings.Contains(c.Text.Text, "dry-run")
}

// declaration is one argument that a script declares to argparse.
type declaration struct {
	spellings []string
	name      string
	isSwitch  bool
	turnsOn   bool // store_true
	fallback  value
}

func (s *scanner) declare(c call) {
	var d declaration
	for _, spelling := range c.positional() {
		if d.spellings = append(d.spellings, spelling.text); len(d.spellings) == 1 || strings.HasPrefix(spelling.text, "--") {
			d.name = strings.ReplaceAll(strings.TrimLeft(spelling.text, "-"), "-", "_")
		}
	}
	if dest, ok := c.option("dest"); ok {
		d.name = dest.text
	}
	action, _ := c.option("action")
	d.isSwitch = action.text != "" && action.text != "store" && action.text != "append"
	d.turnsOn = action.text == "store_true"
	d.fallback, _ = c.option("default")
	if d.name != "" && s.host.Spend(64*len(s.code.Args)) {
		s.declared = append(s.declared, d)
	}
}

// parsedArguments returns what argparse makes of the script's command line. With an argument that is not declared, all are unknown.
func (s *scanner) parsedArguments() value {
	given := map[string]value{}
	for args := s.code.Args[min(1, len(s.code.Args)):]; len(args) > 0; args = args[1:] {
		spelled, attached, hasValue := strings.Cut(args[0].Raw(), "=")
		isOption := strings.HasPrefix(spelled, "-")
		at := slices.IndexFunc(s.declared, func(d declaration) bool {
			_, taken := given[d.name]
			if isOption {
				return slices.Contains(d.spellings, spelled)
			}
			return !taken && !strings.HasPrefix(d.spellings[0], "-")
		})
		switch {
		case at < 0:
			return value{}
		case s.declared[at].isSwitch:
			given[s.declared[at].name] = value{}
		case isOption && hasValue:
			given[s.declared[at].name] = textValue(attached)
		default:
			if isOption && len(args) > 1 {
				args = args[1:]
			}
			given[s.declared[at].name] = textValue(args[0].Raw())
		}
	}
	parsed := value{kind: object}
	for _, d := range s.declared {
		v, ok := given[d.name]
		if !ok && d.fallback.text != "" {
			v = d.fallback
		}
		v.key, v.flagMissing = d.name, !ok && d.turnsOn && s.hasNoFlag(d.spellings...) && !s.setsOwnArguments(d)
		parsed.add(v)
	}
	return parsed
}
