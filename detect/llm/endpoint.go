package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/sashabaranov/go-openai"

	"beckon/config"
)

// An endpoint's methods also return the tokens that the server counted.
type endpoint interface {
	complete(ctx context.Context, instruction, input string) (reply string, used int, err error)
	embed(ctx context.Context, texts []string) (vectors [][]float32, used int, err error)
}

func newEndpoint(m config.Model, key string) endpoint {
	// A redirect would take the key and the text to another host.
	client := &http.Client{Transport: bounded{}, CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("it redirects") }}
	if m.Provider == config.Anthropic {
		// The environment may hold an agent's own key and address. Retries would be spent outside the budget.
		options := []option.RequestOption{option.WithoutEnvironmentDefaults(), option.WithBaseURL(m.APIURL), option.WithHTTPClient(client), option.WithMaxRetries(0)}
		if key != "" {
			options = append(options, option.WithAPIKey(key))
		}
		api := anthropic.NewClient(options...)
		return anthropicAPI{m, &api.Messages}
	}
	settings := openai.DefaultConfig(key)
	settings.BaseURL, settings.HTTPClient = m.APIURL, client
	return openAIAPI{m, openai.NewClientWithConfig(settings)}
}

// bounded keeps a broken server from filling our memory.
type bounded struct{}

func (bounded) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, 8<<20)
	}
	return response, err
}

// wasRefused reports whether the server answered with an error, which costs nothing.
func wasRefused(err error) bool {
	return is[*anthropic.Error](err) || is[*openai.APIError](err) || is[*openai.RequestError](err)
}

// isAboutInput reports whether the server refused this input, and may take others. The type is llama.cpp's.
func isAboutInput(err error) bool {
	refusal, ok := errors.AsType[*openai.APIError](err)
	return ok && (refusal.Code == "context_length_exceeded" || refusal.Code == "content_filter" || refusal.Type == "exceed_context_size_error")
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

var (
	errCutOff = fmt.Errorf("%w: it did not finish", ErrUnfit)
	// errNoReply is the server's fault and not the input's. The libraries take any JSON with a 200 for a reply.
	errNoReply = errors.New("the response holds no reply; check model.api_url and model.name")
)

type anthropicAPI struct {
	config.Model
	messages *anthropic.MessageService
}

func (a anthropicAPI) complete(ctx context.Context, instruction, input string) (reply string, used int, err error) {
	message, err := a.messages.New(ctx, anthropic.MessageNewParams{
		Model: a.Name, MaxTokens: maxReply,
		System:   []anthropic.TextBlockParam{{Text: instruction}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(input))},
	})
	if err != nil {
		return "", 0, err
	}
	if message == nil || message.StopReason == "" && len(message.Content) == 0 {
		return "", 0, errNoReply
	}
	for _, block := range message.Content {
		reply += block.Text
	}
	if message.StopReason != anthropic.StopReasonEndTurn {
		err = errCutOff
	}
	u := message.Usage
	return reply, int(u.InputTokens + u.CacheCreationInputTokens + u.CacheReadInputTokens + u.OutputTokens), err
}

func (anthropicAPI) embed(context.Context, []string) ([][]float32, int, error) {
	return nil, 0, errors.ErrUnsupported
}

type openAIAPI struct {
	config.Model
	client *openai.Client
}

func (o openAIAPI) complete(ctx context.Context, instruction, input string) (reply string, used int, err error) {
	request := openai.ChatCompletionRequest{Model: o.Name, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: instruction}, {Role: openai.ChatMessageRoleUser, Content: input},
	}}
	older := request
	older.MaxTokens = maxReply //nolint:staticcheck // It is the name that the compatible servers know.
	// The library refuses that name for OpenAI's reasoning models, at any address.
	if request.MaxCompletionTokens = maxReply; o.APIURL != config.OpenAIURL && openai.NewReasoningValidator().Validate(older) == nil {
		request = older
	}
	response, err := o.client.CreateChatCompletion(ctx, request)
	if err != nil {
		return "", 0, err
	}
	if len(response.Choices) == 0 {
		return "", response.Usage.TotalTokens, errNoReply
	}
	if why := response.Choices[0].FinishReason; why == openai.FinishReasonLength || why == openai.FinishReasonContentFilter {
		return "", response.Usage.TotalTokens, errCutOff
	}
	return response.Choices[0].Message.Content, response.Usage.TotalTokens, nil
}

func (o openAIAPI) embed(ctx context.Context, texts []string) (vectors [][]float32, used int, err error) {
	response, err := o.client.CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{Model: openai.EmbeddingModel(o.Embeddings), Input: texts})
	if err != nil {
		return nil, 0, err
	}
	vectors = make([][]float32, len(texts))
	for _, item := range response.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 }) {
		return nil, response.Usage.TotalTokens, fmt.Errorf("%w: an embedding is missing", ErrUnfit)
	}
	return vectors, response.Usage.TotalTokens, nil
}
