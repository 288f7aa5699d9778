package recorder

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const (
	// oldLines is how much is taken of what a container logged before the recording began.
	oldLines = 1000
	// A container that logs faster than this for long would cost the tests a core.
	linesPerSecond, lineBurst = 2000, 50_000
	// attempts is how often a log is asked for before it is reported missing.
	attempts  = 4
	logBuffer = 8 << 10
)

// kubeletErrors begin the messages that the kubelet sends in place of a log, with a status of 200.
var kubeletErrors = []string{"unable to retrieve container logs", "failed to try resolving symlinks", "failed to create fsnotify watcher"}

// containerRun records the log of one run of a container.
type containerRun struct {
	id     runID
	podUID string
	source recording.Source
	// status is nil once the kubelet no longer has the log.
	status  atomic.Pointer[runStatus]
	changed signal

	// The rest belongs to record. last is the kubelet's time on the last line taken.
	last     time.Time
	complete bool
	// unsure is set when the container may have restarted without the watch telling yet.
	unsure bool
	// pollOnly is set once the kubelet has failed to follow the log.
	pollOnly bool
	// limiter is nil until the log has been opened.
	limiter *rate.Limiter
	key     keyMask
}

func (r *containerRun) setStatus(status *runStatus) {
	if before := r.status.Swap(status); before != nil && (status == nil || *before != *status) {
		r.changed.raise()
	}
}

// record reads the log until it is complete or gone, or the session ends.
func (r *containerRun) record(s *session) {
	defer func() { r.unsure = true }()
	for failures := 0; !r.complete && s.ctx.Err() == nil; {
		status, err := r.currentStatus(s)
		if err == nil && status == nil {
			return
		}
		followed, ending := false, s.nextEnding()
		if err == nil {
			followed, err = r.read(s, *status)
		}
		switch {
		case s.ctx.Err() != nil:
		case err != nil:
			if failures++; failures == attempts {
				s.gap(s.name, "The log of `%s` in Pod `%s/%s` could not be read: %v.", r.id.container, r.source.Namespace, r.source.Pod, err)
			}
			r.unsure = true
			r.complete = failures >= attempts && status != nil && status.ended
			pause(s.ctx, backoff(failures), r.changed)
		case status.ended:
			r.complete = true
		case followed:
			// The container has ended, or the stream was cut.
			r.unsure, failures = true, 0
			pause(s.ctx, time.Second, r.changed)
		default:
			failures = 0
			r.awaitPoll(s, ending)
		}
	}
}

// nextEnding returns what tells of the recording's end, or nil if that has begun already.
func (r *Recorder) nextEnding() <-chan struct{} {
	select {
	case <-r.ending:
		return nil
	default:
		return r.ending
	}
}

func (r *containerRun) awaitPoll(s *session, ending <-chan struct{}) {
	s.streams.polled.Add(1)
	defer s.streams.polled.Add(-1)
	select {
	case <-s.ctx.Done():
	case <-ending:
	case <-r.changed:
	case <-time.After(s.streams.pollInterval()):
	}
}

// currentStatus asks the API server where the watch may lag, since a log is asked for only as the current or the previous one.
func (r *containerRun) currentStatus(s *session) (*runStatus, error) {
	status := r.status.Load()
	if status == nil || !r.unsure {
		return status, nil
	}
	object, err := s.client.get(s.ctx, r.podPath())
	if err != nil {
		return status, plainError(err)
	}
	r.unsure = false
	if fresh, served := runsOf(object)[r.id]; served && stringAt(object, "metadata.uid") == r.podUID {
		return &fresh, nil
	}
	return nil, nil
}

func (r *containerRun) podPath() string {
	return "/api/v1/namespaces/" + r.source.Namespace + "/pods/" + r.source.Pod
}

// read takes the lines that are new. It follows the log of a running container if the budget allows.
func (r *containerRun) read(s *session, status runStatus) (followed bool, err error) {
	old := status.started.Before(s.started.Truncate(time.Second))
	followed = !status.ended && !r.pollOnly && s.streams.take(old && !status.deleting)
	request := s.client.logs.Get().AbsPath(r.podPath(), "log").
		SetHeader("Accept", "*/*").MaxRetries(0).Param("container", r.id.container).Param("timestamps", "true")
	if followed {
		defer s.streams.release()
		request.Param("follow", "true")
	} else {
		s.streams.fetching.Add(1)
		defer s.streams.fetching.Add(-1)
	}
	if status.previous {
		request.Param("previous", "true")
	}
	if !r.last.IsZero() {
		request.Param("sinceTime", r.last.Format(time.RFC3339))
	} else if old {
		request.Param("tailLines", strconv.Itoa(oldLines))
	}
	body, err := request.Stream(s.ctx)
	if err != nil {
		return followed, plainError(err)
	}
	defer body.Close()
	if r.limiter == nil {
		r.limiter = rate.NewLimiter(linesPerSecond, lineBurst)
		s.note(recording.Record{Type: recording.Opened, Subject: r.source.String()})
	}
	taker := lineTaker{run: r, session: s, subject: r.source.String(), seenUntil: r.last}
	lines := lineWriter{each: taker.take}
	if _, err := io.CopyBuffer(&lines, body, make([]byte, logBuffer)); err != nil {
		// The half line comes again with the next request.
		return followed, err
	}
	lines.flush()
	return followed, taker.refusal
}

// lineTaker records the lines of one response.
type lineTaker struct {
	run     *containerRun
	session *session
	subject string
	// seenUntil skips the lines that a request repeats, since it can ask only from a whole second on.
	seenUntil time.Time
	refusal   error
}

func (t *lineTaker) take(line string) {
	r, s, now := t.run, t.session, time.Now()
	stamp, text, _ := strings.Cut(line, " ")
	at, err := time.Parse(time.RFC3339Nano, stamp)
	if err != nil {
		for _, start := range kubeletErrors {
			if strings.HasPrefix(line, start) {
				t.refusal, r.pollOnly = errors.New(line), true
				return
			}
		}
		// Without a time, a repeated line cannot be told from a new one.
		if !t.seenUntil.IsZero() {
			return
		}
		at, text = now, line
	}
	if !at.After(t.seenUntil) {
		return
	}
	// From here on all is new, though stdout and stderr may be slightly out of order.
	t.seenUntil = time.Time{}
	if at.After(r.last) {
		r.last = at
	}
	if !r.limiter.AllowN(now, 1) {
		s.gap(s.name, "`%s` in Pod `%s/%s` logged more than %d lines a second, and only that many were recorded.",
			r.id.container, r.source.Namespace, r.source.Pod, linesPerSecond)
		return
	}
	// A node's clock may run ahead.
	if at.After(now) {
		at = now
	}
	s.note(recording.Record{Time: at, Type: recording.Log, Subject: t.subject, Body: r.key.apply(text)})
}
