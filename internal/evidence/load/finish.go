package load

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kubectl"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

const unnamedCluster = "cluster"

// assembly puts the files' contents into snapshots and clusters.
type assembly struct {
	*loader
	snapshots   map[string]*evidence.Snapshot
	clusters    map[[2]string]*evidence.Cluster
	texts       map[*evidence.Cluster][]*kubectl.Excerpt
	logs        map[*evidence.Snapshot][]*foundLog
	failedTests int
	testsEnd    time.Time
}

// Finish joins what was read. Its result does not depend on the order of the files.
func (l *loader) Finish() *evidence.Report {
	slices.SortStableFunc(l.sources, func(a, b *source) int { return strings.Compare(a.path, b.path) })
	a := &assembly{
		loader: l, snapshots: map[string]*evidence.Snapshot{}, clusters: map[[2]string]*evidence.Cluster{},
		texts: map[*evidence.Cluster][]*kubectl.Excerpt{}, logs: map[*evidence.Snapshot][]*foundLog{},
	}
	a.mergeResults()
	settleTests(l.sources, l.report.Results.Tests)
	joinCopies(l.sources)
	for _, s := range l.sources {
		a.addFile(s)
	}
	slices.SortStableFunc(l.outputs, func(a, b *testOutput) int { return cmp.Compare(a.path, b.path) })
	for _, output := range l.outputs {
		a.addPrinted(output)
	}
	for _, snapshot := range a.snapshots {
		l.report.Snapshots = append(l.report.Snapshots, snapshot)
	}
	slices.SortFunc(l.report.Snapshots, func(a, b *evidence.Snapshot) int { return cmp.Compare(a.Folder, b.Folder) })
	for _, snapshot := range l.report.Snapshots {
		a.complete(snapshot)
	}
	return &l.report
}

func (a *assembly) mergeResults() {
	var results []testlog.Result
	for _, output := range a.outputs {
		results = append(results, output.result)
	}
	a.report.Results = testlog.Merge(results...)
	a.report.Gaps = append(a.report.Gaps, a.report.Results.Gaps...)
	a.testsEnd = a.report.Results.End
	for _, test := range a.report.Results.Tests {
		a.testsEnd = evidence.Latest(a.testsEnd, test.End)
		if test.Failed {
			a.failedTests++
		}
	}
}

func (a *assembly) addFile(s *source) {
	snapshot := a.snapshot(s.place)
	snapshot.SoftRed = snapshot.SoftRed || s.place.role == softRedFile
	snapshot.Late = snapshot.Late || s.summary
	if !s.stamp.IsZero() {
		snapshot.Time, snapshot.Stamped = evidence.Latest(snapshot.Time, s.stamp), true
	}
	var cluster *evidence.Cluster
	inTree := s.place.root != "" && len(s.logs) > 0 || s.place.crust
	if inTree || len(s.objects)+len(s.events)+len(s.texts)+len(s.listed) > 0 {
		cluster = a.cluster(s.place)
	}
	a.add(s, snapshot, cluster)
}

// add needs no cluster for a source that has only logs.
func (a *assembly) add(s *source, snapshot *evidence.Snapshot, cluster *evidence.Cluster) {
	for _, object := range s.objects {
		cluster.AddObject(object)
	}
	for _, event := range s.events {
		cluster.AddEvent(event)
	}
	for listed := range s.listed {
		cluster.MarkCollected(listed.Type, listed.Namespace)
	}
	a.texts[cluster] = append(a.texts[cluster], s.texts...)
	for _, log := range s.logs {
		if log.Digest != nil {
			log.place, log.home = s.place, cluster
			a.logs[snapshot] = append(a.logs[snapshot], log)
		}
	}
}

func (a *assembly) complete(snapshot *evidence.Snapshot) {
	for _, cluster := range snapshot.Clusters {
		a.addTexts(cluster)
		if snapshot.Late && cluster.Path == "" && cluster.Name == unnamedCluster {
			cluster.Name = "host"
		}
	}
	snapshot.Link()
	a.attachLogs(snapshot)
	snapshot.SettleTime(a.testsEnd)
	if at := slices.IndexFunc(snapshot.Logs, isUndatedControllerLog); at >= 0 {
		a.gap("No times could be read in `%s`, so its silence proves nothing.", snapshot.Logs[at].File)
	}
	addKubeletWarnings(snapshot)
	misdated := slices.DeleteFunc(slices.Clone(snapshot.Logs), func(log *evidence.Log) bool { return !log.Misdated })
	switch len(misdated) {
	case 0:
	case 1:
		a.gap("The times in `%s` do not fit the snapshot's, so they were not used.", misdated[0].File)
	default:
		a.gap("The times in %d logs, such as `%s`, do not fit the snapshot's, so they were not used.", len(misdated), misdated[0].File)
	}
}

func isUndatedControllerLog(log *evidence.Log) bool {
	return log.End.IsZero() && !log.Misdated && len(log.Reconciles) > 0
}

// addTexts parses kubectl's text for a cluster, all at once: one file may say what another leaves out.
func (a *assembly) addTexts(cluster *evidence.Cluster) {
	result := kubectl.Read(a.texts[cluster])
	for _, found := range result.Objects {
		if found.Str("kind") == "Event" {
			if event := evidence.NewEvent(found.Node); event != nil {
				event.Date(found.From.Printed)
				cluster.AddEvent(event)
			}
		} else if object := evidence.NewObject(found.Node, found.Node, ""); object != nil {
			object.FromText, object.Printed, object.Seen = true, a.isPrinted(found.From), found.From.Printed
			cluster.AddObject(object)
			if !found.From.Embedded && !isSingledOut(found.File, object) {
				cluster.MarkCollected(object.Type, object.Namespace)
			}
		}
	}
	for _, listing := range result.Listed {
		cluster.MarkCollected(listing.Kind, listing.Namespace)
	}
	unread := map[string]bool{}
	for _, excerpt := range result.Unread {
		if !a.isPrinted(excerpt) {
			unread[excerpt.File] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(unread)) {
		a.gap("`%s` has a table or a description that was not read, since nothing says of what kind it is.", file)
	}
}

func (a *assembly) isPrinted(excerpt *kubectl.Excerpt) bool {
	return excerpt.Embedded && a.report.Outputs[excerpt.File] != nil
}

// snapshotKey is the same for two copies of a snapshot, wherever they lie.
func (p place) snapshotKey() string {
	if p.snapshot == "" {
		return ""
	}
	return path.Base(p.snapshot)
}

func (a *assembly) snapshot(p place) *evidence.Snapshot {
	snapshot := a.snapshots[p.snapshotKey()]
	if snapshot == nil {
		snapshot = &evidence.Snapshot{Folder: p.snapshot, Test: p.test}
		a.snapshots[p.snapshotKey()] = snapshot
	}
	if len(p.snapshot) < len(snapshot.Folder) {
		snapshot.Folder = p.snapshot
	}
	return snapshot
}

func (a *assembly) cluster(p place) *evidence.Cluster {
	key := [2]string{p.snapshotKey(), p.root}
	if a.clusters[key] == nil {
		a.clusters[key] = a.snapshot(p).AddCluster(cmp.Or(p.cluster, unnamedCluster), p.root)
	}
	a.clusters[key].Servable = a.clusters[key].Servable || p.crust
	return a.clusters[key]
}

// mainCluster returns the cluster that evidence is about when nothing says which: the management cluster, or else the largest.
func (a *assembly) mainCluster(snapshot *evidence.Snapshot) *evidence.Cluster {
	if len(snapshot.Clusters) == 0 {
		return a.cluster(place{snapshot: snapshot.Folder})
	}
	manages := func(c *evidence.Cluster) bool {
		return slices.Contains([]string{"host", "bootstrap"}, c.Name) || strings.Contains(c.Name, "management")
	}
	if at := slices.IndexFunc(snapshot.Clusters, manages); at >= 0 {
		return snapshot.Clusters[at]
	}
	return slices.MaxFunc(snapshot.Clusters, func(a, b *evidence.Cluster) int { return cmp.Compare(len(a.Objects), len(b.Objects)) })
}
