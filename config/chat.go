package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ChatTable describes one chat's table in the file. Its keys are owner, api_url, and three for each token.
type ChatTable struct {
	// Name is in lower case.
	Name string
	// Tokens are all needed. The bot's own has the key "token" or "bot_token".
	Tokens []TokenKey
	// APIURL is the default of api_url.
	APIURL string
	// ReadOwner returns an id as the platform writes it, or "" if what was typed means nobody.
	ReadOwner func(typed string) (id string, ok bool)
	// OwnerForm completes "is not …", for what ReadOwner refuses.
	OwnerForm string
}

// TokenKey describes one token, which the file gives as KEY, KEY_env or KEY_file.
type TokenKey struct {
	Key string
	// Label is what `beckon setup` asks for.
	Label string
	// Prefix, if the token has one of its own, shows when two tokens are swapped.
	Prefix string
}

// Chat is a bot, and the one account that may answer it.
type Chat struct {
	// Name is its table's.
	Name string
	// Tokens are in the order of the table's, whether or not they are set.
	Tokens []Secret
	// Owner is empty if the bot is not paired.
	Owner  string
	APIURL string
}

// IsPaired reports whether the bot has an owner.
func (c Chat) IsPaired() bool { return c.Owner != "" }

// HasToken reports whether any of its tokens is set.
func (c Chat) HasToken() bool { return slices.ContainsFunc(c.Tokens, Secret.IsSet) }

// Reveal returns its tokens, which must all be set.
func (c Chat) Reveal() (tokens []string, err error) {
	for _, secret := range c.Tokens {
		token, err := secret.Reveal()
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, token)
	}
	return tokens, nil
}

func (c Chat) holdsBot() bool {
	isBotToken := func(s Secret) bool { return s.IsSet() && (s.key == c.Name+".token" || s.key == c.Name+".bot_token") }
	return c.IsPaired() || slices.ContainsFunc(c.Tokens, isBotToken)
}

// Chat returns the settings in a table, or its defaults.
func (c Config) Chat(table ChatTable) Chat {
	if i := slices.IndexFunc(c.Chats, func(chat Chat) bool { return chat.Name == table.Name }); i >= 0 {
		return c.Chats[i]
	}
	return new(checker).chat(table, nil, "")
}

var registered []ChatTable

// RegisterChats says which chats' tables the file may have. A program calls it once, before any Load.
// In one that does not, Load knows a chat's table by its keys: its tokens are masked, and its owner is not checked.
func RegisterChats(tables ...ChatTable) { registered = tables }

// NumericOwnerForm goes with ReadNumericOwner.
const NumericOwnerForm = "a numeric user id such as 4242, and a name, phone number or group will not do"

// ReadNumericOwner is the ReadOwner of a platform whose ids are positive numbers.
func ReadNumericOwner(typed string) (id string, ok bool) {
	if typed == "0" {
		return "", true
	}
	n, err := strconv.ParseInt(typed, 10, 64)
	// A number that starts with + or 0 is a telephone's.
	return typed, err == nil && n > 0 && typed == strconv.FormatInt(n, 10)
}

func (t ChatTable) keys() []string {
	keys := []string{t.Name}
	for _, token := range t.Tokens {
		key := t.Name + "." + token.Key
		keys = append(keys, key, key+"_env", key+"_file")
	}
	return append(keys, t.Name+".owner", t.Name+".api_url")
}

func (c *checker) chat(t ChatTable, values map[string]value, dir string) Chat {
	chat := Chat{Name: t.Name, APIURL: t.APIURL}
	for _, token := range t.Tokens {
		key := token.Key
		secret := c.secret(t.Name+"."+key, values[key], values[key+"_env"], values[key+"_file"], dir)
		chat.Tokens = append(chat.Tokens, secret)
	}
	c.swappedTokens(t, chat.Tokens)
	chat.Owner = c.owner(t, values["owner"])
	c.url(t.Name+".api_url", values["api_url"], &chat.APIURL)
	return chat
}

func (c *checker) swappedTokens(t ChatTable, given []Secret) {
	for i, secret := range given {
		for j, other := range t.Tokens {
			if i == j || other.Prefix == "" || !strings.HasPrefix(secret.value, other.Prefix) {
				continue
			}
			first, second := min(i, j), max(i, j)
			c.fail("%s must start with %s, and %s with %s; swap them",
				given[first].key, t.Tokens[first].Prefix, given[second].key, t.Tokens[second].Prefix)
			return
		}
	}
}

func (c *checker) owner(t ChatTable, v value) string {
	if v.text == "" {
		return ""
	}
	// Some platforms let an id be copied only as a mention.
	id, ok := t.ReadOwner(strings.TrimSuffix(strings.TrimLeft(v.text, "<@!"), ">"))
	if !ok || v.hasLostDigits() {
		fix := fmt.Sprintf("remove it, and `beckon setup %s` will find yours", t.Name)
		c.fail("%s.owner = %s is not %s; %s", t.Name, v, t.OwnerForm, fix)
		return ""
	}
	return id
}

// hasLostDigits reports whether it is a decimal number that is too large to be exact.
func (v value) hasLostDigits() bool {
	n, err := strconv.ParseInt(v.text, 10, 64)
	return v.decimal && err == nil && n > 1<<53
}
