name: flaketriage
description: Names the root cause of a failed Kubernetes e2e run, comments on the pull request and tracks the flake.
branding:
  icon: search
  color: blue

inputs:
  github-token:
    description: The token for GitHub's API.
    default: ${{ github.token }}
  mode:
    description: >-
      What to do: `step` triages the job that the step is in, `run` a finished run, `digest` ages issues and
      writes the weekly digest, and `backfill` records past runs. `auto` chooses among those by the event and
      the other inputs. `install` only puts `flaketriage` on `PATH`, for `flaketriage record`.
    default: auto
  path:
    description: >-
      Local evidence, one path or glob per line: archives, folders, logs, JUnit files. Paths that do not exist
      are passed over.
  artifact:
    description: The artifacts to read, one name or pattern per line, in place of the configured ones.
  baseline:
    description: >-
      Evidence of a green run, to discount what it also shows: `latest-green`, or local paths, one per line.
  job-status:
    description: The status so far of the job that the step is in.
    default: ${{ job.status }}
  job-id:
    description: >-
      The numeric id of the job that the step is in, for when it cannot be found by its runner's name.
  soft-red:
    description: >-
      `true` when the job tolerated a failure that the evidence may not show.
  pull-request:
    description: The number of the pull request under test, in place of the one found.
  commit:
    description: The commit under test, in place of the one found.
  run-id:
    description: The run to triage, in place of the event's.
  run-attempt:
    description: The attempt of `run-id`. Without it, the latest.
  since:
    description: >-
      How far back a backfill goes: an age such as `30d`, or a date.
  shard:
    description: >-
      This job's share of a backfill, such as `2/4`. It helps only where each job has a token with a rate limit of
      its own, which `GITHUB_TOKEN` is not.
  dry-run:
    description: >-
      `true` to print what would be written, and write nothing.
    default: "false"
  fail-on-error:
    description: >-
      `true` to fail the step when flaketriage itself meets an error. A verdict never fails it.
    default: "false"

outputs:
  outcome:
    description: >-
      `identified`, `suspected`, `unknown`, `no-evidence` or `clean`. Empty if no job was triaged.
    value: ${{ steps.triage.outputs.outcome }}
  rule:
    description: The id of the rule that named the cause.
    value: ${{ steps.triage.outputs.rule }}
  class:
    description: >-
      `flake`, `infrastructure`, `defect` or `undetermined`.
    value: ${{ steps.triage.outputs.class }}
  fingerprint:
    description: What identifies the cause across runs.
    value: ${{ steps.triage.outputs.fingerprint }}
  assessment:
    description: >-
      `default-branch-broken`, `this-pr`, `not-this-pr` or `unclear`. Empty without a pull request.
    value: ${{ steps.triage.outputs.assessment }}
  issue-url:
    description: The address of the cause's tracking issue, or of the digest.
    value: ${{ steps.triage.outputs.issue-url }}
  comment-url:
    description: The address of the pull request's comment.
    value: ${{ steps.triage.outputs.comment-url }}
  verdict-path:
    description: The path of the verdict as JSON.
    value: ${{ steps.triage.outputs.verdict-path }}

runs:
  using: composite
  steps:
    - id: triage
      name: Run flaketriage
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        FAIL_ON_ERROR: ${{ inputs.fail-on-error }}
        # The runner sets these for JavaScript and Docker actions, but not for a composite one.
        INPUT_GITHUB-TOKEN: ${{ inputs.github-token }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_JOB-STATUS: ${{ inputs.job-status }}
        INPUT_JOB-ID: ${{ inputs.job-id }}
        INPUT_SOFT-RED: ${{ inputs.soft-red }}
        INPUT_PULL-REQUEST: ${{ inputs.pull-request }}
        INPUT_COMMIT: ${{ inputs.commit }}
        INPUT_RUN-ID: ${{ inputs.run-id }}
        INPUT_RUN-ATTEMPT: ${{ inputs.run-attempt }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_DRY-RUN: ${{ inputs.dry-run }}
        INPUT_FAIL-ON-ERROR: ${{ inputs.fail-on-error }}
