package stored

import "github.com/flaketriage/flaketriage/triage/verdict"

// Assessment answers "is it my pull request?".
type Assessment string

// The assessments.
const (
	Broken    Assessment = "default-branch-broken"
	ThisPR    Assessment = "this-pr"
	NotThisPR Assessment = "not-this-pr"
	Unclear   Assessment = "unclear"
)

// Comment is the state of a pull request's comment. Its whole text is made from this.
type Comment struct {
	Sections []Section `json:"sections"`
	// Reruns lists the commits whose one automatic rerun has been used.
	Reruns []string `json:"reruns,omitempty"`
}

func (Comment) kind() string { return "comment" }

// Section is the latest failure of one job.
type Section struct {
	// Workflow is the workflow's file. With JobName and Ordinal, which tells apart jobs of one name, it identifies the section.
	Workflow string `json:"workflow"`
	JobName  string `json:"job_name"`
	Ordinal  int    `json:"ordinal,omitempty"`
	Run      int64  `json:"run"`
	Attempt  int    `json:"attempt"`
	Job      int64  `json:"job"`
	Commit   string `json:"commit,omitempty"`
	Base     string `json:"base,omitempty"`
	// BaseBranch is set where the pull request is not for the default branch.
	BaseBranch string `json:"base_branch,omitempty"`

	// Provisional is set by a step of the running job, and Partial where GitHub failed to give something. Both get replaced.
	Provisional bool `json:"provisional,omitempty"`
	Partial     bool `json:"partial,omitempty"`
	Soft        bool `json:"soft,omitempty"`
	TimedOut    bool `json:"timed_out,omitempty"`
	Fork        bool `json:"fork,omitempty"`
	// Queued is set for a run of the merge queue.
	Queued bool `json:"queued,omitempty"`
	// Rerun is set once the bot has started the next attempt.
	Rerun bool `json:"rerun,omitempty"`

	Assessment Assessment      `json:"assessment"`
	Outcome    verdict.Outcome `json:"outcome"`
	// Findings has first the cause that concerns the author most.
	Findings    []Finding `json:"findings,omitempty"`
	Failed      []string  `json:"failed,omitempty"`
	FailedSteps []string  `json:"failed_steps,omitempty"`
	Unexplained []string  `json:"unexplained,omitempty"`
	Passed      int       `json:"passed,omitempty"`
	// Quote is what a test complained of, as Markdown, where no cause has anything better.
	Quote string `json:"quote,omitempty"`
	// Missing says what evidence could not be had, and Warnings what is wrong with the repository's set-up.
	Missing  []string `json:"missing,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Proofs holds the folded Markdown at falling levels of detail. The first is shown; it is dropped to make room.
	Proofs []string `json:"proofs,omitempty"`

	// Green is the latest later run in which the job passed.
	Green *Green `json:"green,omitempty"`
}

// Resolved reports whether what failed has since run and passed.
func (s Section) Resolved() bool { return s.Green != nil && s.Green.Resolves }

// Green is a run in which a job passed.
type Green struct {
	Run     int64  `json:"run"`
	Attempt int    `json:"attempt"`
	Commit  string `json:"commit,omitempty"`
	// Resolves is unset where the job passed without running what had failed.
	Resolves bool `json:"resolves,omitempty"`
}

// Finding is a cause, with the facts that its assessment rests on.
type Finding struct {
	Cause
	Fingerprint string             `json:"fingerprint"`
	Confidence  verdict.Confidence `json:"confidence"`
	Tests       []string           `json:"tests,omitempty"`
	Assessment  Assessment         `json:"assessment"`
	// Issue is the tracking issue, and KnownIssue the one that a person wrote.
	Issue      int `json:"issue,omitempty"`
	KnownIssue int `json:"known_issue,omitempty"`
	// DefaultRuns and OtherPulls count where else the cause was seen lately.
	DefaultRuns int `json:"default_runs,omitempty"`
	OtherPulls  int `json:"other_pulls,omitempty"`
	// DoubtfulPulls counts the other pull requests whose hits prove nothing: they touch what failed, or the fingerprint is vague.
	DoubtfulPulls int `json:"doubtful_pulls,omitempty"`
	// SeenBefore is set where the cause has struck without this pull request in the last two months.
	SeenBefore bool `json:"seen_before,omitempty"`
	// Outage is set where the cause struck elsewhere within a day.
	Outage bool `json:"outage,omitempty"`
	// Touched is a changed path that affects Component. Component is empty for a path that affects everything.
	Touched   string `json:"touched,omitempty"`
	Component string `json:"component,omitempty"`
	// Near is a changed path that may affect the cause: enough to withhold an excuse, and too little for blame.
	Near string `json:"near,omitempty"`
	// OwnTest is set where Touched is the failed test's source.
	OwnTest bool `json:"own_test,omitempty"`
	// GreenRun is a recent run in which the job passed. GreenJob is set where that was another job, with the same tests.
	GreenRun int64   `json:"green_run,omitempty"`
	GreenJob string  `json:"green_job,omitempty"`
	Streak   *Streak `json:"streak,omitempty"`
	// Onset is the default branch's failures in a row, however few. Recovered is a run of it that passed after its last hit.
	Onset     *Streak `json:"onset,omitempty"`
	Recovered int64   `json:"recovered,omitempty"`
	// Passes counts the runs, apart from this pull request, in which the cause struck and the same code then passed.
	Passes int `json:"passes,omitempty"`
	// Repeats counts the earlier hits on this job of the pull request, back to its last pass.
	Repeats int `json:"repeats,omitempty"`
	// OtherJobs counts the other jobs of the attempt that had a cause which only history shows to be a flake.
	OtherJobs int `json:"other_jobs,omitempty"`
	// Rate is how often the cause strikes, where a digest has measured it.
	Rate Share `json:"rate,omitzero"`
	// Labelled is set where a person's label decided Class, and NotPlanned where a person closed the issue as not planned.
	Labelled   bool `json:"labelled,omitempty"`
	NotPlanned bool `json:"not_planned,omitempty"`
	// Fix is set where the cause has been fixed. HasFix says whether the tested code holds the fix.
	Fix    *Fix `json:"fix,omitempty"`
	HasFix bool `json:"has_fix,omitempty"`
	// NoHistory and NoFiles are set where the issues or the changed files could not be read.
	NoHistory bool `json:"no_history,omitempty"`
	NoFiles   bool `json:"no_files,omitempty"`
	// Corrected is set where the pull request had been blamed before the cause showed up elsewhere.
	Corrected bool `json:"corrected,omitempty"`
}
