package recorder

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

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
		request := collection(s.client.prompt, r, namespace).Param("limit", pageSize(r)).Param("continue", next)
		page, err := parseAnswer(request.Do(ctx))
		if err != nil {
			return err
		}
		for _, item := range page.Get("items").Array() {
			present[w.observe(s, r, withKind(item, r))] = true
		}
		if next = stringAt(page, "metadata.continue"); next == "" {
			w.position = stringAt(page, "metadata.resourceVersion")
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

// withKind completes an item of a built-in kind's list, which does not say what it is.
func withKind(item gjson.Result, r resource) gjson.Result {
	if item.Get("kind").Exists() {
		return item
	}
	return gjson.Parse(fmt.Sprintf(`{"kind":%q,"apiVersion":%q,%s`, r.kind, r.WithVersion(r.version).GroupVersion(), item.Raw[1:]))
}

// pageSize is small for the kinds whose objects may take a megabyte each.
func pageSize(r resource) string {
	if r.GroupResource == crdsResource || r.kind == "Secret" || r.kind == "ConfigMap" {
		return "20"
	}
	return "200"
}

func (w *watcher) watch(s *session, r resource) error {
	through := s.client.watches
	if r.GroupResource == secretsResource {
		// A value must be known before anything prints it.
		through = s.client.prompt
	}
	body, err := collection(through, r, w.namespace).MaxRetries(0).Param("watch", "true").Param("resourceVersion", w.position).
		Param("allowWatchBookmarks", "true").Param("timeoutSeconds", watchSeconds).Stream(s.ctx)
	if err != nil {
		return err
	}
	defer body.Close()
	for changes := bufio.NewReader(body); ; {
		// The API server writes each change on one line.
		change, err := changes.ReadString('\n')
		if err != nil {
			return err
		}
		typ, object := watch.EventType(gjson.Get(change, "type").Str), gjson.Get(change, "object")
		if typ == watch.Error || !gjson.Valid(change) {
			return errWatchFailed
		}
		w.position = stringAt(object, "metadata.resourceVersion")
		switch typ {
		case watch.Added, watch.Modified:
			w.observe(s, r, object)
		case watch.Deleted:
			w.forget(s, r, w.observe(s, r, object))
		}
	}
}

// observe records an object's state, if that is new.
func (w *watcher) observe(s *session, r resource, object gjson.Result) recording.Subject {
	metadata := object.Get("metadata")
	subject := recording.Subject{Kind: r.kind, Group: r.Group, Namespace: stringAt(metadata, "namespace"), Name: stringAt(metadata, "name")}
	uid := stringAt(metadata, "uid")
	before, known := w.known[subject]
	if known && before.uid != uid {
		w.forget(s, r, subject)
	}
	now := state{uid: uid, at: time.Now()}
	if r.GroupResource == secretsResource {
		s.secrets.learnData(object)
	}
	if !known && r.GroupResource != eventsResource {
		s.secrets.allowName(subject.Name)
	}
	record := recording.Record{Time: now.at, Type: recording.Object, Cluster: s.name, Subject: subject.String()}
	record.Body, now.fingerprint = s.secrets.encode(object, subject)
	renewalDue := r.kind == "Lease" && subject.Namespace != "kube-node-lease" && now.at.Sub(before.at) >= leaseInterval
	if known && before.fingerprint == now.fingerprint && !renewalDue {
		return subject
	}
	w.known[subject] = now

	if isDeleting(object) {
		record.Type = recording.Deleting
	}
	switch r.GroupResource {
	case eventsResource:
		record.Type = recording.Event
	case secretsResource:
		s.followWorkload(object, subject)
	case podsResource:
		s.followLogs(object, subject, uid)
	case crdsResource:
		s.watchDefined(object)
	case apisResource:
		s.rediscover.raise()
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
