package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Key identifies an object within a cluster.
type Key struct {
	// Type is the kind, or "Kind.group" for a kind that borrows a better-known one's name.
	Type, Namespace, Name string
}

func (k Key) compare(other Key) int {
	return cmp.Or(strings.Compare(k.Type, other.Type), strings.Compare(k.Namespace, other.Namespace), strings.Compare(k.Name, other.Name))
}

// Object is a Kubernetes object. Its document is parsed as far as it is read.
type Object struct {
	Key
	*lazyyaml.Node
	Kind, Group, UID string
	Cluster          *Cluster
	// Owner is the controlling owner, or else the first, if that was collected.
	Owner *Object
	Owned []*Object
	// Release is the Helm release that rendered the object.
	Release Key
	// Events is sorted, the latest last.
	Events []*Event
	Logs   []*Log
	// Uncollected marks a stand-in for an object that is known only from its events or its log.
	Uncollected bool
	// Versions holds every state that a recording saw, oldest first, also those after the snapshot's time.
	Versions []Version
	// Deleted is when a recording saw the object go, if that was before the snapshot's time. The object has its last state.
	Deleted time.Time
	// Inert marks an object with no status that is not being deleted.
	Inert bool
	// FromText marks an object that was rebuilt from kubectl's tables or descriptions, and so has only some of its fields.
	FromText bool
	// Printed marks an object whose state comes from a job log or a test report.
	Printed bool
	// Seen is when the object had this state, where that is known. Its age counts back from then.
	Seen time.Time
	// Earlier holds the other states that the evidence has of the object, which a later or fuller one displaced.
	Earlier []*Object

	owners []ownerRef
}

// Version is the state of an object from one moment on.
type Version struct {
	Time time.Time
	// Node is nil from the object's deletion on.
	Node *lazyyaml.Node
}

type ownerRef struct {
	typ, name, uid string
}

// TypeOf returns the Type of a kind in an API version or group, which may be unknown and so empty.
func TypeOf(kind, apiVersion string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	if kinds.Borrows(kind, group) {
		return kind + "." + group
	}
	return kind
}

// largestData is the size from which a ConfigMap's data is dropped. No rule looks into large ones.
const largestData = 8 << 10

// NewObject reads only a document's identity, and returns nil if there is none. Kind serves a document that states none.
// The object keeps unread, which is doc or a copy made before doc was read: what was parsed here is not worth its memory.
func NewObject(doc, unread *lazyyaml.Node, kind string) *Object {
	meta := doc.Get("metadata")
	object := &Object{Kind: cmp.Or(doc.Str("kind"), kind), UID: meta.Str("uid"), Node: unread}
	apiVersion := doc.Str("apiVersion")
	object.Key = Key{TypeOf(object.Kind, apiVersion), meta.Str("namespace"), meta.Str("name")}
	if object.Kind == "" || object.Name == "" {
		return nil
	}
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		object.Group = group
	}
	object.Inert = doc.Get("status") == nil && meta.Get("deletionTimestamp") == nil
	for _, owner := range meta.Items("ownerReferences") {
		ref, at := ownerRef{TypeOf(owner.Str("kind"), owner.Str("apiVersion")), owner.Str("name"), owner.Str("uid")}, len(object.owners)
		if owner.Str("controller") == "true" {
			at = 0
		}
		object.owners = slices.Insert(object.owners, at, ref)
	}
	if name := meta.Str("labels", "helm.toolkit.fluxcd.io/name"); name != "" {
		object.Release = Key{"HelmRelease", meta.Str("labels", "helm.toolkit.fluxcd.io/namespace"), name}
	} else if name := meta.Str("annotations", "meta.helm.sh/release-name"); name != "" {
		object.Release = Key{"HelmRelease", meta.Str("annotations", "meta.helm.sh/release-namespace"), name}
	}
	switch {
	case object.Type == "Secret":
		object.keepOnly(doc)
	case object.Type == "CustomResourceDefinition", object.Type == "ControllerRevision", object.Type == "ConfigMap" && unread.Size() > largestData:
		object.keepOnly(doc, "status")
	}
	return object
}

// keepOnly lets go of all of the source but the object's identity and the named sections.
func (o *Object) keepOnly(doc *lazyyaml.Node, sections ...string) {
	meta := doc.Get("metadata")
	identity := &lazyyaml.Node{Kind: lazyyaml.Map, Key: "metadata", File: meta.File, Line: meta.Line}
	for _, key := range [...]string{"name", "namespace", "creationTimestamp", "deletionTimestamp", "finalizers"} {
		if field := meta.Get(key); field != nil {
			identity.Kids = append(identity.Kids, field)
		}
	}
	kept := &lazyyaml.Node{Kind: lazyyaml.Map, File: doc.File, Line: doc.Line, Kids: []*lazyyaml.Node{identity}}
	for _, key := range sections {
		if section := doc.Get(key); section != nil {
			kept.Kids = append(kept.Kids, section)
		}
	}
	o.Node = kept.Detach()
	texts := []*string{&o.Type, &o.Namespace, &o.Name, &o.Kind, &o.Group, &o.UID, &o.Release.Namespace, &o.Release.Name}
	for i := range o.owners {
		texts = append(texts, &o.owners[i].typ, &o.owners[i].name, &o.owners[i].uid)
	}
	detach(texts...)
}

// detach copies strings out of the file that they were cut from, so that it can be freed.
func detach(texts ...*string) {
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}

// String returns "Kind namespace/name".
func (o *Object) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

// Label returns the value of a label, or "".
func (o *Object) Label(key string) string { return o.Str("metadata", "labels", key) }

// Created returns the time of creation, or the zero time.
func (o *Object) Created() time.Time {
	stated := Earliest(o.Time("metadata", "creationTimestamp"), o.Time("status", "startTime"))
	if age, known := o.statedAge(); known && stated.IsZero() && !o.Seen.IsZero() {
		return o.Seen.Add(-age)
	}
	return stated
}

// Age returns how old the object is, if that is known.
func (o *Object) Age(now time.Time) (time.Duration, bool) {
	if age, known := o.statedAge(); known {
		return age, true
	}
	if created := o.Created(); !created.IsZero() && !now.IsZero() {
		return now.Sub(created), true
	}
	// An object is at least as old as its events.
	var least time.Duration
	for _, event := range o.Events {
		least = max(least, event.firstAge)
	}
	return least, least > 0
}

// statedAge returns the AGE of the object's row in a table.
func (o *Object) statedAge() (time.Duration, bool) {
	return time.Duration(o.Int("metadata", "ageSeconds")) * time.Second, o.Get("metadata", "ageSeconds") != nil
}

// Resolve follows a reference with a kind and a name, as in spec.infrastructureRef.
func (o *Object) Resolve(ref *lazyyaml.Node) *Object {
	typ := TypeOf(ref.Str("kind"), cmp.Or(ref.Str("apiVersion"), ref.Str("apiGroup")))
	return o.Cluster.Get(typ, cmp.Or(ref.Str("namespace"), o.Namespace), ref.Str("name"))
}

// Manager returns the Cluster API Cluster that the object belongs to, or nil.
func (o *Object) Manager() *Object {
	if o.Type == "Cluster" {
		return o
	}
	name := cmp.Or(o.Str("spec", "clusterName"), o.Label("cluster.x-k8s.io/cluster-name"), o.Label("cozystack.io/target-cluster-name"))
	if name == "" {
		secret := o.Str("spec", "kubeConfig", "secretRef", "name")
		name = strings.TrimSuffix(strings.TrimSuffix(secret, "-kubeconfig"), "-admin")
	}
	if name == "" && o.Owner != nil {
		return o.Owner.Manager()
	}
	return o.Cluster.Get("Cluster", o.Namespace, name)
}

// StatusWritten quotes the latest write to the object's status that managedFields records.
// It can be well after the times that the status itself gives.
func (o *Object) StatusWritten() Quote {
	var latest Quote
	for _, entry := range o.Items("metadata", "managedFields") {
		ofStatus := entry.Str("subresource") == "status" || entry.Get("fieldsV1", "f:status") != nil
		if at := entry.Time("time"); ofStatus && at.After(latest.Time) {
			latest = QuoteOf(entry.Get("time")).At(at, "managedFields")
		}
	}
	return latest
}

// Earliest returns the earlier of two times, ignoring one that is zero.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
