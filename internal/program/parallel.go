package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const parallelOptions = "-0|--null -a|--arg-file=read -d|--delimiter= -I= -j|-P|--jobs|--max-procs= -n|--max-args= -N|--max-replace-args= -L= " +
	"-C|--colsep= -S|--sshlogin= --delay= --timeout= --retries= --halt= --joblog=write --results= --workdir|--wd=dir --tagstring= --env= --block= " +
	"-k|--keep-order -q|--quote -m -X -u --bar --eta --tag --pipe --will-cite --dry-run|--dryrun"

// refineParallel follows GNU parallel, which gives each job to a shell.
func refineParallel(e *Effects) {
	e.Runs = nil
	if e.Has("--dry-run") {
		return
	}
	isSeparator := func(w word.Word) bool { return utils.HasField("::: :::+ :::: ::::+", w.Text) }
	end := slices.IndexFunc(e.Operands, isSeparator)
	if end < 0 {
		end = len(e.Operands)
	}
	jobs := [][]word.Word{nil}
	for rest := e.Operands[end:]; len(rest) > 0 || jobs[0] == nil; {
		var items []word.Word
		if len(rest) == 0 {
			items = e.inputItems(e.Input(e.Values("-a")), true)
		} else {
			count := slices.IndexFunc(rest[1:], isSeparator)
			if count < 0 {
				count = len(rest) - 1
			}
			if items = rest[1 : 1+count]; strings.HasPrefix(rest[0].Text, "::::") {
				items = e.inputItems(e.Input(items), true)
			}
			rest = rest[1+count:]
		}
		if jobs = e.combine(jobs, items); len(jobs) == 0 {
			jobs = [][]word.Word{{}}
		}
	}
	for _, job := range jobs {
		e.Runs = append(e.Runs, Run{Code: e.parallelJob(e.Operands[:end], job), NoStdin: true})
	}
}

func (e *Effects) combine(jobs [][]word.Word, items []word.Word) (longer [][]word.Word) {
	for _, job := range jobs {
		for _, item := range items {
			if !e.Spend(1024 * (len(job) + 1)) {
				return nil
			}
			longer = append(longer, append(slices.Clip(job), item))
		}
	}
	return longer
}

func (e *Effects) parallelJob(template, items []word.Word) word.Word {
	if len(template) == 0 {
		return word.Join(items, " ")
	}
	quoteAll := func(words []word.Word) []word.Word {
		quoted := make([]word.Word, len(words))
		for i, w := range words {
			quoted[i] = w.With(w.Quote())
		}
		return quoted
	}
	if items = quoteAll(items); e.Has("-q") {
		template = quoteAll(template)
	}
	placeholder := "{}"
	if custom, ok := e.Value("-I"); ok {
		placeholder = custom.Text
	}
	code := e.substitute(template, placeholder, word.Join(items, " "))
	for i, item := range items {
		code = e.substitute(code, "{"+strconv.Itoa(i+1)+"}", item)
	}
	for _, part := range [...]string{"{.}", "{/}", "{//}", "{/.}"} {
		if slices.ContainsFunc(code, func(w word.Word) bool { return strings.Contains(w.Text, part) }) {
			code = e.substitute(code, part, e.Unknown(word.Computed, items...))
		}
	}
	if slices.Equal(code, template) {
		code = append(code, items...)
	}
	return word.Join(code, " ")
}
