package recorder

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// discoveryInterval is how soon a new API is found when no watch tells of it.
const discoveryInterval = 15 * time.Second

var (
	secretsResource = schema.GroupResource{Resource: "secrets"}
	podsResource    = schema.GroupResource{Resource: "pods"}
	eventsResource  = schema.GroupResource{Resource: "events"}
	crdsResource    = schema.GroupResource{Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions"}
	apisResource    = schema.GroupResource{Group: "apiregistration.k8s.io", Resource: "apiservices"}
	// repeatedEvents serves the same events as the core group does.
	repeatedEvents = schema.GroupResource{Group: "events.k8s.io", Resource: "events"}
)

// resource is a kind that can be watched.
type resource struct {
	schema.GroupResource
	version, kind string
	namespaced    bool
}

// discover starts a watcher for every kind, now and as APIs are added.
func (s *session) discover(looked func()) {
	read := map[string]bool{}
	for failures := 0; ; {
		resources, complete := s.resources(read)
		// Secrets go first, so that their values are known when other objects repeat them.
		// Definitions come next, as they tell the version of a kind that needs no conversion.
		for _, first := range []schema.GroupResource{secretsResource, crdsResource} {
			s.watchAll(slices.DeleteFunc(slices.Clone(resources), func(r resource) bool { return r.GroupResource != first }))
		}
		s.watchAll(resources)
		looked()

		interval := discoveryInterval
		if failures++; complete {
			failures = 0
		} else {
			interval = min(interval, backoff(failures))
		}
		if !pause(s.ctx, retryInterval, nil) || !pause(s.ctx, interval, s.rediscover) {
			return
		}
		if !s.seesDefinitions() {
			clear(read)
		}
	}
}

func (s *session) seesDefinitions() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	definitions := s.watchers[crdsResource]
	return definitions != nil && definitions.listed.Load()
}

// watchAll returns when each of the kinds was tried once, or one is slow to answer.
func (s *session) watchAll(resources []resource) {
	var watchers []*watcher
	for _, r := range resources {
		watchers = append(watchers, s.watch(r, false))
	}
	slow := time.After(firstLookLimit)
	for _, w := range watchers {
		select {
		case <-w.tried:
		case <-slow:
			return
		case <-s.ctx.Done():
			return
		}
	}
}

// resources returns the kinds in the group versions that are not yet read, those of preferred versions first.
func (s *session) resources(read map[string]bool) (found []resource, complete bool) {
	var groups metav1.APIGroupList
	complete = s.client.decode(s.ctx, "/apis", &groups) == nil
	paths := []string{"/api/v1"}
	for _, group := range groups.Groups {
		for _, version := range slices.Concat([]metav1.GroupVersionForDiscovery{group.PreferredVersion}, group.Versions) {
			if path := "/apis/" + version.GroupVersion; version.GroupVersion != "" && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return read[path] })
	lists, errs := make([]metav1.APIResourceList, len(paths)), make([]error, len(paths))
	var requests sync.WaitGroup
	for i, path := range paths {
		s.spawn(&requests, func() {
			s.lists <- struct{}{}
			defer func() { <-s.lists }()
			errs[i] = s.client.decode(s.ctx, path, &lists[i])
		})
	}
	requests.Wait()
	for i, path := range paths {
		read[path] = errs[i] == nil
		complete = complete && read[path]
		found = append(found, watchable(lists[i])...)
	}
	return found, complete
}

func watchable(list metav1.APIResourceList) (found []resource) {
	api, err := schema.ParseGroupVersion(list.GroupVersion)
	if err != nil {
		return nil
	}
	for _, r := range list.APIResources {
		name := schema.GroupResource{Group: api.Group, Resource: r.Name}
		canWatch := slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "watch")
		if canWatch && !strings.Contains(r.Name, "/") && name != repeatedEvents {
			found = append(found, resource{GroupResource: name, version: api.Version, kind: r.Kind, namespaced: r.Namespaced})
		}
	}
	return found
}

// watchDefined watches the kind of a CustomResourceDefinition as soon as it is served.
// It prefers the stored version, so that the recorder calls no conversion webhook.
func (s *session) watchDefined(definition gjson.Result) {
	established := definition.Get(`status.conditions.#(type=="Established").status`).Str == "True"
	spec := definition.Get("spec")
	defined := resource{
		GroupResource: schema.GroupResource{Group: stringAt(spec, "group"), Resource: stringAt(spec, "names.plural")},
		kind:          stringAt(spec, "names.kind"),
		namespaced:    stringAt(spec, "scope") == "Namespaced",
	}
	for _, version := range spec.Get("versions").Array() {
		if version.Get("served").Bool() && (defined.version == "" || version.Get("storage").Bool()) {
			defined.version = stringAt(version, "name")
		}
	}
	if established && defined.version != "" {
		s.watch(defined, true)
	}
}

// watch returns the watcher of a kind, which it starts if need be. A definition overrules what was known of the kind.
func (s *session) watch(r resource, defined bool) *watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watchers[r.GroupResource]
	switch {
	case w == nil:
		w = newWatcher(r)
		s.watchers[r.GroupResource] = w
		s.start(func() { w.run(s) })
	case defined:
		w.resource.Store(&r)
		w.retry.raise()
	}
	return w
}
