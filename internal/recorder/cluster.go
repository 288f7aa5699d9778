package recorder

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

// maxLists bounds the lists in flight, for the sake of the API server and of the recorder's memory.
const maxLists = 4

// cluster is what is known of one cluster. It outlasts the API server's restarts.
type cluster struct {
	*Recorder
	name     string
	identity string

	mu       sync.Mutex
	watchers map[schema.GroupResource]*watcher
	// pods is by UID.
	pods map[string]*pod
	// workloads is by the namespace and name of the kubeconfig Secret.
	workloads map[string]*target
}

func newCluster(r *Recorder, name string) *cluster {
	return &cluster{
		Recorder: r, name: r.claimName(name),
		watchers: map[schema.GroupResource]*watcher{}, pods: map[string]*pod{}, workloads: map[string]*target{},
	}
}

func (c *cluster) note(record recording.Record) {
	record.Cluster = c.name
	c.Recorder.note(record)
}

// session is the work on a cluster between two outages.
type session struct {
	*cluster
	client *client
	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
	// doubt tells the prober that a request failed, and rediscover tells discovery that the APIs changed.
	doubt, rediscover signal
	lists             chan struct{}
}

// connect resumes every watch and log where it stopped, or with relist from a new list. It calls looked when all kinds were tried.
func (c *cluster) connect(ctx context.Context, client *client, doubt signal, relist bool, looked func()) *session {
	s := &session{cluster: c, client: client, doubt: doubt, rediscover: newSignal(), lists: make(chan struct{}, maxLists)}
	s.ctx, s.cancel = context.WithCancel(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, w := range c.watchers {
		if relist {
			w.position = ""
		}
		s.start(func() { w.run(s) })
	}
	for _, p := range c.pods {
		for _, run := range p.runs {
			s.start(func() { run.record(s) })
		}
	}
	s.start(func() { s.discover(looked) })
	return s
}

func (s *session) start(task func()) { s.spawn(&s.tasks, task) }

func (s *session) close() {
	s.cancel()
	s.tasks.Wait()
}
