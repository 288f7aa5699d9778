package action

// The action's inputs. Each reaches "flaketriage action" as INPUT_<NAME>, and none is required.
const (
	// InputToken is the API token. action.yml defaults it to ${{ github.token }}.
	InputToken = "github-token"
	// InputMode is auto (the default), step, run, digest or backfill. With install, action.yml never runs the binary.
	InputMode = "mode"
	// InputJobStatus is the status so far of the job that the step is in. action.yml defaults it to ${{ job.status }}.
	InputJobStatus = "job-status"
	// InputJobID is the numeric id of the job that the step is in, for when it cannot be found by its runner's name.
	InputJobID = "job-id"
	// InputPath lists local evidence, one path or glob per line. Paths that do not exist are passed over.
	InputPath = "path"
	// InputArtifact lists the artifacts to read, one name or pattern per line, in place of the configured ones.
	InputArtifact = "artifact"
	// InputSoftRed is "true" when the job tolerated a failure that the evidence may not show.
	InputSoftRed = "soft-red"
	// InputPullRequest is the number of the pull request under test, in place of the one found.
	InputPullRequest = "pull-request"
	// InputCommit is the commit under test, in place of the one found.
	InputCommit = "commit"
	// InputRunID names a run to triage, in place of the event's.
	InputRunID = "run-id"
	// InputRunAttempt is the attempt of InputRunID. The default is the latest.
	InputRunAttempt = "run-attempt"
	// InputBaseline is "latest-green", or local paths of a green run's evidence, one per line.
	InputBaseline = "baseline"
	// InputSince starts a backfill: an age such as 30d, or a date.
	InputSince = "since"
	// InputShard is this job's share of a backfill, such as 2/4.
	InputShard = "shard"
	// InputDryRun is "true" to print what would be written and write nothing.
	InputDryRun = "dry-run"
	// InputFailOnError is "true" to fail the step when flaketriage itself meets an error.
	InputFailOnError = "fail-on-error"
)

// The action's outputs. Where several jobs failed, they describe the cause that leads the comment.
const (
	// OutputOutcome is identified, suspected, unknown, no-evidence or clean. It is empty if no job was triaged.
	OutputOutcome = "outcome"
	// OutputRule is the id of the rule that named the cause.
	OutputRule = "rule"
	// OutputClass is flake, infrastructure, defect or undetermined.
	OutputClass = "class"
	// OutputFingerprint identifies the cause across runs.
	OutputFingerprint = "fingerprint"
	// OutputAssessment is default-branch-broken, this-pr, not-this-pr or unclear. It is empty without a pull request.
	OutputAssessment = "assessment"
	// OutputIssueURL is the address of the cause's tracking issue, or of the digest.
	OutputIssueURL = "issue-url"
	// OutputCommentURL is the address of the pull request's comment.
	OutputCommentURL = "comment-url"
	// OutputVerdictPath is the path of the verdict as JSON.
	OutputVerdictPath = "verdict-path"
)
