package presets

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/query"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// deletesOverHTTP finds a DELETE, and a POST that says the same in its path, a header or its body.
func deletesOverHTTP(_ *Case, call *facts.Call) Finding {
	request, _ := call.Request()
	method := strings.ToUpper(request.Method.Text)
	posts := method == "POST" || method == "" && len(request.Body) > 0 && !call.Has("-G")
	if method == "DELETE" || posts && saysDelete(call, request) {
		return Finding{Match: reach(request)}
	}
	return Finding{}
}

func saysDelete(call *facts.Call, request program.Request) bool {
	return slices.ContainsFunc(request.Targets, endsInDeletion) || slices.ContainsFunc(call.Values("--header"), overridesWithDelete) ||
		slices.ContainsFunc(bodies(call, request), isDeletion)
}

// endsInDeletion reports whether a URL's last segment names one: _delete_by_query, chat.delete, doDelete.
func endsInDeletion(url word.Word) bool {
	path, _, _ := strings.Cut(strings.Replace(url.Text, "://", "", 1), "?")
	path = strings.TrimSuffix(path, "/")
	slash := strings.LastIndexByte(path, '/')
	return slash >= 0 && slices.ContainsFunc(utils.NameWords(path[slash+1:]), namesDeletion)
}

func namesDeletion(part string) bool {
	return utils.HasField("delete purge destroy truncate wipe", part)
}

func overridesWithDelete(header word.Word) bool {
	name, value, _ := strings.Cut(strings.ToLower(header.Text), ":")
	return strings.Contains(name, "method") && strings.TrimSpace(value) == "delete"
}

// bodies returns what a request sends, with the text of @file and @- in their place.
func bodies(call *facts.Call, request program.Request) []string {
	texts := textsOf(request.Body)
	for i, body := range request.Body {
		if path, isFile := strings.CutPrefix(body.Raw(), "@"); isFile && path == "-" {
			texts[i] = call.Stdin.Text
		} else if isFile {
			texts[i] = call.World.ReadStart(body.With(path))
		}
	}
	return texts
}

// graphQLDocument returns the query in a JSON body or a field, or "".
func graphQLDocument(body string) string {
	if document, isField := strings.CutPrefix(body, "query="); isField {
		return document
	}
	_, member, _ := strings.Cut(body, `"query"`)
	quoted, _ := strconv.QuotedPrefix(strings.NewReplacer("\n", " ", `\/`, "/").Replace(strings.TrimLeft(member, ": \t\r\n")))
	document, _ := strconv.Unquote(quoted)
	return document
}

// isDeletion reports whether a body is a form's DELETE, Solr's, GraphQL's, or SQL that wipes.
func isDeletion(body string) bool {
	text := strings.TrimSpace(body)
	if isWipingSQL(text) || isWipingSQL(graphQLDocument(text)) { // databases take SQL as a "query" too
		return true
	}
	return strings.EqualFold(text, "_method=DELETE") || strings.HasPrefix(text, "<delete>") || isDeletingMutation(text)
}

func isWipingSQL(text string) bool {
	verb, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return utils.HasField("DROP TRUNCATE DELETE ALTER", strings.ToUpper(verb)) && len(query.SQL(text, query.Standard).Wipes) > 0
}
