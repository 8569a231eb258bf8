package client

import (
	"bytes"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
)

// claudeAddedDirs reads the last snapshot of the environment. The client writes one at the start, and after each change.
func claudeAddedDirs(transcript string) (dirs []jsontext.JSON) {
	const key = "additionalWorkingDirectories"
	eachEntry(transcript, `"`+key+`"`, func(entry jsontext.JSON) {
		if attachment := entry.Field("attachment"); attachment.Field("type").Text() == "environment" {
			dirs = jsontext.Elements(attachment.Field("snapshot").Field(key))
		}
	})
	return dirs
}

func claudeCalls(entry jsontext.JSON) (calls []PastCall) {
	fields := fieldsOf(entry)
	if fields.Text("type") != "assistant" {
		return nil
	}
	call := PastCall{Cwd: fields.Text("cwd"), Session: fields.Text("sessionId")}
	call.Time, _ = time.Parse(time.RFC3339, fields.Text("timestamp")) // a call without a time counts as old
	for _, block := range fields.Value("message").Field("content").Members() {
		if block.Field("type").Text() == "tool_use" {
			call.ID, call.Tool, call.Input = block.Field("id").Text(), block.Field("name").Text(), block.Field("input")
			calls = append(calls, call)
		}
	}
	return calls
}

const claudeTurnEnded = "hook_stopped_continuation"

func claudeFailures(line []byte) (failed []PastFailure, endedByHook bool) {
	holds := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	endedByHook = holds(`"`+claudeTurnEnded+`"`) && holds(`"PostToolBatch"`)
	if !holds(`"is_error":true`) && !holds(`"is_error": true`) {
		return nil, endedByHook
	}
	entry, _ := jsontext.Parse(string(bytes.TrimSpace(line))) // a damaged line has no members
	for _, block := range entry.Field("message").Field("content").Members() {
		if block.Field("is_error") == "true" {
			failed = append(failed, PastFailure{block.Field("tool_use_id").Text(), block.Field("content")})
		}
	}
	return failed, endedByHook
}

func claudeNode(line string) (node Node, ok bool) {
	entry, _ := jsontext.Parse(line) // a damaged line has no members
	node.ID, node.Parent = entry.Field("uuid").Text(), entry.Field("parentUuid").Text()
	switch entry.Field("type").Text() {
	case "assistant":
		// The client makes up a message of its own when it resumes a turn that was cut short.
		if message := entry.Field("message"); message.Field("model").Text() != "<synthetic>" {
			node.IsMessage, node.Message = true, message.Field("id").Text()
			for _, block := range message.Field("content").Members() {
				node.CallIDs = append(node.CallIDs, block.Field("id").Text())
			}
		}
	case "attachment":
		node.EndedByHook = entry.Field("attachment").Field("type").Text() == claudeTurnEnded
	}
	return node, node.ID != "" && entry.Field("isSidechain") != "true"
}
