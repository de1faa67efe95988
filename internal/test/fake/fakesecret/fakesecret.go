// Package fakesecret makes up secrets of the common kinds, for tests. They are
// put together at run time, so that no file holds anything shaped like one.
package fakesecret

import (
	"math/rand/v2"
	"strings"
)

// Secret is one secret, in the least text that shows it to be one.
type Secret struct {
	Kind                 string
	Before, Value, After string
	// Random has the parts of Value that were drawn by chance. No piece of them may get out.
	Random []string
}

// String returns the secret in its text.
func (s Secret) String() string { return s.Before + s.Value + s.After }

const (
	digits = "0123456789"
	hex    = digits + "abcdef"
	upper  = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum  = upper + "abcdefghijklmnopqrstuvwxyz"
	urlish = alnum + "-_"
	base64 = alnum + "+/"
)

type maker struct {
	chance *rand.Rand
	drawn  []string
	all    []Secret
}

// draw returns n characters. They start with a digit and a letter, and end in a letter,
// as a password's rules would have it.
func (m *maker) draw(alphabet string, n int) string {
	part := make([]byte, n)
	for i := range part {
		from := alphabet
		letters := strings.Trim(alphabet, digits+"-_+/")
		if i == 0 {
			from = digits
		} else if letters != "" && (i == 1 || i == n-1) {
			from = letters
		}
		part[i] = from[m.chance.IntN(len(from))]
	}
	m.drawn = append(m.drawn, string(part))
	return string(part)
}

func (m *maker) token(kind, value string) { m.within(kind, "", value, "") }

func (m *maker) within(kind, before, value, after string) {
	m.all, m.drawn = append(m.all, Secret{kind, before, value, after, m.drawn}), nil
}

func (m *maker) key(label string, width int, newline string) string {
	lines := []string{
		"-----BEGIN " + label + "-----",
		m.draw(base64, width),
		m.draw(base64, width),
		m.draw(base64, 22) + "==",
		"-----END " + label + "-----",
	}
	return strings.Join(lines, newline)
}

// All returns one secret of each kind. The same seed gives the same ones.
func All(seed uint64) []Secret {
	m := &maker{chance: rand.New(rand.NewPCG(seed, 0))}
	m.tokens()
	m.inContext()
	return m.all
}

func (m *maker) tokens() {
	m.token("AWS key id", "AKIA"+m.draw(upper, 16))
	m.token("Google API key", "AIza"+m.draw(urlish, 35))
	m.token("Google access token", "ya29."+m.draw(urlish, 60))
	m.token("Google client secret", "GOCSPX-"+m.draw(urlish, 28))
	m.token("DigitalOcean token", "dop_v1_"+m.draw(hex, 64))
	m.token("Vault token", "hvs."+m.draw(urlish, 90))
	m.token("Terraform token", m.draw(alnum, 14)+".atlasv1."+m.draw(alnum, 67))
	m.token("Tailscale key", "tskey-auth-"+m.draw(alnum, 12)+"-"+m.draw(alnum, 32))
	m.token("Doppler token", "dp.pt."+m.draw(alnum, 43))
	m.token("age key", "AGE-SECRET-KEY-1"+m.draw(upper, 58))
	m.token("GitHub token", "ghp_"+m.draw(alnum, 36))
	m.token("GitHub fine-grained token", "github_pat_"+m.draw(alnum, 22)+"_"+m.draw(alnum, 59))
	m.token("GitLab token", "glpat-"+m.draw(urlish, 20))
	m.token("Atlassian token", "ATATT3"+m.draw(urlish, 80))
	m.token("npm token", "npm_"+m.draw(alnum, 36))
	m.token("PyPI token", "pypi-AgE"+m.draw(urlish, 70))
	m.token("RubyGems key", "rubygems_"+m.draw(hex, 48))
	m.token("Docker Hub token", "dckr_pat_"+m.draw(urlish, 27))
	m.token("Anthropic key", "sk-ant-"+"api03-"+m.draw(urlish, 95))
	m.token("OpenAI key", "sk-proj-"+m.draw(urlish, 74))
	m.token("Hugging Face token", "hf_"+m.draw(alnum, 34))
	m.token("Groq key", "gsk_"+m.draw(alnum, 52))
	m.token("Stripe key", "sk_live_"+m.draw(alnum, 24))
	m.token("Stripe webhook secret", "whsec_"+m.draw(alnum, 32))
	m.token("Shopify token", "shpat_"+m.draw(hex, 32))
	m.token("Square secret", "sq0csp-"+m.draw(urlish, 43))
	m.token("Slack bot token", "xoxb-"+m.draw(digits, 12)+"-"+m.draw(alnum, 24))
	m.token("Slack app token", "xapp-1-"+m.draw(upper, 11)+"-"+m.draw(hex, 64))
	m.token("Telegram bot token", m.draw(digits, 10)+":AA"+m.draw(urlish, 33))
	m.token("Discord bot token", "M"+m.draw(alnum, 25)+".G"+m.draw(alnum, 5)+"."+m.draw(urlish, 38))
	m.token("SendGrid key", "SG."+m.draw(urlish, 22)+"."+m.draw(urlish, 43))
	m.token("Supabase token", "sbp_"+m.draw(hex, 40))
	m.token("Databricks token", "dapi"+m.draw(hex, 32))
	m.token("Grafana token", "glsa_"+m.draw(alnum, 32)+"_"+m.draw(hex, 8))
	m.token("Linear key", "lin_api_"+m.draw(alnum, 40))
	m.token("JSON web token", "eyJ"+m.draw(urlish, 33)+".eyJ"+m.draw(urlish, 50)+"."+m.draw(urlish, 43))
	m.token("bcrypt hash", "$2b$"+"12$"+m.draw(alnum, 53))
	m.token("RSA key", m.key("RSA PRIVATE KEY", 64, "\n"))
	m.token("OpenSSH key", m.key("OPENSSH PRIVATE KEY", 70, "\n"))
	m.token("PGP key", m.key("PGP PRIVATE KEY BLOCK", 64, "\n"))
}

func (m *maker) inContext() {
	m.within("service account's key", `{"private_key": "`, m.key("PRIVATE KEY", 64, `\n`), `"}`)
	m.within("AWS secret key", "aws_secret_access_key = ", m.draw(base64, 40), "")
	m.within("Azure storage key", "AccountName=shop;AccountKey=", m.draw(base64, 86)+"==",
		";EndpointSuffix=example.net")
	m.within("signed URL", "https://example.net/b?sv=2024&sig=", m.draw(hex, 64), "&sp=r")
	m.within("database URL", "postgres://app:", m.draw(alnum, 14), "@db.example.net/shop")
	m.within("token in a git URL", "https://", m.draw(hex, 32), "@example.net/shop.git")
	m.within("Slack webhook", "https://hooks.slack.com"+"/services/", "T0/B0/"+m.draw(alnum, 24), "")
	m.within("Discord webhook", "https://discord.com"+"/api/webhooks/", m.draw(digits, 18)+"/"+m.draw(urlish, 68), "")
	m.within("bearer header", "Authorization: Bearer ", m.draw(hex, 32), "")
	m.within("basic header", "Authorization: Basic ", m.draw(alnum, 22)+"==", "")
	m.within("key header", "X-Api-Key: ", m.draw(hex, 32), "")
	m.within("cookie", "'Cookie: ", "sid="+m.draw(hex, 32), "'")
	m.within("password in the environment", "DB_PASSWORD=", m.draw(alnum, 12), "")
	m.within("Twilio token", "TWILIO_AUTH_TOKEN=", m.draw(hex, 32), "")
	m.within("UUID as a key", "HEROKU_API_KEY=", m.draw(hex, 8)+"-4a1b-4c2d-8e3f-"+m.draw(hex, 12), "")
	m.within("Django key", "SECRET_KEY = '", m.draw(alnum, 16)+"(&^ #"+m.draw(alnum, 16), "'")
	m.within("password in JSON", `{"password": "`, m.draw(alnum, 12), `"}`)
	m.within("password in YAML", "password: ", m.draw(alnum, 12), "")
	m.within("password in XML", "<password>", m.draw(alnum, 12), "</password>")
	m.within("password in SQL", "CREATE USER app IDENTIFIED BY '", m.draw(alnum, 12), "'")
	m.within("password in .netrc", "machine example.net login app password ", m.draw(alnum, 12), "")
	m.within("password in prose", "the password is ", m.draw(alnum, 12), "")
	m.within("npm login", "//example.net/:_authToken=", m.draw(hex, 36), "")
	m.within("password option", "deploy --password ", m.draw(alnum, 12), "")
	m.within("MySQL option", "mysql -u root -p", m.draw(alnum, 12), " shop")
	m.within("curl option", "curl -u admin:", m.draw(alnum, 12), " example.net")
	m.within("Docker login", "docker login -u app -p ", m.draw(alnum, 12), "")
	m.within("sshpass option", "sshpass -p '", m.draw(alnum, 12), "' ssh example.net")
	m.within("Redis option", "redis-cli -a ", m.draw(alnum, 12), " ping")
	m.within("password in a pipe", "echo '", m.draw(alnum, 12)+";"+m.draw(alnum, 3), "' | sudo -S ls")
	m.within("password as an operand", "rabbitmqctl add_user app ", m.draw(hex, 12), " --quiet")
	m.within("Go's MySQL address", "app:", m.draw(hex, 12), "@tcp(db:3306)/shop")
	m.within("name and value", `{"name": "DB_PASSWORD", "value": "`, m.draw(hex, 12), `"}`)
	m.within("login in prose", "log in as admin / ", m.draw(hex, 12), "")
}
