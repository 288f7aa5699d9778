package load

import (
	"maps"
	"slices"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// Finish joins what was read. Its result does not depend on the order of the files.
func (l *loader) Finish() *evidence.Report {
	for cluster, texts := range l.texts {
		for _, doc := range texts.Objects() {
			before := len(cluster.Objects)
			l.add(cluster, doc, doc, "", 0, place{})
			for _, object := range cluster.Objects[before:] {
				object.FromText = true
			}
		}
		for _, listing := range texts.Listed() {
			cluster.MarkCollected(listing.Kind, listing.Namespace)
		}
	}
	report := &l.report
	report.Results = testlog.Merge(l.results...)
	report.Gaps = append(report.Gaps, report.Results.Gaps...)
	for _, folder := range slices.Sorted(maps.Keys(l.snapshots)) {
		snapshot := l.snapshots[folder]
		snapshot.Link()
		for _, cluster := range snapshot.Clusters {
			if snapshot.Late && cluster.Path == "" {
				cluster.Name = "host"
			}
		}
		attachLogs(snapshot, l.logs[snapshot])
		snapshot.SettleTime(report.Results.End)
		report.Snapshots = append(report.Snapshots, snapshot)
	}
	return report
}
