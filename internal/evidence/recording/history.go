package recording

import (
	"cmp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// history is every state of the objects that had one name.
type history struct {
	subject Subject
	states  []state
	// versions is made when a snapshot first needs it.
	versions []evidence.Version
}

// state is a record of type Object, Deleting or Deleted.
type state struct {
	entry
	typ Type
}

// indexAt returns the index of the state at a moment, or -1 before the first.
func (h *history) indexAt(moment time.Time) int {
	count, _ := slices.BinarySearchFunc(h.states, moment, func(s state, moment time.Time) int { return cmp.Or(s.time.Compare(moment), -1) })
	return count - 1
}

// beforeDeletion returns the index of the last state before the deletion that ends at an index.
// For an object that was only ever seen being deleted, that is its last state. It is -1 if there is none.
func (h *history) beforeDeletion(gone int) int {
	for i := gone - 1; i >= 0 && h.states[i].typ != Deleted; i-- {
		if h.states[i].typ == Object {
			return i
		}
	}
	if gone > 0 && h.states[gone-1].typ == Deleting {
		return gone - 1
	}
	return -1
}

// object returns the object in the state at an index, or nil if that is not one.
func (h *history) object(file string, index int) *evidence.Object {
	if h.versions == nil {
		h.versions = make([]evidence.Version, len(h.states))
		for i, s := range h.states {
			if h.versions[i].Time = s.time; s.typ != Deleted {
				h.versions[i].Node = lazyyaml.JSONObject(file, s.body, s.line)
			}
		}
	}
	s := h.states[index]
	object := evidence.NewObject(lazyyaml.JSONObject(file, s.body, s.line), h.versions[index].Node, h.subject.Kind)
	if object != nil {
		object.Versions = h.versions
	}
	return object
}

// isCreation reports whether the state at an index is an object's first.
func (h *history) isCreation(index int) bool {
	return h.states[index].typ != Deleted && (index == 0 || h.states[index-1].typ == Deleted)
}

// beginsDeletion reports whether the state at an index is the first sign of a deletion.
func (h *history) beginsDeletion(index int) bool {
	return index > 0 && h.states[index].typ != Object && h.states[index-1].typ == Object
}
