package load

import (
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// addPrinted adds what was printed to the snapshot of its test.
func (a *assembly) addPrinted(output *testOutput) {
	type group struct {
		snapshot *evidence.Snapshot
		context  string
	}
	kept := output.relevant()
	groups, contexts := map[group][]*printout{}, map[string]bool{}
	var order []group
	for _, p := range output.prints {
		if test, found := kept[p]; found && p.holdsAnything() {
			g := group{a.snapshotOfTest(test), p.context}
			if groups[g] == nil {
				order = append(order, g)
			}
			groups[g], contexts[p.context] = append(groups[g], p), true
		}
	}
	delete(contexts, "")
	for _, g := range order {
		cluster := a.clusterOfContext(g.snapshot, g.context, groups[g], len(contexts) > 1)
		for _, p := range groups[g] {
			for _, object := range p.objects {
				object.Printed, object.Seen = true, p.time
			}
			a.add(&p.source, g.snapshot, cluster)
			if !g.snapshot.Stamped {
				g.snapshot.Time = evidence.Latest(g.snapshot.Time, p.time)
			}
		}
	}
}

func (s *source) holdsAnything() bool {
	return len(s.objects)+len(s.events)+len(s.texts) > 0 || slices.ContainsFunc(s.logs, func(log *foundLog) bool { return log.Digest != nil })
}

func (a *assembly) snapshotOfTest(test *testlog.Test) *evidence.Snapshot {
	var captured []*evidence.Snapshot
	for _, snapshot := range a.snapshots {
		if snapshot.Test == "" || test == nil || len(snapshot.Clusters) == 0 {
			continue
		}
		if slices.Contains(snapshotNames(test), snapshot.Test) {
			return snapshot
		}
		captured = append(captured, snapshot)
	}
	if len(captured) == 1 && a.failedTests == 1 {
		return captured[0]
	}
	return a.snapshot(place{})
}

// snapshotNames lists the names that a collector may have given the snapshot of a test.
func snapshotNames(test *testlog.Test) []string {
	return []string{test.Snapshot, test.Name, test.Interrupted, strings.TrimSuffix(test.Suite, ".bats")}
}

// clusterOfContext finds the cluster that commands were run against: the one that their context names,
// else the one that has the most of the names that they printed. Of several contexts, one that fits none is a cluster of its own.
func (a *assembly) clusterOfContext(snapshot *evidence.Snapshot, context string, prints []*printout, several bool) *evidence.Cluster {
	name := stem(path.Base(context))
	var best *evidence.Cluster
	for _, cluster := range snapshot.Clusters {
		if context != "" && strings.Contains(path.Base(context), cluster.Name) && (best == nil || len(cluster.Name) > len(best.Name)) {
			best = cluster
		}
	}
	if best != nil && best.Name != unnamedCluster {
		return best
	}
	best, most := nil, 0
	printed := printedWords(prints)
	for _, cluster := range snapshot.Clusters {
		count := 0
		for _, object := range cluster.Objects {
			if printed[object.Name] && object.Type != "Namespace" {
				count++
			}
		}
		if count > most {
			best, most = cluster, count
		}
	}
	switch {
	case best != nil:
		return best
	case several && context != "":
		return snapshot.AddCluster(name, "")
	}
	return a.mainCluster(snapshot)
}

// printedWords holds the names of the objects that were printed, among other words.
func printedWords(prints []*printout) map[string]bool {
	printed := map[string]bool{}
	for _, p := range prints {
		for _, object := range p.objects {
			printed[object.Name] = true
		}
		for _, log := range p.logs {
			printed[log.named.Pod] = true
		}
		for _, event := range p.events {
			printed[event.About.Name] = true
		}
		for _, text := range p.texts {
			for _, line := range text.Lines {
				for word := range strings.FieldsSeq(line.Text) {
					printed[word[strings.LastIndexByte(word, '/')+1:]] = true
				}
			}
		}
	}
	return printed
}
