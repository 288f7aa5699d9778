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
	"bytes"
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Listing says that every object of a kind was listed, so one that is not known did not exist.
type Listing struct {
	Kind string
	// Namespace is empty for all namespaces, and for a kind that has none.
	Namespace string
}

// Collector gathers the text of one cluster. The zero value is ready to use. It is not safe for
// concurrent use.
type Collector struct {
	files  []file
	result *result
}

type file struct {
	path string
	data []byte
}

type result struct {
	objects []*lazyyaml.Node
	listed  []Listing
}

// Add keeps data, which the caller must not change afterwards, to be parsed on demand. An empty
// file is worth adding although Sniff refuses it: named after its command, it is an empty listing.
func (c *Collector) Add(path string, data []byte) {
	c.files = append(c.files, file{path, data})
	c.result = nil
}

// Objects returns one object for each kind, namespace and name, in that order. A description wins
// over a table, which fills in what it lacks. The order of Add makes no difference.
func (c *Collector) Objects() []*lazyyaml.Node { return c.parse().objects }

// Listed returns the complete listings, empty ones too, in order of kind and namespace.
func (c *Collector) Listed() []Listing { return c.parse().listed }

func (c *Collector) parse() *result {
	if c.result != nil {
		return c.result
	}
	slices.SortFunc(c.files, func(a, b file) int {
		return cmp.Or(cmp.Compare(a.path, b.path), bytes.Compare(a.data, b.data))
	})
	var all findings
	for _, f := range c.files {
		scan(f, &all)
	}
	all.resolve()
	c.result = &result{objects: all.merged(), listed: all.listed()}
	return c.result
}
