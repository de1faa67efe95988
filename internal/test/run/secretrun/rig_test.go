package secretrun

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/fake/fakellm"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A rig is a laptop with the page and the model on, whose cards reach all three chats through a hub.
type rig struct {
	t           *testing.T
	laptop, hub *testkit.Home
	repo        testkit.Repo
	chats       []*fakechat.DM
	servers     []*testkit.Process
	places      map[string]*place
}

func (r *rig) place(name string) *place {
	if r.places[name] == nil {
		r.places[name] = &place{}
	}
	return r.places[name]
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, places: map[string]*place{}}
	nats := fakenet.NewNATS(t)
	common := func(name string) string {
		url := r.place("relay from "+name).tapNATS(t, nats.Wire().URL)
		return fmt.Sprintf("[notify]\ngrace = 0\naway = \"1ms\"\n[relay]\nname = %q\nurl = %q\n", name, url)
	}
	hub := common("hub")
	r.chats = []*fakechat.DM{fakechat.NewTelegram(t).DM, fakechat.NewDiscord(t).DM, fakechat.NewSlack(t).DM}
	for _, dm := range r.chats {
		hub += r.place(dm.Name).tapHTTP(t, dm.Config)
	}
	model := fakellm.New(t, "openai")
	model.Say(`{"decision":"A summary","task":"A task","state":"A state","done":0.1,` +
		`"objection":"An objection","step":1}`)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	r.hub = testkit.NewHome(t, hub+model.Config) // It can mask the model's key in a reply only if it has that key too.
	r.laptop = testkit.NewHome(t, common("laptop")+fmt.Sprintf("[web]\nlisten = %q\n", free.Addr())+
		r.place("model").tapHTTP(t, model.Config)+
		"embeddings = \"embedder\"\njudge = true\nreview = true\ndaily_tokens = 100000000\n")
	r.repo = r.laptop.Repo()
	testkit.Check(t, free.Close())
	return r
}

func (r *rig) serve() {
	for _, h := range []*testkit.Home{r.hub, r.laptop} {
		r.servers = append(r.servers, h.Start("serve"))
		h.Run("relay", "wait")
	}
}

// event is a payload of Claude Code's hooks.
type event struct {
	Name      string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	Dir       string `json:"cwd"`
	Prompt    string `json:"prompt,omitempty"`
	LastWords string `json:"last_assistant_message,omitempty"`
	Error     string `json:"error,omitempty"`
	Calls     []call `json:"tool_calls,omitempty"`
	call
}

type call struct {
	Tool   string `json:"tool_name,omitempty"`
	Input  input  `json:"tool_input,omitzero"`
	Output string `json:"tool_response,omitempty"`
}

type input struct {
	Command string `json:"command,omitempty"`
	File    string `json:"file_path,omitempty"`
	Content string `json:"content,omitempty"`
	Plan    string `json:"plan,omitempty"`
}

func asJSON[T any](value T) string {
	data, _ := json.Marshal(value) // They hold only text.
	return string(data)
}

// A session plays an agent's client.
type session struct {
	*rig
	id string
}

func (s session) payload(e event) string {
	e.Session, e.Dir = s.id, s.laptop.Project
	return asJSON(e)
}

func (s session) hook(e event) {
	result := s.laptop.Feed(s.payload(e), "hook", "claude")
	if result.Code != 0 {
		s.t.Fatalf("%s: got %+v", e.Name, result)
	}
	if strings.Contains(result.Stdout, "reply") && s.id == "cards" { // The owner's words, as the agent gets them.
		_, _ = io.WriteString(s.place("agent"), result.Stdout)
	}
}

func (s session) prompt(words string) { s.hook(event{Name: "UserPromptSubmit", Prompt: words}) }
func (s session) calls(all ...call)   { s.hook(event{Name: "PostToolBatch", Calls: all}) }
func (s session) stop(words string)   { s.hook(event{Name: "Stop", LastWords: words}) }

func (s session) write(name, content string) call {
	return call{"Write", input{File: s.repo.Write(name, content), Content: content}, "ok"}
}

func shell(command, output string) call { return call{"Bash", input{Command: command}, output} }

// dialog starts the hook that waits beside a dialog.
func (s session) dialog(c call) {
	cmd := s.laptop.Command(testkit.Binary(s.t), "hook", "claude")
	cmd.Stdin = strings.NewReader(s.payload(event{Name: "PermissionRequest", call: c}))
	testkit.Start(s.t, cmd)
}

// readPage fetches each route that shows anything, for every card and session.
func (r *rig) readPage(queries ...string) {
	link, err := url.Parse(strings.TrimSpace(r.laptop.Run("open", "--print")))
	testkit.Check(r.t, err)
	jar, err := cookiejar.New(nil)
	testkit.Check(r.t, err)
	get := func(route, rest string) {
		response, err := (&http.Client{Jar: jar}).Get("http://" + link.Host + route + rest)
		testkit.Check(r.t, err)
		defer response.Body.Close()
		_, err = io.Copy(r.place("page "+route), response.Body)
		if err != nil || response.StatusCode != http.StatusOK {
			r.t.Errorf("%s%s: %s, %v", route, rest, response.Status, err)
		}
	}
	get(link.Path, "?"+link.RawQuery)
	for _, route := range []string{"/api/cards", "/api/inbox", "/api/sessions", "/api/metrics", "/api/repos"} {
		get(route, "")
	}
	for _, query := range queries {
		get("/api/memory", "?q="+query)
	}
	var all []cards.Card
	var sessions []cards.Session
	testkit.Check(r.t, cards.Open(r.laptop.Beckon+"/state").View(func(tx *cards.Tx) error {
		all, sessions = append(tx.OpenCards(), tx.LatestClosed(1000)...), tx.Sessions()
		return nil
	}))
	for _, c := range all {
		get("/api/cards/", c.ID)
	}
	for _, s := range sessions {
		get("/api/sessions/", s.Origin.Session)
	}
}
