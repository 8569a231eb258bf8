package hookctl

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/hookctl/tune"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) logCommand() *ffcli.Command {
	flags := newFlags("log")
	source, limit, asJSON := logFlags(flags), limitFlag(flags, 50), jsonFlag(flags)
	all := flags.Bool("all", false, "also list the calls that no rule decided")
	var filters []func(audit.Record) bool
	filter := func(name, usage string, field func(audit.Record) string) {
		flags.Func(name, usage, func(value string) error {
			pattern, err := utils.WordGlob(value)
			filters = append(filters, func(r audit.Record) bool { return field(r) == value || pattern.Match(field(r)) })
			return err
		})
	}
	filter("hook", "only the hook `NAME`", func(r audit.Record) string { return r.Hook })
	filter("rule", "only the rule `ID`", func(r audit.Record) string { return r.Rule })
	filter("tool", "only the tool `NAME`", func(r audit.Record) string { return r.Tool })
	filter("session", "only the session `ID`", func(r audit.Record) string { return r.Session })
	flags.Func("verdict", "only these `VERDICTS`, separated by commas: deny, ask, allow, pass", func(value string) error {
		verdicts := strings.Split(value, ",")
		if slices.ContainsFunc(verdicts, func(name string) bool { return !utils.HasField("deny ask allow pass", name) }) {
			return errors.New("use deny, ask, allow or pass")
		}
		filters, *all = append(filters, func(r audit.Record) bool { return slices.Contains(verdicts, r.Verdict) }), true
		return nil
	})
	flags.Func("grep", "only the calls that hold `TEXT`", func(text string) error {
		filters = append(filters, func(r audit.Record) bool { return strings.Contains(tune.CallOf(r), text) })
		return nil
	})
	return &ffcli.Command{
		Name:       "log",
		ShortUsage: "hookctl log [OPTIONS]",
		ShortHelp:  "List the hooks' latest decisions",
		LongHelp:   "A call has one row, and with --json one record for each hook.\n--hook, --rule, --tool and --session take globs.\n\n  hookctl log --verdict deny,ask --since 7d",
		FlagSet:    flags,
		Exec: func(_ context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			latest := tune.Latest{Limit: int(*limit)}
			if !*asJSON {
				latest.Limit *= recordsPerCall
			}
			err := a.readLogs(source, a.everyInstance(), func(r audit.Record) {
				if (*all || isDecided(r)) && !slices.ContainsFunc(filters, func(keep func(audit.Record) bool) bool { return !keep(r) }) {
					latest.Add(r)
				}
			})
			switch records := latest.Records(); {
			case err != nil:
				return err
			case len(records) == 0 && !*asJSON:
				a.printf("No decision matches.\n")
				return nil
			case *asJSON:
				return a.printJSON(records)
			default:
				return a.printCalls(records, int(*limit))
			}
		},
	}
}

func (a *App) printRecords(asJSON bool, records []audit.Record) error {
	return printRows(a, asJSON, records, []string{"TIME", "VERDICT", "HOOK", "RULE", "CALL"}, func(r audit.Record) []string {
		return []string{localTime(r.Time), shownVerdict(r), r.Hook, cmp.Or(r.Rule, "-"), utils.Truncate(tune.CallOf(r), cellWidth)}
	})
}

func limitFlag(flags *flag.FlagSet, preset uint) *uint {
	return flags.Uint("limit", preset, "list the latest `N`, or with 0 all")
}
