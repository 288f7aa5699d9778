// Package health says whether each object of a snapshot is in trouble, why, and since when.
package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

// Object is what is judged.
type Object = evidence.Object

// Health holds the judgement of every object of one snapshot.
type Health struct {
	Snapshot *evidence.Snapshot
	// Now is the moment that ages are measured from. It is never the wall clock.
	Now time.Time
	// Kinds is what is known of custom resources.
	Kinds Kinds

	troubles   map[*Object]*Trouble
	troubled   []*Object
	order      map[*Object]int
	complaints map[*Object][]*evidence.Event
	statements map[*Object][]Statement
	namespaces map[namespaceKey]*namespaceIndex
}

// maxTroubled bounds the troubled objects, since some questions about them take time quadratic in their number.
const maxTroubled = 2000

// New returns the health of a snapshot whose objects are yet to be judged.
func New(snapshot *evidence.Snapshot, now time.Time) *Health {
	return &Health{
		Snapshot: snapshot, Now: now,
		troubles: map[*Object]*Trouble{}, order: map[*Object]int{}, complaints: map[*Object][]*evidence.Event{},
		statements: map[*Object][]Statement{}, namespaces: map[namespaceKey]*namespaceIndex{},
	}
}

// JudgeAll judges every object, or as many as it gets to before the context ends.
func (h *Health) JudgeAll(ctx context.Context, kinds Kinds) {
	h.Kinds = kinds
	for _, cluster := range h.Snapshot.Clusters {
		for _, object := range slices.Concat(cluster.Objects, cluster.Uncollected) {
			if h.Full() || ctx.Err() != nil {
				return
			}
			if trouble := h.judge(object); trouble != nil {
				h.troubles[object] = trouble
				h.order[object] = len(h.troubled)
				h.troubled = append(h.troubled, object)
			}
		}
	}
}

// Full reports whether so many objects are in trouble that the rest were not judged.
func (h *Health) Full() bool { return len(h.troubled) >= maxTroubled }

// Troubled lists the objects that are in trouble, in a fixed order.
func (h *Health) Troubled() []*Object { return h.troubled }

// Compare orders two troubled objects as Troubled does.
func (h *Health) Compare(a, b *Object) int { return cmp.Compare(h.order[a], h.order[b]) }

// Trouble says what is wrong with the object, or returns nil.
func (h *Health) Trouble(object *Object) *Trouble { return h.troubles[object] }

// Filter lists the troubled objects that pass a test.
func (h *Health) Filter(keep func(*Object) bool) []*Object {
	var kept []*Object
	for _, object := range h.troubled {
		if keep(object) {
			kept = append(kept, object)
		}
	}
	return kept
}

// Excuse declares the objects' trouble to be harmless background.
func (h *Health) Excuse(objects ...*Object) {
	for _, object := range objects {
		delete(h.troubles, object)
	}
	h.troubled = slices.DeleteFunc(h.troubled, func(o *Object) bool { return h.troubles[o] == nil })
}

func (h *Health) judge(o *Object) *Trouble {
	if o.Uncollected {
		if complaints := h.Complaints(o); len(complaints) > 0 {
			return eventTrouble(Faint, complaints[len(complaints)-1])
		}
		return nil
	}
	if !o.Inert && o.Get("metadata", "deletionTimestamp") != nil {
		return h.deletion(o)
	}
	switch o.Type {
	case "Pod":
		return h.pod(o)
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController":
		return h.workload(o)
	case "Job":
		return h.job(o)
	case "Service":
		return h.service(o)
	case "PersistentVolumeClaim":
		return h.claim(o)
	case "Node":
		return node(o)
	case "ComponentStatus", "CertificateSigningRequest", "HorizontalPodAutoscaler", "PodDisruptionBudget", "CronJob", "Endpoints":
		// Their conditions and warnings are about others, or are routine.
		return nil
	}
	return h.custom(o)
}

// deletionGrace is how long a deletion may take before it counts as stuck.
const deletionGrace = 2 * time.Minute

func (h *Health) deletion(o *Object) *Trouble {
	since := o.Time("metadata", "deletionTimestamp")
	trouble := FieldTrouble(Waiting, "Terminating", "is being deleted", o.Get("metadata", "deletionTimestamp"))
	trouble.Since, trouble.Quote = since, trouble.Quote.At(since, "metadata")
	if since.IsZero() || h.Now.Sub(since) < deletionGrace {
		trouble.Level = Faint
	} else {
		trouble.Why = fmt.Sprintf("has been terminating for %s", h.Now.Sub(since).Round(time.Second))
	}
	return trouble
}
