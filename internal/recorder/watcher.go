package recorder

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const (
	listLimit = time.Minute
	// watchSeconds ends a watch now and then, in case something on the way has dropped it in silence.
	watchSeconds = 300
	// leaseInterval is how often a Lease's renewal is recorded. It shows that a controller which does nothing is alive.
	leaseInterval = time.Minute
)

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
	if _, refused := err.(apierrors.APIStatus); refused {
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
	options := metav1.ListOptions{Limit: pageSize(r)}
	present := map[recording.Subject]bool{}
	for {
		page, err := s.client.Resource(r.WithVersion(r.version)).Namespace(namespace).List(ctx, options)
		if err != nil {
			return err
		}
		for i := range page.Items {
			present[w.observe(s, r, &page.Items[i])] = true
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			w.position = page.GetResourceVersion()
			break
		}
	}
	for subject := range w.known {
		if !present[subject] {
			w.forget(s, r, subject)
		}
	}
	if !w.listed.Swap(true) || namespace != w.namespace {
		s.note(recording.Record{Type: recording.Listed, Subject: recording.Subject{Kind: r.kind, Group: r.Group, Namespace: namespace}.String()})
	}
	w.namespace = namespace
	return nil
}

// pageSize is small for the kinds whose objects may take a megabyte each.
func pageSize(r resource) int64 {
	if r.GroupResource == crdsResource || r.kind == "Secret" || r.kind == "ConfigMap" {
		return 20
	}
	return 200
}

func (w *watcher) watch(s *session, r resource) error {
	options := metav1.ListOptions{ResourceVersion: w.position, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(watchSeconds))}
	changes, err := s.client.Resource(r.WithVersion(r.version)).Namespace(w.namespace).Watch(s.ctx, options)
	if err != nil {
		return err
	}
	defer changes.Stop()
	for change := range changes.ResultChan() {
		object, ok := change.Object.(*unstructured.Unstructured)
		if s.ctx.Err() != nil {
			// The error that a cancellation causes says nothing about the position.
			return nil
		}
		if change.Type == watch.Error || !ok {
			return apierrors.FromObject(change.Object)
		}
		w.position = object.GetResourceVersion()
		switch change.Type {
		case watch.Added, watch.Modified:
			w.observe(s, r, object)
		case watch.Deleted:
			w.forget(s, r, w.observe(s, r, object))
		}
	}
	return nil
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
