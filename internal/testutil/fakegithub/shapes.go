package fakegithub

import (
	"maps"
	"strings"
	"time"
)

// RepoURL is the repository's web address.
const RepoURL = WebURL + "/" + Repo

// The fields that GitHub always sends and that no test cares about, by type.
const (
	userLinks = "avatar_url events_url followers_url following_url gists_url html_url organizations_url received_events_url " +
		"repos_url starred_url subscriptions_url url"
	repoLinks = "archive_url assignees_url blobs_url branches_url collaborators_url comments_url commits_url compare_url contents_url " +
		"contributors_url deployments_url downloads_url events_url forks_url git_commits_url git_refs_url git_tags_url hooks_url " +
		"issue_comment_url issue_events_url issues_url keys_url labels_url languages_url merges_url milestones_url notifications_url " +
		"pulls_url releases_url stargazers_url statuses_url subscribers_url subscription_url tags_url teams_url trees_url url " +
		"clone_url git_url ssh_url svn_url"
	repoFlags  = "private archived disabled has_issues has_projects has_wiki has_pages has_discussions has_downloads"
	repoCounts = "forks forks_count open_issues size stargazers_count watchers watchers_count network_count subscribers_count"
	repoNulls  = "description homepage language mirror_url license"
)

// with sets each of some space-separated keys to one value.
func with(o object, keys string, value any) object {
	for key := range strings.FieldsSeq(keys) {
		o[key] = value
	}
	return o
}

// linked fills in addresses that nothing follows, and the GraphQL id.
func linked(o object, keys string) object {
	o["node_id"] = "N"
	return with(o, keys, "http://x")
}

func merged(o, more object) object {
	maps.Copy(o, more)
	return o
}

// orNull turns a zero value into null.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func isBot(login string) bool { return strings.HasSuffix(login, "[bot]") }

func renderUser(login string) object {
	kind := "User"
	if isBot(login) {
		kind = "Bot"
	}
	return linked(object{"login": login, "id": 1, "type": kind, "site_admin": false, "gravatar_id": ""}, userLinks)
}

// renderRepo renders the repository, or the fork of it that an owner has.
func renderRepo(forkOwner string) object {
	owner, name, _ := strings.Cut(Repo, "/")
	id := RepoID
	if forkOwner != "" {
		owner = forkOwner
		for _, letter := range forkOwner {
			id = (id*31+int(letter))%1_000_000 + RepoID + 1
		}
	}
	repo := linked(object{
		"id": id, "name": name, "full_name": owner + "/" + name, "owner": renderUser(owner), "fork": forkOwner != "",
		"html_url": WebURL + "/" + owner + "/" + name, "default_branch": DefaultBranch, "open_issues_count": 0,
		"custom_properties": object{"tier": "gold", "teams": []string{"storage", "network"}},
	}, repoLinks)
	with(with(with(repo, repoFlags, false), repoCounts, 0), repoNulls, nil)
	return with(repo, "created_at updated_at pushed_at", time.Unix(0, 0).UTC())
}
