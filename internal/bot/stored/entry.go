package stored

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Unexplained stands for the fingerprint of a failure that has no cause.
const Unexplained = "unexplained"

// Lane says what code a run tested.
type Lane string

// The lanes.
const (
	DefaultBranch Lane = "default"
	// PullRequest is a pull request from a branch of the repository itself.
	PullRequest Lane = "pull"
	// Fork is a fork's pull request, or a run that may have tested one. Its evidence is untrusted.
	Fork Lane = "fork"
	// OtherRef is a tag, another branch or a merge queue.
	OtherRef Lane = "other"
)

// Entry is a comment of the bot on an issue. It holds hits, a pass or a note.
type Entry struct {
	// Hits has several items where they were copied from another issue, or where one job put several in the inbox.
	Hits []Hit `json:"hits,omitempty"`
	// Pass is a job that passed on code that had failed with the cause. PassOf holds the keys of those hits.
	Pass   *Sighting `json:"pass,omitempty"`
	PassOf []string  `json:"pass_of,omitempty"`
	Note   *Note     `json:"note,omitempty"`
}

func (Entry) kind() string { return "entry" }

// Sighting is the part of a hit that later assessments need.
type Sighting struct {
	Fingerprint string `json:"fingerprint"`
	Run         int64  `json:"run"`
	Attempt     int    `json:"attempt"`
	// Job is the job's id. It is negative where a step could not learn it.
	Job        int64  `json:"job"`
	JobName    string `json:"job_name"`
	WorkflowID int64  `json:"workflow_id,omitempty"`
	// Time is when the job ended.
	Time   time.Time `json:"time"`
	Lane   Lane      `json:"lane"`
	Commit string    `json:"commit,omitempty"`
	Pull   int       `json:"pull,omitempty"`
	Author string    `json:"author,omitempty"`
	// BackportOf is the pull request that Pull is a copy of.
	BackportOf int        `json:"backport_of,omitempty"`
	Assessment Assessment `json:"assessment,omitempty"`
	// Soft is set where the job stayed green.
	Soft bool `json:"soft,omitempty"`
	// Provisional is set by a step of the running job. The finished job's hits replace it.
	Provisional bool `json:"provisional,omitempty"`
	// BeforeFix is set where the cause had been fixed, but not in the code that was tested.
	BeforeFix bool      `json:"before_fix,omitempty"`
	Streak    *Streak   `json:"streak,omitempty"`
	Backfill  *Progress `json:"backfill,omitempty"`

	// Test is the first test that failed. It is empty where only a step did.
	Test string `json:"test,omitempty"`
	// Retried is set where the test failed and then passed inside the job.
	Retried bool `json:"retried,omitempty"`
	// Touched is set where the pull request changes what failed, and so may have caused this hit.
	Touched bool `json:"touched,omitempty"`
	// Onset is the default branch's failures in a row up to this hit, however few.
	Onset *Streak `json:"onset,omitempty"`
}

// Key identifies a hit: one cause in one job.
func (s Sighting) Key() string { return Key(s.Job, s.Fingerprint) }

// PassKey identifies a pass: one cause that one attempt of a job did not have.
func (s Sighting) PassKey() string {
	return Key(s.Run, fmt.Sprint(s.Attempt, "/", s.JobName, "/", s.Fingerprint))
}

// Key is short because an issue's body holds that of each of its hits.
func Key(job int64, fingerprint string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d/%s", job, fingerprint))
	return base64.RawURLEncoding.EncodeToString(sum[:5])
}

// Hit is one cause in one job.
type Hit struct {
	Sighting
	Rule    string          `json:"rule,omitempty"`
	Title   string          `json:"title"`
	Class   verdict.Class   `json:"class,omitempty"`
	Outcome verdict.Outcome `json:"outcome"`
	// Seconds is this cause's share of the job's time.
	Seconds int      `json:"seconds"`
	Tests   []string `json:"tests,omitempty"`
	Images  []string `json:"images,omitempty"`
	// Runner holds the labels that the job asked of its runner.
	Runner []string `json:"runner,omitempty"`
	// Vague is set where the fingerprint says too little to tell two failures apart.
	Vague bool `json:"vague,omitempty"`
	// Returned is set on the hit that reopened its issue.
	Returned bool `json:"returned,omitempty"`
	// Unexplained and Gaps concern the whole job, and are on its first hit alone.
	Unexplained []string `json:"unexplained,omitempty"`
	Gaps        []string `json:"gaps,omitempty"`
}

// Streak is some failures in a row. One of Attempts and Runs is set.
type Streak struct {
	// Attempts counts attempts of one commit in a row, and Runs counts runs of the default branch in a row.
	Attempts int `json:"attempts,omitempty"`
	Runs     int `json:"runs,omitempty"`
	// Good is the commit before the range to suspect, where known, and Bad is the first that failed.
	Good string `json:"good,omitempty"`
	Bad  string `json:"bad"`
}

// Progress says that a shard of a backfill has dealt with the runs created from one time until another.
type Progress struct {
	Shard string    `json:"shard"`
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// NoteKind is what a note announces.
type NoteKind string

// The kinds of note.
const (
	StaleNote   NoteKind = "stale"
	StoppedNote NoteKind = "stopped"
	// OriginalNote asks which issue this one is a duplicate of, since GitHub's API does not tell.
	OriginalNote NoteKind = "original"
	// LinkNote goes on an issue that a person wrote.
	LinkNote NoteKind = "link"
)

// Note is something that is said once.
type Note struct {
	Kind NoteKind  `json:"kind"`
	Time time.Time `json:"time"`
	// Since is the last activity before a stale note, or the last hit before a stopped note.
	Since time.Time `json:"since,omitzero"`
	// Edited is when a person had last edited the issue's body, if they had. The note itself hides that, by moving the update time.
	Edited time.Time `json:"edited,omitzero"`
	// Fingerprint and Issue are the cause and the tracking issue that a link note points to.
	Fingerprint string `json:"fingerprint,omitempty"`
	Issue       int    `json:"issue,omitempty"`
	// Stop is the reckoning behind a stopped note.
	Stop *Stop `json:"stop,omitempty"`
}
