// Package config reads .github/flaketriage.yaml. Every key is optional.
package config

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// Where a repository keeps its configuration and its rules.
const (
	Path     = ".github/flaketriage.yaml"
	AltPath  = ".github/flaketriage.yml"
	RulesDir = ".github/flaketriage/rules"
)

// The values of Config.Baseline.
const (
	NoBaseline  = "none"
	LatestGreen = "latest-green"
)

// ActionsLogin is the account that a workflow's own token writes as.
const ActionsLogin = "github-actions[bot]"

// Config is a repository's settings.
type Config struct {
	Jobs             Patterns            `json:"jobs" doc:"Names of the jobs to triage; * matches any text. The default is the jobs with e2e in their name or a step that uploads a report or, where a run has none, the jobs of a workflow with e2e in its name."`
	Artifacts        Patterns            `json:"artifacts" doc:"Names of the artifacts that hold evidence; * matches any text."`
	Baseline         string              `json:"baseline" enum:"none,latest-green" doc:"latest-green discounts whatever the job's latest green run also shows."`
	TrustedWorkflows Patterns            `json:"trusted-workflows" doc:"File names of workflows that another workflow starts and that only ever test the default branch. Any other such workflow may be testing a fork."`
	BotLogins        []string            `json:"bot-logins" min:"1" doc:"Accounts whose records count, besides that of a personal token in use."`
	Components       map[string][]string `json:"components" doc:"For the name of a workload, a test or a rule, the paths that affect it. Needed only where the paths do not carry its name."`
	SharedPaths      []string            `json:"shared-paths" doc:"Paths that can break any component, as dependency files can. A change to one also withholds the excuse for a flaky test with no known cause."`
	KnownIssues      []KnownIssue        `json:"known-issues" doc:"Issues that people wrote about a cause. Each gets a single link."`
	Labels           Labels              `json:"labels" doc:"The labels that the bot puts on issues."`
	Lifecycle        Lifecycle           `json:"lifecycle" doc:"How quiet tracking issues age."`
	Reruns           Reruns              `json:"reruns" doc:"Automatic reruns."`
	Rules            Rules               `json:"rules" doc:"Which rules apply."`
}

// KnownIssue ties a cause to an issue that a person wrote.
type KnownIssue struct {
	Rule        string `json:"rule" doc:"The id of the rule that names the cause."`
	Fingerprint string `json:"fingerprint" doc:"The cause's fingerprint, to pick one cause of a rule, or one that has no rule."`
	Test        string `json:"test" doc:"The name of a failed test, which includes its subtests; * matches any text. It links the issue, and excuses nothing."`
	Issue       int    `json:"issue" required:"true" min:"1" doc:"The issue's number."`
}

// Labels names the labels that the bot uses.
type Labels struct {
	Tracking    string `json:"tracking" min:"1" doc:"On every issue of the bot, which finds its issues by it."`
	Flake       string `json:"flake" min:"1" doc:"On the issue of a flake or an infrastructure fault. Put on by a person, it decides the class."`
	FailingTest string `json:"failing-test" min:"1" doc:"On the issue of any other cause. Put on by a person, it decides the class."`
	Stale       string `json:"stale" min:"1" doc:"On an issue that has been quiet."`
	Rotten      string `json:"rotten" min:"1" doc:"On an issue that was closed for being quiet. Any hit reopens it."`
	Frozen      string `json:"frozen" min:"1" doc:"Exempts an issue from ageing."`
}

// Lifecycle says how quiet issues age.
type Lifecycle struct {
	Enabled      bool     `json:"enabled" doc:"false leaves the ageing to actions/stale."`
	StaleDays    int      `json:"stale-days" min:"1" doc:"Days with no hit and no human activity before an issue is stale."`
	RottenDays   int      `json:"rotten-days" min:"1" doc:"Further days before a stale issue is closed."`
	ExemptLabels Patterns `json:"exempt-labels" doc:"More labels that exempt an issue from ageing; * matches any text."`
}

// Reruns says whether the bot may rerun failed jobs.
type Reruns struct {
	Enabled bool `json:"enabled" doc:"true reruns the failed jobs once per commit, when each is probably not the pull request's fault. It needs actions: write."`
}

// Rules adjusts the catalogue.
type Rules struct {
	Disable []string `json:"disable" doc:"Ids of rules to leave out."`
}

// Default returns the settings of a repository with no file.
func Default() Config {
	return Config{
		Artifacts: Patterns{"cozyreport*", "*-report*", "*logs*", "*e2e*", "*artifacts*", "*recording*", "*junit*", "*.log", "*dump*"},
		Baseline:  NoBaseline,
		BotLogins: []string{ActionsLogin},
		Labels: Labels{
			Tracking: "flaketriage", Flake: "kind/flake", FailingTest: "kind/failing-test",
			Stale: "lifecycle/stale", Rotten: "lifecycle/rotten", Frozen: "lifecycle/frozen",
		},
		Lifecycle: Lifecycle{Enabled: true, StaleDays: 60, RottenDays: 14},
	}
}

// Parse reads a file. The Config is always usable: a key with a problem keeps its default.
func Parse(file string, data []byte) (Config, []strictyaml.Problem) {
	c := Default()
	doc, problems := strictyaml.Decode(file, data, &c)
	problems = append(problems, c.checkLabels(doc)...)
	problems = append(problems, c.checkKnownIssues(doc)...)
	return c, append(problems, c.checkPaths(doc)...)
}

// KnownIssue returns the number of the issue that a cause is tied to, or 0. Of several that match, the most specific wins.
func (c Config) KnownIssue(rule string, tests, fingerprints []string) int {
	issue, best := 0, 0
	for _, known := range c.KnownIssues {
		if rank := known.specificity(); rank > best && known.matches(rule, tests, fingerprints) {
			issue, best = known.Issue, rank
		}
	}
	return issue
}

func (k KnownIssue) matches(rule string, tests, fingerprints []string) bool {
	if k.Fingerprint != "" {
		return slices.Contains(fingerprints, k.Fingerprint)
	}
	ruleMatches := k.Rule == "" || k.Rule == rule
	testMatches := k.Test == "" || slices.ContainsFunc(tests, Patterns{k.Test, k.Test + "/*"}.Match)
	return ruleMatches && testMatches
}

func (k KnownIssue) specificity() int {
	switch {
	case k.Fingerprint != "":
		return 4
	case k.Rule != "" && k.Test != "":
		return 3
	case k.Rule != "":
		return 2
	default:
		return 1
	}
}
