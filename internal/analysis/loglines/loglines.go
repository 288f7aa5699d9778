// Package loglines chooses the logs, and the lines of them, that say why an object is in trouble.
package loglines

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// Index finds the logs of one snapshot by what they are about.
type Index struct {
	byKind map[string][]*evidence.Log
	// histories has a kind from when it is first asked about.
	histories map[string]map[evidence.Key][]loggedHistory
	guests    []*evidence.Log
	podLogs   []*evidence.Log
	// byWord is nil until it is needed.
	byWord map[string][]Error
}

type loggedHistory struct {
	log     *evidence.Log
	history *logs.History
}

// New indexes the snapshot's logs.
func New(snapshot *evidence.Snapshot) *Index {
	x := &Index{byKind: map[string][]*evidence.Log{}, histories: map[string]map[evidence.Key][]loggedHistory{}}
	for _, log := range snapshot.Logs {
		if log.Guest != "" {
			x.guests = append(x.guests, log)
		}
		if log.Pod != nil {
			x.podLogs = append(x.podLogs, log)
		}
		for _, kind := range log.Kinds {
			x.byKind[kind] = append(x.byKind[kind], log)
		}
	}
	return x
}

func (x *Index) historiesOf(object evidence.Key) []loggedHistory {
	byObject := x.histories[object.Type]
	if byObject == nil {
		byObject = map[evidence.Key][]loggedHistory{}
		for _, log := range x.byKind[object.Type] {
			for _, history := range log.Reconciles {
				if key := HistoryKey(history); key.Type == object.Type {
					byObject[key] = append(byObject[key], loggedHistory{log, history})
				}
			}
		}
		x.histories[object.Type] = byObject
	}
	return byObject[object]
}

// HistoryKey identifies the object that a history is about. Logs spell kinds in either case, so the kind is in lower case.
func HistoryKey(history *logs.History) evidence.Key {
	return evidence.Key{Type: strings.ToLower(history.Kind), Namespace: history.Namespace, Name: history.Name}
}

// ObjectKey is the HistoryKey of the histories that are about the object.
func ObjectKey(o *evidence.Object) evidence.Key {
	return evidence.Key{Type: strings.ToLower(o.Kind), Namespace: o.Namespace, Name: o.Name}
}

// ControllerLogs lists the logs of the controllers that watch the object's kind.
func (x *Index) ControllerLogs(o *evidence.Object) []*evidence.Log {
	return slices.DeleteFunc(slices.Clone(x.byKind[strings.ToLower(o.Kind)]), func(log *evidence.Log) bool { return !sameCluster(log, o) })
}

func sameCluster(log *evidence.Log, o *evidence.Object) bool {
	return log.Pod == nil || log.Pod.Cluster == o.Cluster
}

// History returns the latest record of the object's being reconciled, and the log that holds it.
func (x *Index) History(o *evidence.Object) (log *evidence.Log, latest *logs.History) {
	for _, entry := range x.historiesOf(ObjectKey(o)) {
		if sameCluster(entry.log, o) && (latest == nil || entry.history.Last.Time.After(latest.Last.Time)) {
			log, latest = entry.log, entry.history
		}
	}
	return log, latest
}

// HasConsole reports whether the object stands for a machine.
func HasConsole(o *evidence.Object) bool {
	return strings.HasSuffix(o.Type, "Machine") || strings.HasSuffix(o.Type, "MachineInstance") || o.Type == "Node"
}

// GuestLogs lists the console and system logs of the machine that an object stands for.
func (x *Index) GuestLogs(o *evidence.Object) []*evidence.Log {
	if !HasConsole(o) {
		return nil
	}
	names := []string{o.Name, o.Str("spec", "infrastructureRef", "name"), o.Str("status", "nodeRef", "name")}
	var found []*evidence.Log
	for _, log := range x.guests {
		if slices.Contains(names, log.Guest) {
			found = append(found, log)
		}
	}
	return found
}

// ErrorLine returns the log line that best says why the object is in trouble: a Pod's last words,
// the error of a machine's console, or the last error of the object's controller.
func (x *Index) ErrorLine(o *evidence.Object) (evidence.Quote, bool) {
	if o.Type == "Pod" {
		return lastWords(o)
	}
	if log, history := x.History(o); history != nil {
		if last := len(history.Failures) - 1; last >= 0 && history.Failures[last].Next.Number == 0 {
			return log.Quote(history.Failures[last].Line), true
		}
	}
	var best evidence.Quote
	for _, log := range x.GuestLogs(o) {
		if line, ok := log.ErrorLine(); ok && log.InTail(line) && (best.File == "" || strings.Contains(log.File, "cloud-init")) {
			best = log.Quote(line)
		}
	}
	return best, best.File != ""
}
