package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/internal/sys/text"
)

// TransferTime is how long a file may take over a slow line.
func TransferTime(size int64) time.Duration {
	const bytesPerSecond, longest = 128 << 10, 600
	return 2*Timeout + time.Duration(min(size/bytesPerSecond, longest))*time.Second
}

// CheckUpload refuses what a platform would, before any of it is sent. It returns the name to send the file by.
func CheckUpload(file bridge.Upload, limit int64) (name string, err error) {
	const longestName = 200
	switch size := int64(len(file.Content)); {
	case size == 0:
		return "", fmt.Errorf("%w: the file is empty", bridge.ErrRejected)
	case size > limit:
		return "", tooLarge(limit)
	}
	return cmp.Or(text.ClipMiddle(text.Line(text.Clean(file.Name)), longestName), "file"), nil
}

// CheckSize refuses a file that is known to be too large, before any of it is fetched.
func CheckSize(size, most int64) error {
	if size > most {
		return tooLarge(most)
	}
	return nil
}

func tooLarge(limit int64) error { return fmt.Errorf("%w (over %d bytes)", bridge.ErrTooLarge, limit) }

// FileHosts is where one chat's files may come from.
type FileHosts struct {
	// APIURL is the configured address, and Own has the platform's hosts, which must be reached by HTTPS.
	APIURL string
	Own    []string
	// Bearer, if set, is sent to the first host of a download and to no other.
	Bearer string
	// Secrets are kept out of errors.
	Secrets []string
}

func (h FileHosts) allow(address *url.URL) bool {
	api, err := url.Parse(h.APIURL)
	if err == nil && isSameOrigin(address, api) {
		return true
	}
	return address.Scheme == "https" && slices.Contains(h.Own, strings.ToLower(address.Host))
}

func isSameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// Download writes the file at an address. It gives bridge.ErrGone if the host denies or lacks the file,
// and bridge.ErrRejected if the address or a redirect leads elsewhere.
func (c Client) Download(ctx context.Context, hosts FileHosts, address string, to io.Writer, most int64) error {
	ctx, cancel := context.WithTimeout(ctx, TransferTime(most))
	defer cancel()
	response, err := c.follow(ctx, hosts, address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := refusal(response); err != nil {
		return err
	}
	if err := CheckSize(response.ContentLength, most); err != nil {
		return err
	}
	_, err = io.Copy(to, http.MaxBytesReader(nil, response.Body, most))
	if _, isOver := errors.AsType[*http.MaxBytesError](err); isOver {
		return tooLarge(most)
	}
	if err != nil {
		return errors.New(Detail(err, hosts.Secrets...))
	}
	return nil
}

// follow checks each address before it connects. It does not set the clock by a cache's dates.
func (c Client) follow(ctx context.Context, hosts FileHosts, address string) (*http.Response, error) {
	const mostRequests = 5
	first, err := url.Parse(address)
	next := first
	for range mostRequests {
		if err != nil || !hosts.allow(next) {
			return nil, fmt.Errorf("%w: the file is not on one of the platform's own hosts", bridge.ErrRejected)
		}
		request := (&http.Request{Method: http.MethodGet, URL: next, Header: http.Header{}}).WithContext(ctx)
		if hosts.Bearer != "" && isSameOrigin(next, first) {
			request.Header.Set("Authorization", "Bearer "+hosts.Bearer)
		}
		response, failure := c.transport.RoundTrip(request)
		if failure != nil {
			c.Reset()
			return nil, errors.New(Detail(failure, hosts.Secrets...))
		}
		if response.StatusCode/100 != 3 {
			return response, nil
		}
		response.Body.Close()
		next, err = response.Location()
	}
	return nil, fmt.Errorf("%w: the file's address redirects too often", bridge.ErrRejected)
}

func refusal(response *http.Response) error {
	switch status := response.StatusCode; status {
	case http.StatusOK:
	case http.StatusTooManyRequests:
		seconds, _ := strconv.ParseFloat(response.Header.Get("Retry-After"), 64) // Else the shortest pause applies.
		return RateLimited(seconds)
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%w (HTTP %d)", bridge.ErrGone, status)
	default:
		return fmt.Errorf("HTTP %d", status)
	}
	// A host that wants a token answers with its sign-in page if that gives no access. A file comes with a name.
	isPage := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	hadToken := response.Request.Header.Get("Authorization") != ""
	if isPage && hadToken && response.Header.Get("Content-Disposition") == "" {
		return fmt.Errorf("%w (a web page came in its place)", bridge.ErrGone)
	}
	return nil
}
