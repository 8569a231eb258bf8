package presets

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/program"
)

// source is this package's own code, by the names that it declares.
type source map[string][]ast.Node

func readSource(t *testing.T) (declared source, rules map[string]ast.Node) {
	declared, rules = source{}, map[string]ast.Node{}
	paths, _ := filepath.Glob("*.go")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				declared[node.Name.Name] = append(declared[node.Name.Name], node.Body)
			case *ast.ValueSpec:
				for i, value := range node.Values {
					declared[node.Names[i].Name] = append(declared[node.Names[i].Name], value)
				}
			case *ast.CompositeLit:
				if id := ruleID(node); id != "" {
					rules[id] = node
				}
			}
			return true
		})
	}
	return declared, rules
}

func ruleID(literal *ast.CompositeLit) string {
	for _, element := range literal.Elts {
		if field, ok := element.(*ast.KeyValueExpr); ok && nameOf(field.Key) == "ID" {
			return source{}.text(field.Value)
		}
	}
	return ""
}

func nameOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Ident:
		return node.Name
	case *ast.SelectorExpr:
		return node.Sel.Name
	}
	return ""
}

// text returns the value of a constant string expression, or "".
func (s source) text(node ast.Node) (text string) {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, _ = strconv.Unquote(node.Value)
	case *ast.BinaryExpr:
		text = s.text(node.X) + s.text(node.Y)
	case *ast.Ident:
		if values := s[node.Name]; len(values) == 1 {
			text = s.text(values[0])
		}
	}
	return text
}

// askedBy returns the options that some code asks a call about, itself or in the functions that it names.
func (s source) askedBy(start ast.Node) (options []string) {
	seen := map[string]bool{}
	for pending := []ast.Node{start}; len(pending) > 0; pending = pending[1:] {
		ast.Inspect(pending[0], func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && !seen[name.Name] {
				seen[name.Name] = true
				pending = append(pending, slices.DeleteFunc(slices.Clone(s[name.Name]), isNoFunctionBody)...)
			}
			call, ok := node.(*ast.CallExpr)
			if ok && nameOf(call.Fun) == "HasUnless" {
				options = append(options, strings.Fields(s.text(call.Args[0]))...)
			}
			if ok && slices.Contains([]string{"Has", "HasUnless", "Value", "Values", "GlobalValues", "Is", "OnlyOf"}, nameOf(call.Fun)) && len(call.Args) > 0 {
				options = append(options, strings.Fields(s.text(call.Args[len(call.Args)-1]))...)
			}
			return true
		})
	}
	return options
}

func isNoFunctionBody(node ast.Node) bool {
	_, isBody := node.(*ast.BlockStmt)
	return !isBody
}

func addOptions(listed map[string]bool, spec *program.Spec) {
	for entry := range strings.FieldsSeq(spec.Options) {
		spellings, _, _ := strings.Cut(strings.TrimSuffix(entry, "!"), "=")
		for spelling := range strings.SplitSeq(spellings, "|") {
			listed[spelling] = true
		}
	}
	for i := range spec.Subs {
		addOptions(listed, &spec.Subs[i])
	}
}

// optionsFor returns those in the grammars of a rule's programs. A rule that names none may meet any.
func optionsFor(rule *Rule) map[string]bool {
	names := strings.Fields(rule.Programs)
	for _, pattern := range rule.Match {
		forms, _ := shell.PatternWords(pattern)
		for _, words := range forms {
			names = append(names, words[0].Text)
		}
	}
	listed := map[string]bool{}
	for _, name := range names {
		if spec, _ := program.Lookup(name); spec != nil {
			addOptions(listed, spec)
		}
	}
	for spec := range program.All() {
		if rule.Domain == program.General && len(names) == 0 || rule.Domain != program.General && spec.Domain == rule.Domain {
			addOptions(listed, spec)
		}
	}
	return listed
}

// askedWithoutGrammar are the switches of programs that have no grammar: release tools, and clients that we know nothing about.
const askedWithoutGrammar = "--changelog --no-publish --preview --release-version --skip-publish --snapshot --undo " +
	"-y --yes --confirm --no-confirm --no-input --non-interactive --permanent --dryrun --what-if"

// Asking a call about a misspelled option is silently false. So each option that the rules ask about
// must be in the grammar of a program whose rule asks it.
func TestAskedOptionsAreInTheGrammars(t *testing.T) {
	code, literals := readSource(t)
	askers, listed := map[string][]string{}, map[string]bool{}
	for _, preset := range all {
		for i := range preset.Rules {
			rule := &preset.Rules[i]
			if literals[rule.ID] == nil {
				t.Fatalf("the source of %s was not found", rule.ID)
			}
			grammar := optionsFor(rule)
			for _, option := range code.askedBy(literals[rule.ID]) {
				askers[option], listed[option] = append(askers[option], rule.ID), listed[option] || grammar[option]
			}
		}
	}
	if len(askers) < 100 {
		t.Fatalf("only %d options were found in the source", len(askers))
	}
	// These rules also ask the call that feeds the one that they judge.
	for option, name := range map[string]string{"-A": "ps", "--ppid": "ps", "--prefix": "git", "--remote": "git"} {
		spec, _ := program.Lookup(name)
		grammar := map[string]bool{}
		addOptions(grammar, spec)
		listed[option] = grammar[option]
	}
	for option := range strings.FieldsSeq(revealingOptions + " " + askedWithoutGrammar) {
		listed[option] = true
	}
	for _, option := range slices.Sorted(maps.Keys(askers)) {
		if !listed[option] {
			t.Errorf("%s is in no grammar of %q", option, slices.Compact(askers[option]))
		}
	}
}
