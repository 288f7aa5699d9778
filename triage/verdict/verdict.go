// Package verdict holds the result of triaging one failure. Its JSON form is a contract:
// fields are added, never renamed or removed.
//
// Every string may come from an untrusted artifact. It is already redacted, but not escaped.
package verdict

import (
	"strings"
	"time"
)

// Schema is the version of the JSON form.
const Schema = 1

// Outcome says how far the triage got.
type Outcome string

// The outcomes, from most to least certain.
const (
	// Identified means that a rule explains the failure.
	Identified Outcome = "identified"
	// Suspected means that there is a likely root, with no rule or with proof missing.
	Suspected Outcome = "suspected"
	// Unknown means that something failed and nothing explains it.
	Unknown Outcome = "unknown"
	// NoEvidence means that too little was collected to look.
	NoEvidence Outcome = "no-evidence"
	// Clean means that nothing failed and nothing stands broken.
	Clean Outcome = "clean"
)

// Class says whether a rerun can help.
type Class string

// The classes of cause.
const (
	// Flake is a race or a matter of timing: a rerun may pass.
	Flake Class = "flake"
	// Infrastructure is a fault of the runner, a registry or the network.
	Infrastructure Class = "infrastructure"
	// Defect is a fault in what was tested: a rerun will fail again.
	Defect Class = "defect"
	// Undetermined means that the evidence does not tell.
	Undetermined Class = "undetermined"
)

// Confidence says how well the evidence supports a cause.
type Confidence string

// The levels of confidence.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// Verdict is the answer for one failure. The same input gives the same Verdict.
type Verdict struct {
	Schema  int     `json:"schema"`
	Outcome Outcome `json:"outcome"`
	// Causes is best first. It has several entries only for independent failures or honest rivals.
	Causes []Cause `json:"causes"`
	// Tests lists the tests that ran, passed ones too, where the input holds results.
	Tests []Test `json:"tests,omitempty"`
	// Unexplained names the failed tests that no cause accounts for.
	Unexplained []string `json:"unexplained,omitempty"`
	// SoftRed is set when the evidence marks every failed test as one that the job tolerates.
	SoftRed  bool       `json:"soft_red,omitempty"`
	Timeline []Moment   `json:"timeline"`
	RuledOut []RuledOut `json:"ruled_out"`
	// Bystanders lists what is broken but has no bearing on the failure.
	Bystanders []Link `json:"bystanders,omitempty"`
	// Differences says how the test's objects differ from those of a green run, where one was given.
	Differences []Link `json:"differences,omitempty"`
	// Gaps says what was not collected, or could not be read.
	Gaps []string `json:"gaps"`
	// Snapshots lists the cluster snapshots that were read.
	Snapshots []Snapshot `json:"snapshots,omitempty"`
}

// Cause is one root of a failure.
type Cause struct {
	// Rule is empty where the blocked-by graph alone found the root.
	Rule string `json:"rule"`
	// Title names the kind of failure. It is the same for every occurrence.
	Title string `json:"title"`
	// Summary is one sentence about this occurrence.
	Summary string `json:"summary"`
	// Outcome is Identified or Suspected, or Unknown for a complaint that states no error.
	Outcome    Outcome    `json:"outcome"`
	Class      Class      `json:"class"`
	Confidence Confidence `json:"confidence"`
	// Fingerprint is 16 hex digits that hold across runs, tests, suffixes, addresses and times.
	Fingerprint string `json:"fingerprint"`
	// Aliases holds the fingerprint that the cause would have without its rule.
	Aliases []string `json:"aliases,omitempty"`
	// Complaint is set where the cause is the test's own error, with nothing found beneath it.
	Complaint bool `json:"complaint,omitempty"`
	// Vague is set where the fingerprint says too little to tell two failures apart, as that of a bare exit code does.
	Vague bool `json:"vague,omitempty"`
	// Key is what tells this cause from others of its rule: the image, the controller. It may be empty.
	Key string `json:"key,omitempty"`
	// Subject is the object at the root. It is nil where the cause is in no object.
	Subject *Object `json:"subject,omitempty"`
	// Tests names the failed tests that the cause explains.
	Tests []string `json:"tests"`
	// Chain leads from what the test waited for down to the root.
	Chain    []Link     `json:"chain"`
	Evidence []Evidence `json:"evidence"`
	Remedy   string     `json:"remedy"`
	// LostSeconds is the time that went in backoff or idleness, where it can be measured.
	LostSeconds int `json:"lost_seconds,omitempty"`
	// Components names the workloads, releases and charts on the chain, without generated suffixes.
	Components []string `json:"components,omitempty"`
	// Images lists the container images of the subject and of the controllers involved.
	Images []string `json:"images,omitempty"`
}

// Object identifies a Kubernetes object.
type Object struct {
	Cluster   string `json:"cluster,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String returns "Kind namespace/name", or "Kind name" for an object in no namespace.
func (o Object) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

// Link is one step of a chain.
type Link struct {
	Object
	// Why says what is wrong with the object, mostly in its own words.
	Why string `json:"why"`
}

// Evidence is a quotation from the input.
type Evidence struct {
	// File is the path inside the innermost archive, or the input's own name.
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is cut around what matters, and may span lines.
	Text string    `json:"text"`
	Time time.Time `json:"time,omitzero"`
	// Shows says what the quotation proves.
	Shows string `json:"shows,omitempty"`
}

// Status is the result of a test.
type Status string

// The results of a test that ran.
const (
	Passed Status = "passed"
	Failed Status = "failed"
)

// Test is one test's result. A failed step that ran no test counts as a test named for the step.
type Test struct {
	Name   string    `json:"name"`
	Status Status    `json:"status"`
	Start  time.Time `json:"start,omitzero"`
	End    time.Time `json:"end,omitzero"`
	// Assertion quotes what a failed test complained of.
	Assertion *Evidence `json:"assertion,omitempty"`
	// Fingerprint is that of a failed test's complaint, whatever cause was found beneath it.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Retried is set on a test that failed and then passed. Assertion and Fingerprint are those of the failed attempt.
	Retried bool `json:"retried,omitempty"`
	// Step is set where no test ran, and the name is that of the step that failed.
	Step bool `json:"step,omitempty"`
	// Source is the file of a failed test's source code, as its output spells it.
	Source string `json:"source,omitempty"`
}

// Moment is a row of the timeline.
type Moment struct {
	Time time.Time `json:"time"`
	// End is set where the row is a span: a backoff, an idle gap, a repeating event.
	End    time.Time `json:"end,omitzero"`
	Object string    `json:"object"`
	What   string    `json:"what"`
	// Source says where the time comes from: "managedFields", "condition", "event", "log", "job log".
	Source string `json:"source"`
	// LostSeconds is set on a span in which work was owed and none was done.
	LostSeconds int `json:"lost_seconds,omitempty"`
}

// RuledOut is a look-alike cause that the evidence excludes.
type RuledOut struct {
	Rule string `json:"rule"`
	Why  string `json:"why"`
}

// Snapshot is the state of one cluster at one moment.
type Snapshot struct {
	Test    string `json:"test,omitempty"`
	Cluster string `json:"cluster"`
	// Path is the snapshot's folder inside the innermost archive.
	Path string    `json:"path"`
	Time time.Time `json:"time,omitzero"`
	// Servable is set where `crust-gather serve` can open Path.
	Servable bool `json:"servable,omitempty"`
}
