// Package recorder watches live clusters while a command runs, and writes what it sees as a recording.
// It only reads from a cluster, and no fault of its own reaches the command.
package recorder

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"k8s.io/klog/v2"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const (
	// firstLookLimit is the longest that a command is held back, so that the state before it is recorded.
	firstLookLimit = 5 * time.Second
	// lastLook is the time for changes and log lines that are on their way when the recording ends.
	lastLook = 300 * time.Millisecond
	// stopLimit bounds the wait for the last logs, and for requests that ignore their cancellation, as a credential plugin's do.
	stopLimit = 2 * time.Second
)

// Options says what to record, and where.
type Options struct {
	// Path is the file to write, and MaxSize its limit in bytes.
	Path    string
	MaxSize int64
	// Kubeconfig and Context are as kubectl's flags of those names.
	Kubeconfig, Context string
	// WorkloadClusters adds the clusters whose kubeconfig Secrets Cluster API writes.
	WorkloadClusters bool
	// Command is what will be run. It may be empty.
	Command []string
	// Environment holds "NAME=value" pairs. The values of secret names are masked wherever they appear.
	Environment []string
	// Version is the program's own.
	Version string
}

// Recorder is a recording in progress.
type Recorder struct {
	options Options
	file    *file
	secrets *secrets
	streams streamBudget
	started time.Time

	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
	// ending is closed shortly before ctx is cancelled.
	ending chan struct{}

	mu sync.Mutex
	// names holds the names given to clusters, and gaps the sentences written.
	names, gaps map[string]bool
	// targets is by the server's address.
	targets map[string]*target
}

// Start begins to record. It returns once a cluster that is already there has been listed.
func Start(ctx context.Context, options Options) (*Recorder, error) {
	// client-go's messages would land among the command's.
	klog.SetLogger(klog.Logger{})
	// The heap is small and nearly all garbage, so by default the collector would run several times a second.
	debug.SetGCPercent(300)
	// The other cores are the tests', and handing small tasks between threads costs more than the tasks.
	runtime.GOMAXPROCS(1)
	file, err := createFile(options.Path, options.MaxSize)
	if err != nil {
		return nil, err
	}
	r := &Recorder{
		options: options, file: file, secrets: newSecrets(), started: time.Now(), ending: make(chan struct{}),
		names: map[string]bool{}, gaps: map[string]bool{}, targets: map[string]*target{},
	}
	r.ctx, r.cancel = context.WithCancel(context.WithoutCancel(ctx))
	r.secrets.learnEnvironment(options.Environment)

	looked := make(chan struct{})
	r.spawn(&r.tasks, func() { r.followKubeconfig(sync.OnceFunc(func() { close(looked) })) })
	select {
	case <-looked:
	case <-ctx.Done():
	case <-time.After(firstLookLimit):
	}
	// By now the cluster's Secrets are known, and the command line may repeat one.
	r.note(recording.Record{Type: recording.Start, Subject: options.Version, Body: commandLine(options.Command)})
	return r, nil
}

// Summary tells how a recording went.
type Summary struct {
	// Clusters counts those that answered.
	Clusters int
	Bytes    int64
	// Capped is set if detail was dropped to keep within the size.
	Capped bool
}

// Stop ends the recording. After an error the file still reads, up to where writing failed.
func (r *Recorder) Stop() (Summary, error) {
	// A verdict may follow, whose heap is not small.
	defer debug.SetGCPercent(100)
	defer runtime.SetDefaultGOMAXPROCS()
	close(r.ending)
	if r.clusters() > 0 {
		time.Sleep(lastLook)
	}
	// Each polled log is read once more, which a busy API server takes longer over.
	for began := time.Now(); r.streams.fetching.Load() > 0 && time.Since(began) < stopLimit; {
		time.Sleep(logPace)
	}
	r.cancel()
	stopped := make(chan struct{})
	go func() {
		r.tasks.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(stopLimit):
	}
	r.note(recording.Record{Type: recording.End})
	err := r.file.close()
	return Summary{Clusters: r.clusters(), Bytes: r.file.size(), Capped: len(r.file.dropped) > 0}, err
}

// spawn runs a task whose panic costs only its own part of the recording.
func (r *Recorder) spawn(group *sync.WaitGroup, task func()) {
	group.Go(func() { r.guarded(task) })
}

func (r *Recorder) guarded(task func()) {
	defer func() {
		if fault := recover(); fault != nil {
			r.gap("", "A part of the recorder stopped on a fault of its own: %v.", fault)
		}
	}()
	task()
}

// note writes a record whose body is free text. Its time is now, unless it has one.
func (r *Recorder) note(record recording.Record) {
	if record.Time.IsZero() {
		record.Time = time.Now()
	}
	record.Body = cut(r.secrets.text(record.Body), maxLine)
	r.file.add(record)
}

// maxGaps keeps a fault that repeats for every Pod from burying the others.
const maxGaps = 20

// gap says once what could not be recorded.
func (r *Recorder) gap(cluster, format string, args ...any) {
	sentence := fmt.Sprintf(format, args...)
	r.mu.Lock()
	isNew := !r.gaps[sentence] && len(r.gaps) < maxGaps
	if isNew {
		r.gaps[sentence] = true
	}
	r.mu.Unlock()
	if isNew {
		r.note(recording.Record{Type: recording.Gap, Cluster: cluster, Body: sentence})
	}
}

// claimName returns the wanted name, with a number if another cluster has had it.
func (r *Recorder) claimName(wanted string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	name := wanted
	for number := 2; r.names[name]; number++ {
		name = fmt.Sprintf("%s-%d", wanted, number)
	}
	r.names[name] = true
	return name
}

func (r *Recorder) clusters() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.names)
}

// signal wakes one waiting goroutine. Signals that come before it waits count as one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// pause waits for a time or a signal, which may be nil. It returns false once ctx has ended.
func pause(ctx context.Context, duration time.Duration, wake signal) bool {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}

// backoff returns the time to wait after a number of failures in a row.
func backoff(failures int) time.Duration {
	const first, longest = 250 * time.Millisecond, 30 * time.Second
	return min(first<<min(failures, 8), longest)
}
