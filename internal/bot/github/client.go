// Package github is the only way to GitHub's API. It pages, retries, keeps the token on the API's host,
// and turns replies into plain values.
package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"
	"golang.org/x/oauth2"
)

// PageSize is the number of items asked for in each page, and the most that GitHub gives.
const PageSize = 100

const (
	defaultAPIURL  = "https://api.github.com"
	defaultTimeout = 20 * time.Second
	maxRedirects   = 3
)

// Options configures a Client.
type Options struct {
	// APIURL is the API's root, as in GITHUB_API_URL. The default is github.com's.
	APIURL string
	// Token may be empty, for reading a public repository.
	Token string
	// Repo is OWNER/NAME.
	Repo string
	// Timeout bounds one request, or one silence within a download.
	Timeout time.Duration
	// Sleep waits between tries. The default is Sleep.
	Sleep func(context.Context, time.Duration) error
}

// Client talks to one repository. Its methods are called one at a time, as GitHub asks.
type Client struct {
	api         *gh.Client
	transport   *transport
	storage     *http.Client
	written     *written
	owner, name string
}

// New returns a client. It sends no request.
func New(o Options) (*Client, error) {
	owner, name, ok := strings.Cut(o.Repo, "/")
	if !ok || owner == "" || name == "" || strings.ContainsAny(owner+name, "/?#% ") {
		return nil, fmt.Errorf("the repository %q is not of the form OWNER/NAME", o.Repo)
	}
	base, err := url.Parse(strings.TrimRight(cmp.Or(o.APIURL, defaultAPIURL), "/") + "/")
	if err != nil || base.Host == "" || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, fmt.Errorf("the API's address %q is not an http or https URL", o.APIURL)
	}
	t := &transport{next: http.DefaultTransport, api: base, timeout: cmp.Or(o.Timeout, defaultTimeout), sleep: o.Sleep, budget: newBudget()}
	if t.sleep == nil {
		t.sleep = Sleep
	}
	if o.Token != "" {
		t.next = &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: o.Token})}
	}
	api := gh.NewClient(&http.Client{Transport: t, CheckRedirect: checkRedirect})
	api.BaseURL = base
	api.UserAgent = "flaketriage"
	return &Client{api: api, transport: t, storage: &http.Client{}, written: newWritten(), owner: owner, name: name}, nil
}

// checkRedirect refuses to redirect a write, which net/http would turn into a GET that reports success.
func checkRedirect(_ *http.Request, via []*http.Request) error {
	if via[0].Method != http.MethodGet {
		return fmt.Errorf("%w: it has moved", ErrRefused)
	}
	if len(via) > maxRedirects {
		return fmt.Errorf("%w: too many redirects", ErrRefused)
	}
	return nil
}

// Sleep waits for d, or until the context ends.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-timer.C:
		return nil
	}
}

// Repository is what the bot needs to know of its repository.
type Repository struct {
	ID            int64
	FullName      string
	URL           string
	DefaultBranch string
	// OpenItems counts open issues and pull requests.
	OpenItems int
}

// Repository reads the repository. If it was renamed, later requests use the new name.
func (c *Client) Repository(ctx context.Context) (Repository, error) {
	var repo rawRepository
	if _, err := c.get(ctx, "repos/"+c.owner+"/"+c.name, &repo); err != nil {
		return Repository{}, explain(err, "read the repository "+c.owner+"/"+c.name, readContents)
	}
	if owner, name, ok := strings.Cut(repo.FullName, "/"); ok {
		c.owner, c.name = owner, name
	}
	return Repository(repo), nil
}

// Login returns the account behind the token, or "" for a workflow's or an App's token, which may not ask.
func (c *Client) Login(ctx context.Context) (string, error) {
	var user rawUser
	_, err := c.get(ctx, "user", &user)
	err = explain(err, "identify the token", "")
	if Transient(err) {
		return "", err
	}
	return user.Login, nil
}

// path returns the address of a resource of the repository, relative to the API's root.
func (c *Client) path(query url.Values, format string, args ...any) string {
	path := "repos/" + c.owner + "/" + c.name + "/" + fmt.Sprintf(format, args...)
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// send makes a request through go-github, and decodes the reply into out, unless that is nil.
func (c *Client) send(ctx context.Context, method, address string, body, out any) (*gh.Response, error) {
	req, err := c.api.NewRequest(method, address, body)
	if err != nil {
		return nil, err
	}
	return c.api.Do(ctx, req, out)
}

// get reads one resource, and returns the address of its next page.
func (c *Client) get(ctx context.Context, address string, out any) (next string, err error) {
	resp, err := c.send(ctx, http.MethodGet, address, nil, out)
	if err != nil {
		return "", err
	}
	for link := range strings.SplitSeq(resp.Header.Get("Link"), "<") {
		target, params, _ := strings.Cut(link, ">")
		if strings.Contains(params, `rel="next"`) {
			return target, nil
		}
	}
	return "", nil
}

// eachPage hands pages to more until it returns false. It follows the Link header itself,
// because go-github's NextPage is 0 where a list pages by cursor.
func eachPage[Page any](ctx context.Context, c *Client, address string, more func(Page) bool) error {
	for address != "" {
		var page Page
		next, err := c.get(ctx, address, &page)
		if err != nil || !more(page) {
			return err
		}
		address = next
	}
	return nil
}

// listAll reads every page of a plain list, converting each item.
func listAll[Raw, Item any](ctx context.Context, c *Client, address string, convert func(Raw) Item) ([]Item, error) {
	var items []Item
	err := eachPage(ctx, c, address, func(page []Raw) bool {
		for _, raw := range page {
			items = append(items, convert(raw))
		}
		return true
	})
	return items, err
}

// query returns list parameters from pairs of name and value, without the empty ones.
func query(pairs ...string) url.Values {
	values := url.Values{"per_page": {fmt.Sprint(PageSize)}}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	return values
}
