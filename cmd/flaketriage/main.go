// Command flaketriage names the root cause of a failed Kubernetes e2e run.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
)

// heapGoal makes the collector work harder on a very large report, where it would let the heap double.
const heapGoal = 850 << 20

func main() {
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C asks the command to stop; a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, &environment{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}, os.Args[1:]))
}

// tuneCollector leaves alone what the user has set.
func tuneCollector() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapGoal)
	}
	if os.Getenv("GOGC") == "" {
		// The first collection comes at 128 MB instead of 4, which most reports never reach. It restores the usual pace.
		const atFirst = 3200
		restore := func(usual int) {
			// The recorder sets a pace of its own.
			if current := debug.SetGCPercent(usual); current != atFirst {
				debug.SetGCPercent(current)
			}
		}
		runtime.AddCleanup(new([64]byte), restore, debug.SetGCPercent(atFirst))
	}
}
