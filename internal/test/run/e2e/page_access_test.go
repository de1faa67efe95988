//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"beckon/internal/test/testkit"
)

// visitNeighbour shows a page from another port of the host, which sets these cookies. It returns those that it got.
func (d *desk) visitNeighbour(setCookies ...string) (cookies string) {
	d.T.Helper()
	neighbour := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		w.Header()["Set-Cookie"] = setCookies
		fmt.Fprint(w, "Cookies: ", r.Header.Get("Cookie"))
	}))
	defer neighbour.Close()
	d.do(chromedp.Navigate(neighbour.URL))
	d.await("Cookies: ")
	return strings.TrimSpace(strings.TrimPrefix(d.text(), "Cookies: "))
}

// statusWith makes a request from outside the browser, with the headers that the page's own would have.
func (d *desk) statusWith(cookies, method, path, body string) int {
	d.T.Helper()
	request, err := http.NewRequest(method, d.origin+path, strings.NewReader(body))
	testkit.Check(d.T, err)
	request.Header = http.Header{
		"Cookie":         {cookies},
		"Origin":         {d.origin},
		"Content-Type":   {"application/json"},
		"Sec-Fetch-Site": {"same-origin"},
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	testkit.Check(d.T, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestPageCookieIsOfNoUseToAnotherPort(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	id := d.ask("Ship the migration?")
	cookie := d.visitNeighbour()
	if n := evaluate[int](d, "localStorage.length"); n != 0 {
		t.Errorf("the other port sees %d stored items", n)
	}
	if status := d.statusWith(cookie, "GET", "/main.js", ""); status != http.StatusOK {
		t.Fatalf("%q is not the page's cookie: %d", cookie, status)
	}
	for _, route := range []string{"GET /api/cards", "POST /api/cards/" + id + "/answer", "POST /api/sign-out"} {
		method, path, _ := strings.Cut(route, " ")
		if status := d.statusWith(cookie, method, path, `{"option":"ship"}`); status != http.StatusUnauthorized {
			t.Errorf("%s with the cookie alone: %d", route, status)
		}
	}

	// A cookie that it adds in front of the page's changes nothing.
	name, _, _ := strings.Cut(cookie, "=")
	d.visitNeighbour(name + "=added; Path=/api")
	d.do(chromedp.Navigate(d.origin))
	d.await("Ship the migration?")

	// One that replaces the page's only signs the owner out.
	d.visitNeighbour(name + "=replaced; Path=/")
	d.do(chromedp.Navigate(d.origin))
	d.await("You are not signed in")
	d.do(chromedp.Navigate(strings.TrimSpace(d.Run("open"))))
	d.await("Ship the migration?")
	d.click("#card-" + id + " .option")
	d.await("Answered: Ship it")
}

func TestPageSignInLastsUntilASecretIsGone(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	tab := *d
	browser, closeTab := chromedp.NewContext(d.browser)
	defer closeTab()
	tab.browser = browser
	testkit.Check(t, chromedp.Do(tab.browser))
	tab.do(chromedp.Navigate(d.origin))
	tab.await("Nothing is waiting")

	evaluate[int](&tab, "localStorage.clear(), 0")
	tab.do(chromedp.Reload())
	tab.await("Run “beckon open” to sign in")
	testkit.Lacks(t, tab.text(), "Nothing is waiting")

	// Signing in again in one tab serves the other too.
	tab.do(chromedp.Navigate(strings.TrimSpace(d.Run("open"))))
	d.ask("Seen in both tabs?")
	tab.await("Seen in both tabs?")
	d.await("Seen in both tabs?")

	tab.click("#sign-out")
	tab.await("You are not signed in")
	d.await("Signed out")
	testkit.Lacks(t, d.text(), "Seen in both tabs?")
	if n := evaluate[int](&tab, "localStorage.length"); n != 0 {
		t.Errorf("%d items are still stored", n)
	}
}

func TestPageTakesTheDocumentedCurlRecipe(t *testing.T) {
	d := newDesk(t, "127.0.0.1")
	id := d.ask("Ship the migration?")
	page, err := os.ReadFile("../../../../docs/reference/page.md")
	testkit.Check(t, err)
	_, recipe, _ := strings.Cut(string(page), "## JSON routes\n\n```sh\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	curl, err := exec.LookPath("curl")
	testkit.Check(t, err)
	here := strings.NewReplacer("http://127.0.0.1:8084", d.origin, "k7f2", id,
		"curl", curl, "beckon open", testkit.Binary(t)+" open")
	output, err := d.Command("sh", "-ec", here.Replace(recipe)).CombinedOutput()
	testkit.Check(t, err)
	testkit.Contains(t, string(output), `"status":"open"`, `"status":"answered"`)
}
