package action

import (
	"cmp"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The words in the name of an MCP tool, or of its server, that make it a shell.
const (
	shellWords   = "shell bash zsh terminal ssh"
	runningWords = "exec execute run command process call"
)

func namesShell(tool *client.Tool) bool {
	return utils.AnyInFields(utils.NameWords(tool.Name), shellWords)
}

func isMCPShell(tool *client.Tool) bool {
	if tool.Kind != client.MCPTool {
		return false
	}
	return (namesShell(tool) || utils.AnyInFields(utils.NameWords(tool.Name), runningWords)) && mcpCommand(tool) != ""
}

// mcpCommand reads a command that is given as one text, as a list of words, or as a program with "args".
func mcpCommand(tool *client.Tool) string {
	given := cmp.Or(tool.Input.Field("command"), tool.Input.Field("cmd"), tool.Input.Field("cli_command"))
	words := quoted(given)
	if text := given.Text(); text != "" {
		words = []string{text}
	}
	if len(words) == 0 {
		return ""
	}
	command := strings.Join(append(words, quoted(tool.Input.Field("args"))...), " ")
	if utils.AnyInFields(utils.NameWords(tool.Name), "ssh") {
		return "ssh host " + utils.ShellQuote(command) // this machine's files say nothing about it
	}
	return command
}

// quoted returns the strings of an array as the words of a shell command.
func quoted(list jsontext.JSON) (words []string) {
	if list.IsArray() {
		for _, element := range list.Members() {
			words = append(words, utils.ShellQuote(element.Text()))
		}
	}
	return words
}

// mcpFolder returns the folder in which an MCP shell is told to start, or else the client's.
func mcpFolder(event *client.Event) string {
	for key, value := range event.Tool.Input.Members() {
		name := strings.Join(utils.NameWords(key), "")
		if value.Text() != "" && utils.HasField("cwd workdir workingdir workingdirectory directory dir", name) {
			return client.PathWithTilde(event, value.Text())
		}
	}
	return event.Cwd
}

// worktreeRemoval returns the command that does what a client does when it discards the worktree around dir:
// it deletes the folder with its changes, and then the branch with its commits. It is "" outside a linked worktree.
func worktreeRemoval(dir string) string {
	repository, found := git.Find(dir)
	if !found || !repository.IsLinked() {
		return ""
	}
	command := "git worktree remove --force " + utils.ShellQuote(repository.Root)
	const maxHead = 4096
	head, _ := utils.ReadText(repository.GitDir+"/HEAD", maxHead) // without it git finds no worktree to remove
	if branch, isOnBranch := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/"); isOnBranch {
		command += " && git -C " + utils.ShellQuote(cmp.Or(repository.MainCheckout(), repository.CommonDir)) + " branch -D " + utils.ShellQuote(branch)
	}
	return command
}
