package main

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var runPath = regexp.MustCompile(`^/([\w.-]+/[\w.-]+)/actions/runs/(\d{1,18})(?:/attempts/(\d{1,4}))?(?:/job/(\d{1,18}))?(?:/.*)?$`)

// runLink is what the address of a run, or of one of its attempts or jobs, names.
type runLink struct {
	repo     string
	run, job int64
	attempt  int
}

// isURL tells an address from a local path.
func isURL(arg string) bool {
	looksLikeOne := strings.HasPrefix(arg, "https://") || strings.HasPrefix(arg, "http://") || strings.Contains(arg, "/actions/runs/")
	return looksLikeOne && !exists(arg)
}

// parseRunURL never takes the host from the address, since the token would then go wherever a pasted link points.
func parseRunURL(address, apiURL string) (runLink, error) {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || !runPath.MatchString(u.Path) {
		return runLink{}, usageErrorf("that is not the URL of a run, such as https://github.com/OWNER/NAME/actions/runs/123")
	}
	if apiURL == "" && strings.TrimPrefix(u.Host, "www.") != "github.com" {
		return runLink{}, usageErrorf("for a run on %s, set GITHUB_API_URL to that server's API, such as https://%s/api/v3", u.Host, u.Host)
	}
	m := runPath.FindStringSubmatch(u.Path)
	link := runLink{repo: m[1]}
	link.run, _ = strconv.ParseInt(m[2], 10, 64)
	link.attempt, _ = strconv.Atoi(m[3])
	link.job, _ = strconv.ParseInt(m[4], 10, 64)
	return link, nil
}
