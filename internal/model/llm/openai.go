package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/sashabaranov/go-openai"

	"beckon/config"
)

type openAIAPI struct {
	config.Model
	client *openai.Client
}

func newOpenAI(m config.Model, key string, client *http.Client) openAIAPI {
	settings := openai.DefaultConfig(key)
	settings.BaseURL, settings.HTTPClient = m.APIURL, client
	return openAIAPI{m, openai.NewClientWithConfig(settings)}
}

func (o openAIAPI) complete(ctx context.Context, q question) (reply string, used int, err error) {
	request := openai.ChatCompletionRequest{Model: o.Name, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: q.instruction},
		{Role: openai.ChatMessageRoleUser, Content: q.input},
	}}
	older := request
	older.MaxTokens = q.room //nolint:staticcheck // It is the name that the compatible servers know.
	request.MaxCompletionTokens = q.room
	// The library refuses that name for OpenAI's reasoning models, at any address.
	if o.APIURL != config.OpenAIURL && openai.NewReasoningValidator().Validate(older) == nil {
		request = older
	}
	response, err := o.client.CreateChatCompletion(ctx, request)
	if err != nil {
		return "", 0, err
	}
	if len(response.Choices) == 0 {
		return "", response.Usage.TotalTokens, errNoReply
	}
	switch response.Choices[0].FinishReason {
	case openai.FinishReasonLength:
		return "", response.Usage.TotalTokens, ErrCutOff
	case openai.FinishReasonContentFilter:
		return "", response.Usage.TotalTokens, errStopped
	}
	return response.Choices[0].Message.Content, response.Usage.TotalTokens, nil
}

func (o openAIAPI) embed(ctx context.Context, texts []string) (vectors [][]float32, used int, err error) {
	request := openai.EmbeddingRequestStrings{Model: openai.EmbeddingModel(o.Embeddings), Input: texts}
	response, err := o.client.CreateEmbeddings(ctx, request)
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

// isAboutInput reports whether the server refused this input, and may take others. The type is llama.cpp's.
func isAboutInput(err error) bool {
	refusal, ok := errors.AsType[*openai.APIError](err)
	if !ok {
		return false
	}
	tooLong := refusal.Code == "context_length_exceeded" || refusal.Type == "exceed_context_size_error"
	return tooLong || refusal.Code == "content_filter"
}
