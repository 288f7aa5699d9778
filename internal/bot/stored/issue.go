package stored

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/triage/verdict"
)

// IssueKind says what an issue is for.
type IssueKind string

// The kinds of issue.
const (
	Tracking IssueKind = "tracking"
	Inbox    IssueKind = "inbox"
	Digest   IssueKind = "digest"
)

// Issue is the state in the block of an issue's body.
type Issue struct {
	Kind IssueKind `json:"kind"`
	// Key is a fingerprint, a month such as 2026-09, or an ISO week such as 2026-W38.
	Key string `json:"key"`
	// Generation counts rollovers, from 0. Previous and Next are the issues before and after this one.
	Generation int `json:"generation,omitempty"`
	Previous   int `json:"previous,omitempty"`
	Next       int `json:"next,omitempty"`
	// FoldedInto is the issue that won a race to be this one.
	FoldedInto int       `json:"folded_into,omitempty"`
	Opened     time.Time `json:"opened"`
	// OpenedBy is the run that opened the issue.
	OpenedBy int64 `json:"opened_by,omitempty"`
	// Title is the title that the bot last chose. Any other is a person's, and stays.
	Title string `json:"title"`
	// Outside is a hash of the text outside the block at the bot's last edit. Another means that a person has written.
	Outside string `json:"outside,omitempty"`
	// Edited is when that text last changed, as of the bot's last edit.
	Edited time.Time `json:"edited,omitzero"`

	Cause Cause `json:"cause,omitzero"`
	// Adopted is the fingerprint that the issue had before its cause was explained, and AdoptedBefore any that it had before that.
	Adopted       string   `json:"adopted,omitempty"`
	AdoptedBefore []string `json:"adopted_before,omitempty"`
	// Symptom is the one of those that is a test's complaint, beneath which the cause was found. Other causes may share it.
	Symptom string `json:"symptom,omitempty"`
	// MayExplain is the issue of such a complaint, where it was not adopted.
	MayExplain int `json:"may_explain,omitempty"`
	// Failing is set while the cause is labelled a failing test and not a flake.
	Failing bool `json:"failing,omitempty"`
	// Labelled is the class that a person's label gives the cause.
	Labelled verdict.Class `json:"labelled,omitempty"`
	// Passes counts the hits whose code went on to pass, wherever that is recorded.
	Passes int   `json:"passes,omitempty"`
	Rate   *Rate `json:"rate,omitempty"`
	// AskedOriginal is set once the bot has asked which issue this one was closed as a duplicate of.
	AskedOriginal bool `json:"asked_original,omitempty"`
	// Linked is the person's issue that has been told of this one.
	Linked   int        `json:"linked,omitempty"`
	Reopened *Reopening `json:"reopened,omitempty"`

	// OthersUnlabelled is set where earlier issues lacked the tracking label, and so have to be found by their author.
	OthersUnlabelled bool `json:"others_unlabelled,omitempty"`
	// Backfills holds, in an inbox, how far each shard of a backfill has got.
	Backfills []Progress `json:"backfills,omitempty"`

	Ledger Ledger     `json:"ledger,omitzero"`
	Read   Checkpoint `json:"read,omitzero"`

	// Weeks holds a digest's totals: its own week's last, after those of earlier weeks that have no digest.
	Weeks []Week `json:"weeks,omitempty"`
	// Stopped lists the causes that a digest reported as stopped.
	Stopped []Stop `json:"stopped,omitempty"`
}

func (Issue) kind() string { return "issue" }

// Cause describes a cause, with one occurrence as its example.
type Cause struct {
	Rule    string          `json:"rule,omitempty"`
	Title   string          `json:"title"`
	Class   verdict.Class   `json:"class"`
	Outcome verdict.Outcome `json:"outcome"`
	Summary string          `json:"summary,omitempty"`
	Remedy  string          `json:"remedy,omitempty"`
	// Quote is the best evidence, as Markdown.
	Quote string `json:"quote,omitempty"`
	Run   int64  `json:"run,omitempty"`
	// Key tells the cause from others of its rule.
	Key string `json:"key,omitempty"`
	// Complaint is set for a test's own error with nothing found beneath it, and NoCluster where there was no snapshot to look in.
	Complaint bool `json:"complaint,omitempty"`
	NoCluster bool `json:"no_cluster,omitempty"`
	// Vague is set where the fingerprint says too little to tell two failures apart.
	Vague bool `json:"vague,omitempty"`
	// Retried is set where the example is a test that passed when it was retried, and so was never diagnosed.
	Retried bool `json:"retried,omitempty"`
}

// Name is the cause's title, with the key that tells it from others of its rule.
func (c Cause) Name() string {
	if c.Rule == "" || c.Key == "" || strings.Contains(c.Title, c.Key) {
		return c.Title
	}
	return c.Title + " (`" + strings.ReplaceAll(c.Key, "`", "'") + "`)"
}

// Share is how many of some runs of a job had a cause.
type Share struct {
	Hits int `json:"hits"`
	Runs int `json:"runs"`
}

// Rate is how often a cause struck in some whole weeks, in the jobs that it struck at all.
type Rate struct {
	Share
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	// Jobs names those jobs, without their matrix values.
	Jobs     []string  `json:"jobs"`
	Patterns []Pattern `json:"patterns,omitempty"`
	// CleanRuns counts the runs before the first hit, where they are too many for chance. BeganAfter is then when the cause
	// can have come in, at the earliest.
	CleanRuns  int       `json:"clean_runs,omitempty"`
	BeganAfter time.Time `json:"began_after,omitzero"`
}

// Trait is a way in which jobs differ.
type Trait string

// The traits.
const (
	RunnerLabel Trait = "runner"
	MatrixValue Trait = "matrix"
	JobName     Trait = "job"
)

// Pattern is something that a cause's hits share more than chance explains.
type Pattern struct {
	Trait   Trait  `json:"trait"`
	Value   string `json:"value"`
	With    Share  `json:"with"`
	Without Share  `json:"without"`
}

// Fix is the commit that was meant to end a cause.
type Fix struct {
	// Commit is empty where only the time is known.
	Commit string    `json:"commit,omitempty"`
	Time   time.Time `json:"time"`
}

// Reopening says which job last reopened an issue. Fix is nil where the issue had only rotted.
type Reopening struct {
	Job int64 `json:"job"`
	Fix *Fix  `json:"fix,omitempty"`
}

// Ledger sums up the entries on one issue. It can always be rebuilt from them.
type Ledger struct {
	// HitTimes holds the Unix time of every hit, by its key.
	HitTimes map[string]int64 `json:"marks,omitempty"`
	// Passes holds the key of every pass.
	Passes []string `json:"passes,omitempty"`
	// Passed holds the key of every hit whose code then passed. The hit may be on another issue.
	Passed []string  `json:"passed,omitempty"`
	First  *Sighting `json:"first,omitempty"`
	// Recent holds a bounded choice of the latest hits, newest first.
	Recent []Sighting `json:"recent,omitempty"`
	// These count hits, by a bounded number of names.
	Tests  map[string]int `json:"tests,omitempty"`
	Jobs   map[string]int `json:"jobs,omitempty"`
	Images map[string]int `json:"images,omitempty"`
	Lanes  map[string]int `json:"lanes,omitempty"`
}

// Checkpoint says how far the comments had been read when the ledger was stored, and what people had said in them.
type Checkpoint struct {
	Count       int       `json:"count,omitempty"`
	LastID      int64     `json:"last_id,omitempty"`
	LastHuman   time.Time `json:"last_human,omitzero"`
	DuplicateOf int       `json:"duplicate_of,omitempty"`
	// DuplicateSaid is when the comment that names DuplicateOf was made.
	DuplicateSaid time.Time `json:"duplicate_said,omitzero"`
}

// Week is the totals of one ISO week. They are stored because GitHub deletes old runs.
type Week struct {
	Start time.Time `json:"start"`
	// Estimated counts the runs that are in the totals by their conclusion alone, and Progress is where to go on counting them.
	Estimated int           `json:"estimated,omitempty"`
	Progress  *WeekProgress `json:"progress,omitempty"`
	// Runs counts attempts in which an e2e job ended. Failed includes Soft, and Untriaged: those with no hit on record.
	Runs      int `json:"runs"`
	Failed    int `json:"failed"`
	Soft      int `json:"soft,omitempty"`
	Untriaged int `json:"untriaged,omitempty"`
	// DefaultRuns and DefaultFailed count those of the default branch. DefaultRed says whether its last run failed.
	DefaultRuns   int  `json:"default_runs,omitempty"`
	DefaultFailed int  `json:"default_failed,omitempty"`
	DefaultRed    bool `json:"default_red,omitempty"`
	// Jobs holds, by name, when each job ended, in seconds from Start.
	Jobs map[string][]int `json:"jobs,omitempty"`
	// Runners counts the same jobs by name and runner.
	Runners []JobCount `json:"runners,omitempty"`
	// Listed counts the runs of all workflows that GitHub listed. If it lists fewer later, it has deleted some, and these totals stand.
	Listed int `json:"listed,omitempty"`
	// Signature is a hash of what was counted. While it holds, the week need not be counted again.
	Signature string `json:"signature,omitempty"`
}

// JobCount is how often a job ran on runners with some labels.
type JobCount struct {
	Name   string   `json:"name"`
	Runner []string `json:"runner,omitempty"`
	Runs   int      `json:"runs"`
}

// Stop is the calculation by which a cause has stopped. Span and Silence count runs of the jobs that it hit.
type Stop struct {
	Issue   int       `json:"issue"`
	LastHit time.Time `json:"last_hit"`
	Hits    int       `json:"hits"`
	Span    int       `json:"span"`
	Silence int       `json:"silence"`
}
