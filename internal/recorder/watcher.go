package recorder

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/json"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const (
	listLimit = time.Minute
	// watchSeconds ends a watch now and then, in case something on the way has dropped it in silence.
	watchSeconds = "300"
	// leaseInterval is how often a Lease's renewal is recorded. It shows that a controller which does nothing is alive.
	leaseInterval = time.Minute
)

var errWatchFailed = errors.New("the API server ended the watch with an error")

// watcher records every change to the objects of one kind. Unlike an informer, it keeps only a fingerprint of each.
type watcher struct {
	resource atomic.Pointer[resource]
	// tried is closed after the first attempt to list, and listed is set after the first success.
	tried     chan struct{}
	markTried func()
	listed    atomic.Bool
	retry     signal

	// position is the resource version to watch from. It is empty when a list is needed.
	position string
	// namespace is set when the user may list only there.
	namespace string
	reported  bool
	known     map[recording.Subject]state
}

// state is what was last recorded of an object.
type state struct {
	uid         string
	fingerprint uint64
	at          time.Time
}

func newWatcher(r resource) *watcher {
	w := &watcher{tried: make(chan struct{}), retry: newSignal(), known: map[recording.Subject]state{}}
	w.markTried = sync.OnceFunc(func() { close(w.tried) })
	w.resource.Store(&r)
	return w
}

func (w *watcher) run(s *session) {
	for failures := 0; ; {
		began := time.Now()
		err := w.listAndWatch(s)
		if s.ctx.Err() != nil {
			return
		}
		if time.Since(began) > time.Second {
			failures = 0
		}
		if !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
			s.doubt.raise()
		}
		if !pause(s.ctx, backoff(failures), w.retry) {
			return
		}
		failures++
	}
}

func (w *watcher) listAndWatch(s *session) error {
	r := *w.resource.Load()
	if w.position == "" {
		err := w.list(s, r, "")
		if apierrors.IsForbidden(err) && r.namespaced {
			err = w.list(s, r, s.client.access.namespace)
		}
		w.markTried()
		if err != nil {
			w.report(s, r, err)
			return err
		}
	}
	err := w.watch(s, r)
	if _, refused := errors.AsType[*apierrors.StatusError](err); refused || errors.Is(err, errWatchFailed) {
		// Most often the position has expired. A kind that may be listed and not watched is thus polled.
		w.position = ""
	}
	return err
}

// report says once that a kind is missing. One that is not found has been removed.
func (w *watcher) report(s *session, r resource, err error) {
	if !w.reported && !w.listed.Load() && !apierrors.IsNotFound(err) && s.ctx.Err() == nil {
		w.reported = true
		subject := recording.Subject{Kind: r.kind, Group: r.Group}
		s.note(recording.Record{Type: recording.Unlisted, Subject: subject.String(), Body: plainError(err).Error()})
	}
}

// list records how the objects differ from what is known of them.
func (w *watcher) list(s *session, r resource, namespace string) error {
	s.lists <- struct{}{}
	defer func() { <-s.lists }()
	ctx, cancel := context.WithTimeout(s.ctx, listLimit)
	defer cancel()
	present := map[recording.Subject]bool{}
	for next := ""; ; {
		var page struct {
			Metadata metav1.ListMeta  `json:"metadata"`
			Items    []map[string]any `json:"items"`
		}
		request := s.client.collection(r, namespace).Param("limit", pageSize(r)).Param("continue", next)
		if err := decode(request.Do(ctx), &page); err != nil {
			return err
		}
		for _, item := range page.Items {
			// The items of a built-in kind's list do not say what they are.
			object := &unstructured.Unstructured{Object: item}
			object.SetGroupVersionKind(r.WithVersion(r.version).GroupVersion().WithKind(r.kind))
			present[w.observe(s, r, object)] = true
		}
		if next = page.Metadata.Continue; next == "" {
			w.position = page.Metadata.ResourceVersion
			break
		}
	}
	for subject := range w.known {
		if !present[subject] {
			w.forget(s, r, subject)
		}
	}
	if !w.listed.Swap(true) || namespace != w.namespace {
		listed := recording.Subject{Kind: r.kind, Group: r.Group, Namespace: namespace}
		s.note(recording.Record{Type: recording.Listed, Subject: listed.String()})
	}
	w.namespace = namespace
	return nil
}

// pageSize is small for the kinds whose objects may take a megabyte each.
func pageSize(r resource) string {
	if r.GroupResource == crdsResource || r.kind == "Secret" || r.kind == "ConfigMap" {
		return "20"
	}
	return "200"
}

func (w *watcher) watch(s *session, r resource) error {
	body, err := s.client.collection(r, w.namespace).MaxRetries(0).Param("watch", "true").Param("resourceVersion", w.position).
		Param("allowWatchBookmarks", "true").Param("timeoutSeconds", watchSeconds).Stream(s.ctx)
	if err != nil {
		return err
	}
	defer body.Close()
	for changes := json.NewDecoderCaseSensitivePreserveInts(body); ; {
		var change struct {
			Type   watch.EventType `json:"type"`
			Object map[string]any  `json:"object"`
		}
		if err := changes.Decode(&change); err != nil {
			return err
		}
		object := &unstructured.Unstructured{Object: change.Object}
		if change.Type == watch.Error {
			return errWatchFailed
		}
		w.position = object.GetResourceVersion()
		switch change.Type {
		case watch.Added, watch.Modified:
			w.observe(s, r, object)
		case watch.Deleted:
			w.forget(s, r, w.observe(s, r, object))
		}
	}
}

// observe records an object's state, if that is new.
func (w *watcher) observe(s *session, r resource, object *unstructured.Unstructured) recording.Subject {
	subject := recording.Subject{Kind: r.kind, Group: r.Group, Namespace: object.GetNamespace(), Name: object.GetName()}
	trim(object.Object, subject)
	now := state{uid: string(object.GetUID()), fingerprint: fingerprint(object.Object), at: time.Now()}
	before, known := w.known[subject]
	if known && before.uid != now.uid {
		w.forget(s, r, subject)
		now.at = time.Now()
	}
	renewalDue := r.kind == "Lease" && subject.Namespace != "kube-node-lease" && now.at.Sub(before.at) >= leaseInterval
	if known && before.fingerprint == now.fingerprint && !renewalDue {
		return subject
	}
	w.known[subject] = now

	record := recording.Record{Time: now.at, Type: recording.Object, Cluster: s.name, Subject: subject.String()}
	if object.GetDeletionTimestamp() != nil {
		record.Type = recording.Deleting
	}
	switch r.GroupResource {
	case eventsResource:
		record.Type = recording.Event
	case secretsResource:
		s.secrets.learnData(object.Object)
		s.followWorkload(object)
	case podsResource:
		s.followLogs(object)
	case crdsResource:
		s.watchDefined(object.Object)
	case apisResource:
		s.rediscover.raise()
	}
	if !known && record.Type != recording.Event {
		s.secrets.allowName(subject.Name)
	}
	var err error
	if record.Body, err = s.secrets.encode(object.Object); err != nil {
		s.gap(s.name, "`%s` could not be recorded: %v.", record.Subject, err)
		return subject
	}
	s.file.add(record)
	return subject
}

// forget records that an object is gone. An event's expiry is no news.
func (w *watcher) forget(s *session, r resource, subject recording.Subject) {
	switch r.GroupResource {
	case podsResource:
		s.forgetPod(w.known[subject].uid)
	case secretsResource:
		s.forgetWorkload(subject.Namespace, subject.Name)
	}
	delete(w.known, subject)
	if r.GroupResource != eventsResource {
		s.note(recording.Record{Type: recording.Deleted, Subject: subject.String()})
	}
}
