package controlplane

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// NodeName is the Node whose Pods' logs a Kubelet serves.
const NodeName = "node-1"

// Kubelet serves container logs to the API server, as a kubelet does.
type Kubelet struct {
	mu sync.Mutex
	// runs holds the runs of each "namespace/pod/container", the current one last.
	runs map[string][]*containerLog
	// changed is closed and replaced at each change.
	changed map[string]chan struct{}
	// following and mostFollowing count the requests that follow a log.
	following, mostFollowing int
}

type containerLog struct {
	times []time.Time
	lines []string
	ended bool
}

// AddKubelet adds a Node, and returns its kubelet.
func (s *Server) AddKubelet() *Kubelet {
	s.t.Helper()
	k := &Kubelet{runs: map[string][]*containerLog{}, changed: map[string]chan struct{}{}}
	server := httptest.NewUnstartedServer(http.HandlerFunc(k.serve))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	s.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.Create("/api/v1/nodes", fmt.Sprintf(`{metadata: {name: %s}, status: {conditions: [{type: Ready, status: "True"}],
		addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}`,
		NodeName, server.Listener.Addr().(*net.TCPAddr).Port))
	return k
}

// Log adds lines to the log of "namespace/pod/container". After End, they begin the next run's.
func (k *Kubelet) Log(container string, lines ...string) {
	k.change(container, func(current *containerLog) {
		for _, line := range lines {
			current.times, current.lines = append(current.times, time.Now()), append(current.lines, line)
		}
	})
}

// End ends a container's run.
func (k *Kubelet) End(container string) {
	k.change(container, func(current *containerLog) { current.ended = true })
}

// MostFollowing returns the most logs that were followed at once.
func (k *Kubelet) MostFollowing() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.mostFollowing
}

func (k *Kubelet) change(container string, edit func(*containerLog)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if runs := k.runs[container]; len(runs) == 0 || runs[len(runs)-1].ended {
		k.runs[container] = append(runs, &containerLog{})
	}
	edit(k.runs[container][len(k.runs[container])-1])
	if k.changed[container] != nil {
		close(k.changed[container])
	}
	k.changed[container] = make(chan struct{})
}

func (k *Kubelet) serve(w http.ResponseWriter, r *http.Request) {
	container, query := strings.TrimPrefix(r.URL.Path, "/containerLogs/"), r.URL.Query()
	since, _ := time.Parse(time.RFC3339, query.Get("sinceTime"))
	follow := query.Get("follow") == "true"
	k.mu.Lock()
	defer k.mu.Unlock()
	index := len(k.runs[container]) - 1
	if query.Get("previous") == "true" {
		index--
	}
	if index < 0 {
		http.Error(w, "no such container", http.StatusBadRequest)
		return
	}
	if follow {
		k.following++
		k.mostFollowing = max(k.mostFollowing, k.following)
		defer func() { k.following-- }()
	}
	for run, sent := k.runs[container][index], 0; r.Context().Err() == nil; {
		var text strings.Builder
		for ; sent < len(run.lines); sent++ {
			if !run.times[sent].Before(since) {
				fmt.Fprintln(&text, run.times[sent].UTC().Format(time.RFC3339Nano), run.lines[sent])
			}
		}
		done, changed := run.ended || !follow, k.changed[container]
		k.mu.Unlock()
		_, _ = io.WriteString(w, text.String())
		w.(http.Flusher).Flush()
		if !done {
			select {
			case <-changed:
			case <-r.Context().Done():
			}
		}
		if k.mu.Lock(); done {
			return
		}
	}
}
