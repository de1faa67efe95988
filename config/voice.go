package config

import (
	"slices"
	"strings"
)

// AudioFile stands for the path of the voice note, in a word of [Voice.Command].
const AudioFile = "{file}"

// Voice is how voice notes are transcribed: by an endpoint, or by a command. The zero value is off.
type Voice struct {
	// APIURL is that of an OpenAI-style server, to which /audio/transcriptions is added. Model is its model's name.
	APIURL, Model string
	// Key may be unset, for a local server.
	Key Secret
	// Command is a program and its arguments, and is run with no shell. It prints the transcript.
	Command []string
}

// On reports whether voice notes are transcribed.
func (v Voice) On() bool { return v.APIURL != "" || len(v.Command) > 0 }

// CommandFor returns the command with the path in place of AudioFile, or at the end if no word has that.
func (v Voice) CommandFor(path string) []string {
	words := slices.Clone(v.Command)
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, AudioFile) }) {
		return append(words, path)
	}
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, AudioFile, path)
	}
	return words
}

type voiceTable struct {
	Model, Command value
	APIURL         value `toml:"api_url"`
	Key            value `toml:"api_key"`
	KeyEnv         value `toml:"api_key_env"`
	KeyFile        value `toml:"api_key_file"`
}

// voice leaves transcription off if anything in its table is wrong,
// since the default address would send the owner's voice where it was not meant to go.
func (c *checker) voice(t voiceTable, into *Voice, dir string) {
	into.Key = c.secret("voice.api_key", t.Key, t.KeyEnv, t.KeyFile, dir) // It is masked even so.
	v := Voice{Key: into.Key, Model: c.single("voice.model", t.Model)}
	hasEndpoint := t.Model.set || t.APIURL.set || v.Key.IsSet()
	switch {
	case t.Command.set && hasEndpoint:
		c.fail("[voice] takes either command, or model with api_url and api_key; keep one of the two")
	case t.Command.set:
		v.Command = c.command("voice.command", t.Command, dir)
	case !hasEndpoint:
	case v.Model == "":
		c.fail(`[voice] needs the name of a model that transcribes, such as model = "whisper-1"`)
	case !v.Key.IsSet() && t.APIURL.text == "":
		c.fail("[voice] needs api_key, api_key_env or api_key_file, or else the api_url of a local server")
	default:
		v.APIURL = OpenAIURL
		c.url("voice.api_url", t.APIURL, &v.APIURL)
		v.APIURL = strings.TrimSuffix(v.APIURL, "/audio/transcriptions")
	}
	if !c.hasProblemWith("voice") {
		*into = v
	}
}

// command reads a program and its arguments. A program with a slash in its name is a path from dir.
func (c *checker) command(key string, v value, dir string) (words []string) {
	isLine := !v.compound && strings.ContainsAny(v.text, " \t")
	if isLine || !v.quoted || len(v.items) == 0 || v.items[0] == "" {
		c.fail(`%s must be a list with each word in its own quotes, as in ["transcribe", "--plain", "{file}"]`, key)
		return nil
	}
	for _, word := range v.items {
		words = append(words, expandHome(word))
	}
	if strings.Contains(words[0], "/") {
		words[0] = c.path(key, value{text: words[0]}, dir)
	}
	return words
}
