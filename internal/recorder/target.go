package recorder

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const (
	probeInterval = time.Second
	retryInterval = 250 * time.Millisecond
)

// target is an address at which a cluster may come, go, come back, or be replaced by another.
type target struct {
	recorder *Recorder
	access   atomic.Pointer[access]
	// disowned is set when no kubeconfig names the address any more. The next outage is then the cluster's end.
	disowned atomic.Bool
	// doubt asks for a probe now.
	doubt signal
	ctx   context.Context
	stop  context.CancelFunc

	// The rest belongs to run. cluster is nil until the address answers, and session while it does not.
	client  *client
	cluster *cluster
	session *session
}

// follow records whatever answers at an address. It calls looked once that is listed, or nothing answers.
// An address that is followed already, as that of a cluster which manages itself is, only gets the new credentials.
func (r *Recorder) follow(access *access, looked func()) *target {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := r.targets[access.config.Host]; known != nil && !known.ended() {
		known.update(access)
		return known
	}
	t := &target{recorder: r, doubt: newSignal()}
	r.targets[access.config.Host] = t
	t.ctx, t.stop = context.WithCancel(r.ctx)
	t.access.Store(access)
	r.spawn(&r.tasks, func() { t.run(looked) })
	return t
}

func (t *target) update(access *access) {
	t.access.Store(access)
	t.disowned.Store(false)
	t.doubt.raise()
}

func (t *target) disown() { t.disowned.Store(true) }

func (t *target) ended() bool { return t.ctx.Err() != nil }

func (t *target) run(looked func()) {
	defer t.disconnect()
	defer t.stop()
	var problem error
	for pluginFailures := 0; ; {
		asked := time.Now()
		identity, err := t.probe()
		if t.ended() {
			break
		}
		interval := probeInterval
		if problem = err; err == nil {
			t.answered(identity, looked)
			pluginFailures = 0
		} else {
			looked()
			t.failed(asked, err)
			interval = retryInterval
			if t.access.Load().isPluginFailure(err) {
				// The plugin prints among the tests' output, and may call a provider that locks an account.
				pluginFailures++
				interval = backoff(2 * pluginFailures)
			}
		}
		if err != nil && t.disowned.Load() {
			t.leave("It was deleted: it does not answer, and its kubeconfig is gone.")
			return
		}
		// Many watches fail at once, and one probe answers them all.
		if !pause(t.ctx, retryInterval, nil) || !pause(t.ctx, interval-retryInterval, t.doubt) {
			break
		}
	}
	switch {
	case t.recorder.ctx.Err() == nil:
		t.leave("The current context moved to another cluster.")
	case t.cluster == nil && problem != nil:
		t.recorder.gap("", "The cluster `%s` was not recorded, since it never answered: %v.", t.access.Load().name, problem)
	}
}

// probe keeps its client while that works: new credentials matter only once the old ones fail.
func (t *target) probe() (identity string, err error) {
	if t.session == nil {
		if t.client, err = t.recorder.newClient(t.access.Load()); err != nil {
			return "", err
		}
	}
	return t.client.probe(t.ctx)
}

func (t *target) answered(identity string, looked func()) {
	if c := t.cluster; c != nil && c.identity != "" && identity != "" && identity != c.identity {
		t.leave("It was replaced by another cluster at the same address.")
	}
	if t.cluster == nil {
		t.cluster = newCluster(t.recorder, t.client.access.name)
	}
	if identity != "" {
		t.cluster.identity = identity
	}
	if t.session == nil {
		t.cluster.note(recording.Record{Type: recording.Up, Body: "The API server answers."})
		// A watch would resume in silence on a cluster that was replaced unseen.
		t.session = t.cluster.connect(t.ctx, t.client, t.doubt, identity == "", looked)
	}
}

func (t *target) failed(asked time.Time, err error) {
	if t.session != nil {
		t.cluster.note(recording.Record{Time: asked, Type: recording.Down, Body: "The API server could not be reached: " + err.Error()})
		// An API server that is shutting down waits up to a minute for open watches.
		t.disconnect()
	}
}

func (t *target) disconnect() {
	if t.session != nil {
		t.session.close()
		t.session = nil
	}
}

func (t *target) leave(why string) {
	t.disconnect()
	if t.cluster != nil {
		t.cluster.note(recording.Record{Type: recording.Left, Body: why})
		t.cluster.disownWorkloads()
		t.cluster = nil
	}
}
