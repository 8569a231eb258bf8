package hookctl

import (
	"context"
	"errors"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/store/approval"
)

func (a *App) approveCommand() *ffcli.Command {
	flags := newFlags("approve")
	asJSON := jsonFlag(flags)
	return &ffcli.Command{
		Name:       "approve",
		ShortUsage: "hookctl approve [CODE...]",
		ShortHelp:  "Let a call that a guard asked about run once",
		LongHelp: "An approval covers one run of that exact call, in its conversation and folder, for thirty minutes.\n" +
			"After an unattended run the call waits for seven days, and its approval lasts as long.\n" +
			"Without a code, list the calls that are waiting.",
		FlagSet: flags,
		Exec: func(_ context.Context, operands []string) error {
			store, err := approval.Open(a.Env)
			if err != nil {
				return err
			}
			if len(operands) == 0 {
				return a.printRequests(store.Waiting(""), *asJSON)
			}
			return a.approve(store, operands, *asJSON)
		},
	}
}

func (a *App) approve(store approval.Store, operands []string, asJSON bool) error {
	var codes []string
	for _, operand := range operands {
		code, ok := approval.ParseCode(operand)
		if !ok {
			return usageErrorf("%q is not a code, which looks like 2ABCDE", operand)
		}
		codes = append(codes, code)
	}
	var approved []approval.Request
	var failure error
	for _, code := range codes {
		requests, err := store.Approve(code)
		if err != nil {
			a.warnf("%v", err)
			failure = errFindings
		} else if approved = append(approved, requests...); !asJSON {
			a.printf("%s\nTell the agent to make the call again.\n", approval.Describe(requests))
		}
	}
	if asJSON {
		return errors.Join(a.printRequests(approved, true), failure)
	}
	return failure
}

func (a *App) printRequests(requests []approval.Request, asJSON bool) error {
	if len(requests) == 0 && !asJSON {
		a.printf("No call is waiting for approval.\n")
		return nil
	}
	return printRows(a, asJSON, requests, []string{"CODE", "FOLDER", "CALL", "REASON"}, func(r approval.Request) []string {
		return []string{r.Code, r.Dir, r.Call, r.Headline()}
	})
}
