// Package claude puts llm-judge's questions to Anthropic's Messages API. It alone imports the
// SDK, whose start-up no other binary should pay for.
package claude

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/hookrail/hookrail/internal/hooks/llmjudge"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// maxTokens covers the model's thinking as well as its answer. Only the tokens that are used cost anything.
	maxTokens = 8192
	// maxRetryWait is the longest pause before a retry that is worth keeping the agent waiting for.
	maxRetryWait = 2 * time.Second
	// firstThinkingVersion is the generation from which models think unasked, and all take an effort.
	firstThinkingVersion = 5
)

// API is the [llmjudge.Model] behind Anthropic's API.
type API struct{}

// Answer implements [llmjudge.Model].
func (API) Answer(ctx context.Context, question llmjudge.Question, env utils.Env) (string, error) {
	options, err := clientOptions(env)
	if err != nil {
		return "", err
	}
	// A whole anthropic.Client would link every other service too.
	messages := anthropic.NewMessageService(options...)
	reply, err := messages.New(ctx, anthropic.MessageNewParams{
		Model:     question.Model,
		MaxTokens: maxTokens,
		System:    []anthropic.TextBlockParam{{Text: question.System}},
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question.Data))},
		OutputConfig: anthropic.OutputConfigParam{
			Effort: effortFor(question.Model),
			Format: anthropic.JSONOutputFormatParam{Schema: verdictSchema()},
		},
	})
	switch {
	case err != nil:
		return "", explain(err)
	case reply == nil || reply.StopReason == "":
		return "", llmjudge.ErrMalformed
	case reply.StopReason == anthropic.StopReasonRefusal:
		return "", fmt.Errorf("the model declined to judge this command (%s)", strings.TrimSpace("refusal "+string(reply.StopDetails.Category)))
	case reply.StopReason == anthropic.StopReasonMaxTokens:
		return "", fmt.Errorf("the reply was cut off (max_tokens %d)", maxTokens)
	case reply.StopReason != anthropic.StopReasonEndTurn:
		return "", fmt.Errorf("%w: the model stopped with %s", llmjudge.ErrMalformed, reply.StopReason)
	}
	var text strings.Builder
	for _, block := range reply.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return text.String(), nil
}

// effortFor keeps a model's thinking short, since the agent waits for it. Some older models
// reject any effort, so only an id such as claude-haiku-5-5 that shows its generation gets one.
func effortFor(model string) anthropic.OutputConfigEffort {
	for part := range strings.SplitSeq(model, "-") {
		if version, err := strconv.Atoi(part); err == nil {
			if strings.Contains(model, "claude-") && version >= firstThinkingVersion {
				return anthropic.OutputConfigEffortLow
			}
			break
		}
	}
	return ""
}

func verdictSchema() map[string]any {
	return map[string]any{
		"type": "object",
		"properties": map[string]any{
			"reason":  map[string]any{"type": "string"},
			"verdict": map[string]any{"type": "string", "enum": []string{llmjudge.Safe, llmjudge.Unsafe, llmjudge.Unsure}},
		},
		"required":             []string{"reason", "verdict"},
		"additionalProperties": false,
	}
}

func clientOptions(env utils.Env) ([]option.RequestOption, error) {
	// A redirect would carry the command to another host.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(client), option.WithMaxRetries(1), option.WithMiddleware(retryOnlySoon),
	}
	if base := env.Get("ANTHROPIC_BASE_URL"); base != "" {
		options = append(options, option.WithBaseURL(base))
	}
	for line := range strings.Lines(env.Get("ANTHROPIC_CUSTOM_HEADERS")) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			options = append(options, option.WithHeader(strings.TrimSpace(name), strings.TrimSpace(value)))
		}
	}
	if key := env.Get("ANTHROPIC_API_KEY"); key != "" {
		return append(options, option.WithAPIKey(key)), nil
	}
	if token := env.Get("ANTHROPIC_AUTH_TOKEN"); token != "" {
		return append(options, option.WithAuthToken(token)), nil
	}
	return nil, errors.New("the API key is missing; set ANTHROPIC_API_KEY in the client's environment")
}

// retryOnlySoon keeps the SDK from sleeping through a long Retry-After, which would pass for a timeout.
func retryOnlySoon(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err == nil && retryWait(response.Header) > maxRetryWait.Seconds() {
		response.Header.Set("X-Should-Retry", "false")
	}
	return response, err
}

// retryWait returns the seconds for which the SDK would sleep: it takes the first of these headers that it can read.
func retryWait(header http.Header) float64 {
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return milliseconds / 1000
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		return seconds
	}
	if date, err := time.Parse(time.RFC1123, header.Get("Retry-After")); err == nil {
		return time.Until(date).Seconds()
	}
	return 0
}

// explain names the cause of a failed request.
func explain(err error) error {
	if transport, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the API cannot be reached: %w", transport.Err)
	}
	refusal, ok := errors.AsType[*anthropic.Error](err)
	if !ok {
		return fmt.Errorf("%w: %w", llmjudge.ErrMalformed, err)
	}
	cause := "the API answered with an error"
	switch refusal.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		cause = "the API key was refused"
	case http.StatusNotFound:
		cause = "the model was not found; check -model"
	case http.StatusTooManyRequests:
		cause = "the API's rate limit was reached"
	case 529:
		cause = "the API is overloaded"
	}
	return fmt.Errorf("%s (%s)", cause, strings.TrimSpace(fmt.Sprintf("%d %s %s", refusal.StatusCode, refusal.Type(), refusal.Message)))
}
