// Package kubectl turns the text of `kubectl describe` and `kubectl get` into Kubernetes objects
// in the API's own shape, so that they can be treated like objects read from YAML.
//
// The text says less than the API does, and these are the differences:
//
//   - A relative age is never turned into a time. It is kept in whole seconds as
//     metadata.ageSeconds, and for an Event as lastSeenSeconds and firstSeenSeconds.
//   - An object that is terminating has "unknown" as its metadata.deletionTimestamp.
//   - A Pod known from a table alone has container statuses without names, and without exit codes
//     unless the row gives one.
//   - A workload known from a description alone has its count of available, or else running, Pods
//     as its count of ready ones.
//   - The data of a ConfigMap or Secret has its keys, with empty values.
//   - An Event that was printed without its name is given one.
package kubectl

import (
	"cmp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Listing says that every object of a kind was listed, so one that is not known did not exist.
type Listing struct {
	Kind string
	// Namespace is empty for all namespaces, and for a kind that has none.
	Namespace string
}

// Line is a line of kubectl's text, with its number in its file.
type Line struct {
	Number int
	Text   string
}

// Excerpt is kubectl's text as it stands in a file, alone or among other output.
type Excerpt struct {
	File  string
	Lines []Line
	// Unfinished is set when the last line has no line break, and so may have been cut short.
	Unfinished bool
	// Embedded is set when the file's name says nothing of the command. Arguments then holds what followed "kubectl", if that is known.
	Embedded  bool
	Arguments string
	// Printed is when the text was printed, if that is known.
	Printed time.Time
	// EventsOnly is set when the objects have changed since, and only what happened to them still holds.
	EventsOnly bool
}

// Object is an object or an event, and the excerpt that says most about it.
type Object struct {
	*lazyyaml.Node
	From *Excerpt
}

// Result is what the text of one cluster holds.
type Result struct {
	// Objects has one object for each kind, namespace and name, in that order.
	Objects []Object
	// Listed has the complete listings, empty ones too, in order of kind and namespace.
	Listed []Listing
	// Unread has the excerpts with a table or a description whose kind could not be told.
	Unread []*Excerpt
}

// Read parses the text of one cluster. A description wins over a table, which fills in what it lacks,
// and of two alike the later wins. The order of the excerpts makes no difference.
// An empty file that is named after its command is an empty listing.
func Read(excerpts []*Excerpt) Result {
	var all findings
	for _, excerpt := range slices.SortedStableFunc(slices.Values(excerpts), func(a, b *Excerpt) int { return cmp.Compare(a.File, b.File) }) {
		scan(excerpt, &all)
	}
	all.resolve()
	return Result{Objects: all.merged(), Listed: all.listed(), Unread: slices.Compact(all.unread)}
}
