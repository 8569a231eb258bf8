package secretscan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// maxSaved is the size of the largest saved output that is redacted. Past it, the model is not told where the file is.
	maxSaved = 256 << 20
	// maxNamedValue is the length up to which a string is read together with its key.
	maxNamedValue = 4096
)

const redactionNote = name + " replaced each secret in this output with a marker; the real values are still in their place. " +
	"Refer to them through environment variables. To change such a file, make small edits that leave the marker out."

func (in *inspection) redactOutput(ctx context.Context) (hook.Decision, error) {
	tool := &in.event.Tool
	savedPath := in.savedOutputPath(tool)
	saved, err := readSaved(savedPath)
	if err != nil {
		return hook.Decision{}, err
	}
	var sources []checker.Source
	if in.options.Scanner != "" {
		sources = append(textsOf(tool.Response), saved)
	}
	c, err := in.callChecker(ctx, tool, sources...)
	if err != nil {
		return hook.Decision{}, err
	}
	var rule string
	redact := func(text string) string {
		redacted, first := c.Redact(checker.Source{Text: text, Path: fileOf(tool)})
		rule = cmp.Or(rule, first)
		return redacted
	}
	response := tool.Response.MapStrings(func(key, text string) string {
		if hook.IsMedia(key, text) {
			return text
		}
		lead := nameBefore(key, text)
		return strings.TrimPrefix(redact(lead+text), lead)
	})
	if tool.Kind == hook.MCPTool || tool.Kind == hook.OtherTool { // the others' keys are fixed
		response = response.MapKeys(redact)
	}
	if redacted, first := c.Redact(saved); first != "" {
		rule = cmp.Or(rule, first)
		if err := sys.WriteFile(savedPath, []byte(redacted), 0o600); err != nil {
			return hook.Decision{}, fmt.Errorf("cannot redact the saved output: %w", err)
		}
	}
	d := in.reportHeldAgent(agentOf(tool))
	if rule == "" {
		return d, nil
	}
	if d.Rule = rule; !in.event.CanReplaceOutput() {
		return exposed(rule, tool), nil
	}
	d.UpdatedOutput = response
	if tool.Kind != hook.ChangeTool || !in.event.Client.Can(client.HidesEditResponse) {
		d.Context = strings.TrimSpace(d.Context + "\n" + redactionNote)
	}
	return d, nil
}

// exposed reports a secret in an output that the client lets no hook change.
func exposed(rule string, tool *hook.Tool) hook.Decision {
	lead := name + " [" + rule + "]: the output of " + utils.Printable(tool.Name) + " holds a secret, and this client lets no hook hide it. "
	return hook.Decision{
		Rule:    rule,
		Context: lead + "Do not repeat, store or use the value, and tell the user that you have seen it.",
		Notice:  lead + "The model has seen it, so replace it if it is real.",
	}
}

// nameBefore returns what to put before the value of a field such as "password", so that the generic rule sees its name.
func nameBefore(key, text string) string {
	if len(text) > maxNamedValue || !secrets.TellingName(key) {
		return ""
	}
	return key + `: "`
}

func textsOf(response hook.JSON) (sources []checker.Source) {
	for key, text := range response.Strings() {
		if !hook.IsMedia(key, text) {
			sources = append(sources, checker.Source{Text: nameBefore(key, text) + text})
		}
	}
	return sources
}

// fileOf returns the one file that a tool's output comes from, or "".
func fileOf(tool *hook.Tool) string {
	if len(tool.Changes) == 1 {
		return tool.Changes[0].Path
	}
	return tool.Path
}

// savedOutputPath returns the file in which the client keeps an output that is too large to send, or "".
func (in *inspection) savedOutputPath(tool *hook.Tool) string {
	if tool.Kind == hook.ShellTool || tool.Kind == hook.PowerShellTool {
		// A substring search is far quicker than parsing, and quickest when it starts with a rare letter.
		if !strings.Contains(string(tool.Response), "OutputPath") {
			return ""
		}
		return tool.Response.Field("persistedOutputPath").Text()
	}
	if !tool.Response.IsString() {
		return ""
	}
	// An MCP server could write this sentence itself, so only a file in the client's own folder counts.
	_, rest, _ := strings.Cut(string(tool.Response), "Output has been saved to ")
	path, _, _ := strings.Cut(rest, `\n`)
	if path = hook.JSON(`"` + strings.TrimSuffix(path, ".") + `"`).Text(); !filepath.IsAbs(path) {
		return ""
	}
	if path = utils.Resolve(path); !in.isSavedByClient(path) {
		return ""
	}
	return path
}

// isSavedByClient reports whether a real path is in a conversation's tool-results folder. Those lie
// beside the transcripts, and a resumed conversation may still use that of an earlier one.
func (in *inspection) isSavedByClient(path string) bool {
	if !filepath.IsAbs(in.event.TranscriptPath) {
		return false
	}
	transcripts := utils.Resolve(filepath.Dir(in.event.TranscriptPath))
	return filepath.Base(filepath.Dir(path)) == "tool-results" && filepath.Dir(filepath.Dir(filepath.Dir(path))) == transcripts
}

func readSaved(path string) (checker.Source, error) {
	if path == "" {
		return checker.Source{}, nil
	}
	data, err := utils.ReadFile(path, maxSaved)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return checker.Source{Text: string(data)}, err
}
