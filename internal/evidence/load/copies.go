package load

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// settleTests keeps a folder under snapshots/ for a test's only if a test has its name, or Cozystack's collectors wrote it.
func settleTests(sources []*source, tests []testlog.Test) {
	isTest := map[string]bool{}
	for i := range tests {
		for _, name := range snapshotNames(&tests[i]) {
			isTest[name] = true
		}
	}
	for _, s := range sources {
		if s.place.crust || s.place.role == softRedFile || s.place.cozy {
			isTest[s.place.test] = true
		}
	}
	for _, s := range sources {
		if s.place.test != "" && !isTest[s.place.test] {
			s.place.test, s.place.snapshot = "", ""
		}
	}
}

// joinCopies gives one root to all copies and dumps of a cluster in a snapshot, and marks what a later dump no longer has.
func joinCopies(sources []*source) {
	type root struct{ snapshot, folder string }
	byRoot := map[root][]*source{}
	for _, s := range sources {
		r := root{s.place.snapshotKey(), s.place.root}
		byRoot[r] = append(byRoot[r], s)
	}
	// The shortest path is kept, but a collector's tree rather than loose files.
	roots := slices.SortedFunc(maps.Keys(byRoot), func(a, b root) int {
		return cmp.Or(cmp.Compare(uint(len(a.folder)-1), uint(len(b.folder)-1)), cmp.Compare(a.folder, b.folder))
	})
	type home struct {
		snapshot string
		id       identity
	}
	first := map[home]root{}
	kept := map[root]bool{}
	for _, r := range roots {
		shared, total := map[root]int{}, 0
		for id := range identities(byRoot[r]) {
			if other, found := first[home{r.snapshot, id}]; found {
				shared[other]++
			} else {
				first[home{r.snapshot, id}] = r
			}
			total++
		}
		into := r
		for other := range kept {
			isCopy := other.snapshot == r.snapshot && other.folder != "" && strings.HasSuffix(r.folder, "/"+other.folder)
			if (isCopy || 2*shared[other] > total) && (into == r || other.folder < into.folder) {
				into = other
			}
		}
		if kept[into] = true; into != r {
			for _, s := range byRoot[r] {
				s.place.root, s.place.cluster = into.folder, byRoot[into][0].place.cluster
			}
		}
	}
	markDeleted(sources)
}

// identity is an object's name with its UID, which no other cluster has.
type identity struct {
	evidence.Key
	uid string
}

func identities(sources []*source) map[identity]bool {
	all := map[identity]bool{}
	for _, s := range sources {
		for _, object := range s.objects {
			if object.UID != "" {
				all[identity{object.Key, object.UID}] = true
			}
		}
	}
	return all
}

// occasion matches the parts of a file's name that say when it was written.
var occasion = lazyregexp.New(`[-_.\d]+|before|after|start|end|first|last|initial|final|pre|post`)

// markDeleted finds the objects that one listing has, and that a later listing of the same cluster lacks.
func markDeleted(sources []*source) {
	type listing struct {
		snapshot, root, name string
		of                   evidence.Key
	}
	byListing := map[listing][]*source{}
	for _, s := range sources {
		if s.place.crust || len(s.listed) == 0 {
			continue
		}
		name := occasion.ReplaceAllString(stem(path.Base(s.path)), "")
		for of := range s.listed {
			key := listing{s.place.snapshotKey(), s.place.root, name, of}
			byListing[key] = append(byListing[key], s)
		}
	}
	summaries := map[*source]*dump{}
	for key, versions := range byListing {
		if len(versions) < 2 {
			continue
		}
		var dumps []*dump
		for _, s := range versions {
			if summaries[s] == nil {
				summaries[s] = summarise(s)
			}
			dumps = append(dumps, summaries[s])
		}
		last := slices.MaxFunc(dumps, func(a, b *dump) int { return cmp.Compare(a.revision, b.revision) })
		for _, earlier := range dumps {
			if earlier.revision < last.revision && earlier.sharesObjects(last) {
				earlier.markAbsent(key.of, last)
			}
		}
	}
}

// dump sums up a file of objects.
type dump struct {
	byListing map[evidence.Key][]*evidence.Object
	keys      map[evidence.Key]bool
	uids      map[string]bool
	revision  uint64
	latest    time.Time
}

func summarise(s *source) *dump {
	d := &dump{byListing: map[evidence.Key][]*evidence.Object{}, keys: map[evidence.Key]bool{}, uids: map[string]bool{}}
	for _, object := range s.objects {
		of := evidence.Key{Type: object.Type, Namespace: object.Namespace}
		d.byListing[of] = append(d.byListing[of], object)
		if everywhere := (evidence.Key{Type: object.Type}); of != everywhere {
			d.byListing[everywhere] = append(d.byListing[everywhere], object)
		}
		d.keys[object.Key], d.uids[object.UID] = true, true
		d.revision, d.latest = max(d.revision, object.Revision()), evidence.Latest(d.latest, object.LastChange())
	}
	delete(d.uids, "")
	return d
}

func (d *dump) sharesObjects(other *dump) bool {
	for uid := range d.uids {
		if other.uids[uid] {
			return true
		}
	}
	return false
}

func (d *dump) markAbsent(of evidence.Key, later *dump) {
	for _, object := range d.byListing[of] {
		if !later.keys[object.Key] {
			object.Deleted = later.latest
		}
	}
}

// withoutRepeats keeps one of the logs of a container that are the same log, and of two that start alike, the longer.
func withoutRepeats(all []*evidence.Log) []*evidence.Log {
	type likeness struct {
		pod                    *evidence.Object
		container, guest, file string
		previous               bool
		start                  time.Time
		// ending stands for the content of a log that has no times.
		ending string
	}
	best := map[likeness]*evidence.Log{}
	keys := make([]likeness, len(all))
	for i, log := range all {
		key := likeness{pod: log.Pod, container: log.Container, guest: log.Guest, previous: log.Previous, start: log.Start}
		if log.Pod == nil {
			key.file = path.Base(log.File)
		}
		if log.Start.IsZero() || log.Container == "" {
			for _, line := range log.Tail {
				key.ending += line.Text + "\n"
			}
		}
		if other := best[key]; other == nil || cmp.Or(log.Lines-other.Lines, len(other.Doubt)-len(log.Doubt), len(other.File)-len(log.File)) > 0 {
			best[key] = log
		}
		keys[i] = key
	}
	var kept []*evidence.Log
	for i, log := range all {
		if best[keys[i]] == log {
			kept = append(kept, log)
		}
	}
	return kept
}
