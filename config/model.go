package config

import (
	"slices"
	"strings"
)

// The kinds of endpoint that a model can be behind.
const (
	Anthropic = "anthropic"
	// OpenAI is also any server that copies its API, such as Ollama or llama.cpp.
	OpenAI = "openai"
)

// OpenAIURL is the default endpoint of that provider.
const OpenAIURL = "https://api.openai.com/v1"

// Model is the optional language model. It is off unless Provider is set.
type Model struct {
	Provider, Name, APIURL string
	Key                    Secret
	// Embeddings names the endpoint's embedding model, if it has one.
	Embeddings string
	// DailyTokens bounds all that is sent and received in a day.
	DailyTokens int
	// Judge also has it watch the steps of working agents.
	Judge bool
}

// On reports whether a model is configured.
func (m Model) On() bool { return m.Provider != "" }

// Judges reports whether the judge is on.
func (m Model) Judges() bool { return m.On() && m.Judge }

type modelTable struct {
	Provider, Name, Embeddings, Judge value
	APIURL                            value `toml:"api_url"`
	Key                               value `toml:"api_key"`
	KeyEnv                            value `toml:"api_key_env"`
	KeyFile                           value `toml:"api_key_file"`
	DailyTokens                       value `toml:"daily_tokens"`
}

// model leaves the model off if anything in its table is wrong,
// since a default address would send text where it was not meant to go.
func (c *checker) model(t modelTable, m *Model, dir string) {
	m.Name, m.Embeddings = c.single("model.name", t.Name), c.single("model.embeddings", t.Embeddings)
	m.Key = c.secret("model.api_key", t.Key, t.KeyEnv, t.KeyFile, dir)
	c.oneOf("model.provider", t.Provider, &m.Provider, Anthropic, OpenAI)
	m.APIURL = OpenAIURL
	if m.Provider == Anthropic {
		m.APIURL = "https://api.anthropic.com"
	}
	c.url("model.api_url", t.APIURL, &m.APIURL)
	c.count("model.daily_tokens", t.DailyTokens, &m.DailyTokens)
	c.flag("model.judge", t.Judge, &m.Judge)
	switch {
	case !t.Provider.set && (t.Name.set || t.APIURL.set || m.Embeddings != ""):
		c.fail(`[model] needs provider = "anthropic", or "openai" for Ollama, llama.cpp and the like`)
	case !m.On():
	case m.Name == "":
		c.fail("[model] needs the model's name")
	case !m.Key.IsSet() && !t.APIURL.set:
		c.fail("[model] needs api_key, api_key_env or api_key_file, or else the api_url of a local server")
	case m.Provider == Anthropic && m.Embeddings != "":
		c.fail("Anthropic's API has no embeddings; remove model.embeddings")
	}
	if slices.ContainsFunc(c.problems, func(problem string) bool { return strings.Contains(problem, "model") }) {
		m.Provider = ""
	}
}
