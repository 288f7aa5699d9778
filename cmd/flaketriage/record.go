package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/recorder"
	"github.com/flaketriage/flaketriage/internal/report"
)

const (
	defaultRecording = "flaketriage-recording.gz"
	megabyte         = 1_000_000
)

// commandStatus is the exit status of a command that was run, which becomes flaketriage's own.
type commandStatus int

func (s commandStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// recordFlags holds what `record` was asked for.
type recordFlags struct {
	recorder.Options
	megabytes int64
	linger    time.Duration
	noVerdict bool
	rules     ruleFlags
}

func newRecordCommand(env *environment) *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:        "record [flags] [-- COMMAND...]",
		SuggestFor: []string{"watch", "collect", "capture"},
		Short:      "Run the tests, and record the cluster meanwhile",
		Long: `Run a command, and meanwhile record its output, every change in the cluster,
events and container logs in one file for "flaketriage analyze". If the command
fails, print the verdict. Without a command, record until stopped.

The cluster is found as kubectl finds it, and the command may create it. The
recorder only reads, and leaves out the data of Secrets and ConfigMaps.

The command's output, signals and exit status pass through unchanged.`,
		Example: `  # Record the tests, and get the verdict if they fail
  flaketriage record -- make e2e

  # Cluster API's workload clusters too
  flaketriage record --workload-clusters --output _artifacts/recording.gz -- make test-e2e

  # Record until Ctrl-C, while the tests run in another terminal
  flaketriage record`,
		RunE: func(cmd *cobra.Command, command []string) error {
			const mostMegabytes = 1_000_000
			if f.megabytes < 1 || f.megabytes > mostMegabytes {
				return usageErrorf("--max-size is %d; give a number of megabytes from 1 to %d", f.megabytes, mostMegabytes)
			}
			f.MaxSize, f.Command, f.Environment, f.Version = f.megabytes*megabyte, command, os.Environ(), buildVersion()
			if len(command) == 0 {
				return recordUntilStopped(cmd.Context(), env, f)
			}
			return recordCommand(cmd.Context(), env, f)
		},
	}
	flags := cmd.Flags()
	// What follows the command's name is the command's own.
	flags.SetInterspersed(false)
	flags.StringVarP(&f.Path, "output", "o", defaultRecording, "write the recording to `FILE`")
	flags.Int64Var(&f.megabytes, "max-size", 100, "keep the file within `MB` megabytes by dropping the oldest detail")
	flags.StringVar(&f.Kubeconfig, "kubeconfig", "", "find the cluster in `FILE`, which need not exist yet")
	flags.StringVar(&f.Context, "context", "", "record the context `NAME` in place of the current one")
	flags.BoolVar(&f.WorkloadClusters, "workload-clusters", false, "record Cluster API's workload clusters too")
	flags.DurationVar(&f.linger, "linger", 0, "after a failure, record for `DURATION` more, to see what came late")
	flags.BoolVar(&f.noVerdict, "no-verdict", false, "print no verdict when the command fails")
	f.rules.register(cmd)
	return cmd
}

func recordUntilStopped(ctx context.Context, env *environment, f recordFlags) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	recording, err := recorder.Start(ctx, f.Options)
	if err != nil {
		return fmt.Errorf("cannot record: %w", err)
	}
	env.log(fmt.Sprintf("flaketriage: recording to %s until stopped", f.Path))
	<-ctx.Done()
	stopRecording(env, recording, f.Path, true)
	return nil
}

// recordCommand returns only the command's status: whatever goes wrong with the recording is a warning.
func recordCommand(ctx context.Context, env *environment, f recordFlags) error {
	// A reader of the output that has gone must not end the process before it has the command's status.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	recording, err := recorder.Start(ctx, f.Options)
	if err != nil {
		env.warn(fmt.Sprintf("the command runs unrecorded: %v", err))
	}
	if ctx.Err() != nil {
		stopRecording(env, recording, f.Path, false)
		return ctx.Err()
	}
	status, startErr := recorder.Run(recording, f.Command, recorder.Streams{Stdin: os.Stdin, Stdout: env.stdout, Stderr: env.stderr})
	if startErr != nil {
		env.log("flaketriage: " + startErr.Error())
	}
	failed := status != 0 && startErr == nil && recording != nil
	if failed {
		select {
		case <-ctx.Done():
		case <-time.After(f.linger):
		}
	}
	stopRecording(env, recording, f.Path, failed || env.terminalWidth(env.stderr) > 0)
	// Whoever interrupted the command is waiting for it to end, and not for a verdict.
	if failed && !f.noVerdict && ctx.Err() == nil {
		printVerdict(ctx, env, f)
	}
	if status != 0 {
		return commandStatus(status)
	}
	return nil
}

// stopRecording accepts nil, for a recording that never began.
func stopRecording(env *environment, recording *recorder.Recorder, path string, tell bool) {
	if recording == nil {
		return
	}
	summary, err := recording.Stop()
	if err != nil {
		env.warn(fmt.Sprintf("the recording is incomplete: %v", err))
	}
	if summary.Capped {
		env.warn("the recording reached its size limit and dropped its oldest detail; --max-size raises the limit")
	}
	if !tell {
		return
	}
	what := "no cluster was found, so only the output is"
	if summary.Clusters > 0 {
		what = "the recording is"
	}
	env.log(fmt.Sprintf("flaketriage: %s in %s (%.1f MB)", what, path, float64(summary.Bytes)/megabyte))
}

// printVerdict writes to stderr, since stdout is the command's.
func printVerdict(ctx context.Context, env *environment, f recordFlags) {
	defer func() {
		if fault := recover(); fault != nil {
			env.warn(fmt.Sprintf("no verdict: %v", fault))
		}
	}()
	options, err := f.rules.options(env)
	if err != nil {
		env.warn("no verdict: " + err.Error())
		return
	}
	v, err := analyzeWithProgress(ctx, env, []string{f.Path}, options)
	if err != nil {
		env.warn("no verdict: " + err.Error())
		return
	}
	width := env.terminalWidth(env.stderr)
	text := report.Text(v, report.Terminal{Width: width, Color: width > 0 && env.color()})
	if env.getenv("GITHUB_ACTIONS") == "true" {
		// The group keeps a later reading of the job's log from taking the quotations for the tests' own errors.
		text = "::group::Diagnostics: flaketriage's verdict\n" + markup.Log(text) + "::endgroup::\n"
	}
	_, _ = fmt.Fprint(env.stderr, "\n", text)
}
