package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// ToolKind says what a tool does, whatever its client calls it.
type ToolKind uint8

// The kinds of tool, each with the fields of [Tool] that it fills.
const (
	OtherTool      ToolKind = iota // Reads, SavesIn and DiscardsWorktree, for the few tools that do such things
	ShellTool                      // Command, Dir
	PowerShellTool                 // Command, Dir
	ReadTool                       // Path
	ChangeTool                     // Changes
	SearchTool                     // Path, Pattern, Glob, FileType, OutputMode, MatchCase, SearchesIgnored
	ListTool                       // Path, Pattern
	FetchTool                      // URL, URLs
	MCPTool                        // only Input
)

// Tool is one call of a tool. The typed fields are read from Input according to Kind.
type Tool struct {
	Name     string
	Kind     ToolKind
	UseID    string
	Input    jsontext.JSON
	Response jsontext.JSON // after the tool ran

	Command         string
	Dir             string // where Command starts
	Path            string // absolute; symlinks are not resolved
	Changes         []Change
	Pattern         string
	Glob            string
	FileType        string
	OutputMode      string   // "content" when matching lines are printed
	MatchCase       bool     // Pattern tells capitals from small letters
	SearchesIgnored bool     // the search also reads the files that git ignores
	URL             string   // the first of URLs
	URLs            []string // some clients fetch several in one call

	Lines         LineRange // the part of Path that a read shows; the zero value is all of it
	Before, After int       // the lines of context that a search shows
	Multiline     bool      // a match may span lines

	IsGuessed        bool     // no client declares the tool, and Kind comes from the shape of its input
	InBackground     bool     // Command goes on after the call has ended
	Reads            []string // the files that it reads or uploads; absolute
	SavesIn          string   // the folder that it downloads into; absolute
	DiscardsWorktree bool     // it deletes the worktree around Cwd and its branch, with whatever is unsaved there

	morePaths []string
	rewritten []string // what the client may make of Command after the hooks have seen it
}

// LineRange is some lines of a file, counted from 1.
type LineRange struct{ First, Last int }

// ChangeOp says what happens to a file.
type ChangeOp uint8

// The ways in which a tool changes a file.
const (
	WriteFile  ChangeOp = iota // New becomes the whole file
	EditFile                   // New replaces Old
	DeleteFile                 // also the source of a move
)

// Change is one edit to one file.
type Change struct {
	Op         ChangeOp
	Path       string // absolute; symlinks are not resolved
	Old, New   string
	ReplaceAll bool
}

// Summary returns the call's own text: its command, paths or URL, and never a file's content.
func (t *Tool) Summary() string {
	var paths []string
	for _, change := range t.Changes {
		paths = append(paths, change.Path)
	}
	return cmp.Or(t.Command, strings.Join(t.URLs, " "), t.URL, t.Path, strings.Join(slices.Compact(paths), " "))
}

// Paths returns every place that a search or a listing covers.
func (t *Tool) Paths() []string { return append([]string{t.Path}, t.morePaths...) }

// Commands returns each text that the shell may be given: Command, and what the client rewrites it to.
func (t *Tool) Commands() []string {
	return append([]string{t.Command}, t.rewritten...)
}

// ToolSpec declares a built-in tool, or several that take the same arguments.
type ToolSpec struct {
	Names  string // separated by spaces
	Kind   ToolKind
	Op     ChangeOp // of a ChangeTool without a patch
	Traits Trait
	Args   Args

	// MatchedAs is another tool's name, for which a matcher also selects this one.
	MatchedAs string

	// Resolve makes a path absolute as the tool does. Without it a path starts at Cwd, and ~ is a plain name.
	Resolve func(event *Event, path string) string

	// Refine does what Args cannot say. It runs last.
	Refine func(event *Event, tool *Tool, input *Fields)
}

// Args names the keys of a tool's input. Where several are given, separated by spaces, the first with some text counts.
type Args struct {
	Command, Dir         string
	Background           string // a key that is true for a command that runs in the background
	Path                 string
	Old, New, ReplaceAll string
	Patch                string // in the format of [ParsePatch]
	Pattern, Glob, Type  string
	URL                  string

	// These are for an OtherTool. Every key of Reads counts, and each may hold a list.
	Reads, SavesIn string
}

// Trait is something about a tool that its Kind does not say.
type Trait uint8

// The traits.
const (
	// Web marks a tool that fetches or searches the web. Without it or Uploads, a declared tool stays on the machine.
	Web Trait = 1 << iota
	// Uploads marks a tool that sends files to the client's maker or to the user's other devices.
	Uploads
	// RemovesWorktree marks a tool whose Refine may set DiscardsWorktree.
	RemovesWorktree
	// SendsPrompt marks a tool that schedules or sends text which arrives as if the user had typed it.
	SendsPrompt
	// RunsInBackground marks a shell tool that never waits for its command.
	RunsInBackground
	// CommandOptional marks a shell tool that is something else when it has no command.
	CommandOptional
	// TakesBarePatch marks a tool whose whole input may be the text of a patch.
	TakesBarePatch
)

// Spec returns the declaration of a built-in tool, or nil. The client's own comes first. Another's
// stands in for it, so that a call is still judged when -client is wrong or a client borrows a tool.
func (a *Adapter) Spec(tool string) *ToolSpec {
	if spec := a.ownSpec(tool); spec != nil {
		return spec
	}
	for _, other := range all {
		if spec := other.ownSpec(tool); spec != nil {
			return spec
		}
	}
	return nil
}

func (a *Adapter) ownSpec(tool string) *ToolSpec {
	for i := range a.Tools {
		if utils.HasField(a.Tools[i].Names, tool) {
			return &a.Tools[i]
		}
	}
	return nil
}

// HasTrait reports whether a client's tool is a built-in one with a trait.
func HasTrait(client Name, tool *Tool, trait Trait) bool {
	spec := Of(client).Spec(tool.Name)
	return spec != nil && spec.Traits&trait != 0
}

// IsLocalTool reports whether a client's tool is a built-in one that stays on the machine.
func IsLocalTool(client Name, tool *Tool) bool {
	spec := Of(client).Spec(tool.Name)
	return spec != nil && spec.Traits&(Web|Uploads) == 0 && spec.Kind == tool.Kind
}

// DeclaresFiles reports whether a client's tool is an OtherTool whose Reads and SavesIn are all the files that it names.
func DeclaresFiles(client Name, tool *Tool) bool {
	spec := Of(client).Spec(tool.Name)
	return spec != nil && spec.Args.Reads != ""
}

// MCPName takes the name of an MCP tool apart, in the named client's spelling or in one that starts with mcp_.
func MCPName(client Name, name string) (server, tool string, ok bool) {
	if server, tool, ok = splitStandardMCP(name); ok {
		return server, tool, true
	}
	if server, tool, ok = Of(client).SplitMCP(name); ok {
		return server, tool, true
	}
	return splitGeminiMCP(name)
}

// splitStandardMCP reads mcp__SERVER__TOOL.
func splitStandardMCP(name string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(name, "mcp__")
	if ok {
		server, tool, _ = strings.Cut(rest, "__")
	}
	return server, tool, ok
}

// readTool fills a tool's typed fields from its input.
func (e *Event) readTool(t *Tool) error {
	if t.Name == "" {
		return errors.New("tool_name is missing")
	}
	if spec := Of(e.Client).ownSpec(t.Name); spec != nil {
		err := spec.read(e, t)
		if errors.Is(err, errMissing) && e.readBorrowed(t) {
			return nil
		}
		return err
	}
	if _, _, ok := MCPName(e.Client, t.Name); ok {
		t.Kind = MCPTool
	} else {
		e.readBorrowed(t)
	}
	return nil
}

var errMissing = errors.New("is missing")

// readBorrowed reads a tool that the client does not declare in this form, and reports whether it could.
// Clients borrow each other's names for tools with other arguments, so another's declaration counts only if it fits.
func (e *Event) readBorrowed(t *Tool) bool {
	for _, other := range slices.Concat(all, guests) {
		if spec, trial := other.ownSpec(t.Name), *t; spec != nil && spec.read(e, &trial) == nil {
			*t = trial
			return true
		}
	}
	return e.readByShape(t)
}

// read fills a tool's typed fields, or says why its input does not fit the declaration.
func (s *ToolSpec) read(e *Event, t *Tool) error {
	if t.Kind = s.Kind; t.Kind == OtherTool {
		s.fillOther(e, t)
		return nil
	}
	if s.Traits&TakesBarePatch != 0 && t.Input.IsString() {
		t.Changes = ParsePatch(t.Input.Text(), func(path string) string { return s.abs(e, path) })
		return nil
	}
	if !t.Input.IsObject() {
		return errors.New("tool_input is not an object")
	}
	input := fieldsOf(t.Input)
	missing := s.fill(e, t, input)
	if missing == "" && s.Refine != nil {
		s.Refine(e, t, input)
	}
	switch {
	case input.err != nil:
		return fmt.Errorf("tool_input.%w", input.err)
	case missing != "":
		return fmt.Errorf("tool_input.%s %w", strings.Fields(missing)[0], errMissing)
	}
	return nil
}

// fillOther reads the declared arguments of an OtherTool. It refuses no input, since clients change these tools often.
func (s *ToolSpec) fillOther(e *Event, t *Tool) {
	input := fieldsOf(t.Input)
	for key := range strings.FieldsSeq(s.Args.Reads) {
		for _, path := range input.Value(key).Strings() {
			if path != "" {
				t.Reads = append(t.Reads, s.abs(e, path))
			}
		}
	}
	if dir := input.Text(s.Args.SavesIn); dir != "" {
		t.SavesIn = s.abs(e, dir)
	}
	if s.Refine != nil {
		s.Refine(e, t, input)
	}
}

func (s *ToolSpec) abs(e *Event, path string) string {
	if s.Resolve != nil {
		return s.Resolve(e, path)
	}
	return utils.Abs(e.Cwd, path)
}

// fill reads the declared arguments. It returns the keys of a required one that the input lacks.
func (s *ToolSpec) fill(e *Event, t *Tool, input *Fields) (missing string) {
	args := &s.Args
	abs := func(path string) string { return s.abs(e, path) }
	path := input.Text(args.Path)
	switch {
	case args.Command != "" && input.Value(args.Command) == "":
		if s.Traits&CommandOptional == 0 {
			return args.Command
		}
		t.Kind = OtherTool
	case args.Command != "":
		t.Command, t.Dir = input.Text(args.Command), abs(input.Text(args.Dir))
		t.InBackground = s.Traits&RunsInBackground != 0 || input.IsTrue(args.Background)
	case args.Patch != "" && input.First(args.Patch) == "":
		return args.Patch
	case args.Patch != "":
		t.Changes = ParsePatch(input.Text(args.Patch), abs)
	case t.Kind == SearchTool || t.Kind == ListTool:
		t.Path, t.Pattern, t.Glob, t.FileType = abs(path), input.Text(args.Pattern), input.Text(args.Glob), input.Text(args.Type)
		t.Before, t.After = largest(input, "-B -C context before context_before"), largest(input, "-A -C context after context_after")
		t.Multiline = input.IsTrue("multiline")
	case t.Kind == FetchTool:
		t.addURL(input.Text(args.URL))
	case args.Path == "": // Refine reads it all
	case path == "":
		return args.Path
	case t.Kind == ReadTool:
		t.Path = abs(path)
	default:
		t.Changes = []Change{{Op: s.Op, Path: abs(path), Old: input.Text(args.Old), New: input.Text(args.New), ReplaceAll: input.IsTrue(args.ReplaceAll)}}
	}
	return ""
}

// largest returns the largest number under any of some keys, or 0. A value that is no number counts as a very large one.
func largest(input *Fields, keys string) (most int) {
	const huge = 1 << 24
	for key := range strings.FieldsSeq(keys) {
		text := strings.Trim(string(input.Value(key)), `"`)
		if number, err := strconv.Atoi(text); err == nil && number >= 0 {
			most = max(most, min(number, huge))
		} else if text != "" && text != "null" {
			most = huge
		}
	}
	return most
}

// readsLines is [ToolSpec.Refine] for a read that takes the number of its first line as offset, and a limit.
func readsLines(_ *Event, t *Tool, input *Fields) {
	if first, count := max(largest(input, "offset"), 1), largest(input, "limit"); count > 0 {
		t.Lines = LineRange{First: first, Last: first + count - 1}
	}
}

// PathWithTilde makes a path absolute, and takes ~ for the home. It is [ToolSpec.Resolve] for a tool that does so.
func PathWithTilde(e *Event, path string) string {
	return utils.Abs(e.Cwd, utils.ExpandHome(path, e.Env.Home()))
}

// showsLines is [ToolSpec.Refine] for a search that prints the matching lines unless it is told otherwise.
func showsLines(_ *Event, t *Tool, input *Fields) {
	t.OutputMode = cmp.Or(input.Text("output_mode"), "content")
}

func (t *Tool) addURL(url string) {
	if url != "" {
		t.URL, t.URLs = cmp.Or(t.URL, url), append(t.URLs, url)
	}
}
