package config

// The kinds of endpoint that a model can be behind.
const (
	Anthropic = "anthropic"
	// OpenAI is also any server that copies its API, such as Ollama or llama.cpp.
	OpenAI = "openai"
	// Claude is the user's own `claude` command, with its own sign-in. Only the reviewer uses it.
	Claude = "claude"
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
	// Review also has it read the evidence of a finished turn, which holds the ends of tool results.
	Review bool
}

// On reports whether a model is configured.
func (m Model) On() bool { return m.Provider != "" }

// Judges reports whether the judge is on.
func (m Model) Judges() bool { return m.On() && m.Judge }

// Reviews reports whether the reviewer is on.
func (m Model) Reviews() bool { return m.On() && m.Review }

type modelTable struct {
	Provider, Name, Embeddings, Judge, Review value
	APIURL                                    value `toml:"api_url"`
	Key                                       value `toml:"api_key"`
	KeyEnv                                    value `toml:"api_key_env"`
	KeyFile                                   value `toml:"api_key_file"`
	DailyTokens                               value `toml:"daily_tokens"`
}

// model leaves the model off if anything in its table is wrong,
// since a default address would send text where it was not meant to go.
func (c *checker) model(t modelTable, m *Model, dir string) {
	m.Name, m.Embeddings = c.single("model.name", t.Name), c.single("model.embeddings", t.Embeddings)
	m.Key = c.secret("model.api_key", t.Key, t.KeyEnv, t.KeyFile, dir)
	c.oneOf("model.provider", t.Provider, &m.Provider, Anthropic, OpenAI, Claude)
	m.APIURL = OpenAIURL
	if m.Provider == Anthropic {
		m.APIURL = "https://api.anthropic.com"
	}
	c.url("model.api_url", t.APIURL, &m.APIURL)
	c.count("model.daily_tokens", t.DailyTokens, &m.DailyTokens)
	c.flag("model.judge", t.Judge, &m.Judge)
	c.flag("model.review", t.Review, &m.Review)
	switch {
	case !t.Provider.set && m.Review:
		c.fail(`model.review needs a provider: "claude" for your own Claude Code, or "anthropic" or "openai"`)
	case m.Provider == Claude:
		c.ownClient(t, m)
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
	if c.hasProblemWith("model") {
		m.Provider = ""
	}
}

// ownClient checks the table of the provider Claude.
func (c *checker) ownClient(t modelTable, m *Model) {
	m.APIURL = ""
	if m.Name == "" {
		m.Name = "haiku"
	}
	switch {
	case m.Key.IsSet() || t.APIURL.set:
		c.fail(`model.provider = "claude" runs your own Claude Code, and takes no key or address; ` +
			`remove them, or write "anthropic" for the API`)
	case m.Judge || m.Embeddings != "":
		c.fail(`model.provider = "claude" serves only the reviewer; remove model.judge and model.embeddings`)
	case !t.Review.set:
		c.fail(`model.provider = "claude" serves only the reviewer; add review = true`)
	}
}
