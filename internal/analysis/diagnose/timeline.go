package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// timelineCauses is how many causes share the timeline before it stops being one story.
const timelineCauses = 2

func timeline(failures []*failure, shown []*suspect) []verdict.Moment {
	var moments []verdict.Moment
	var told []*failure
	for _, s := range shown[:min(len(shown), timelineCauses)] {
		moments, told = slices.Concat(moments, s.moments(), s.transitions(s.chain())), appendNew(told, s.failure)
	}
	if len(told) == 0 {
		told = failures[:min(len(failures), timelineCauses)]
	}
	for _, f := range told {
		moments = slices.Concat(moments, f.bounds(), f.transitions(nil))
	}
	var distinct []verdict.Moment
	for _, moment := range moments {
		// A year before this one is a stand-in for a log line's missing year.
		if moment.Time.Year() > 2000 {
			distinct = appendNew(distinct, moment)
		}
	}
	slices.SortStableFunc(distinct, func(a, b verdict.Moment) int { return a.Time.Compare(b.Time) })
	return distinct
}

func (f *failure) bounds() []verdict.Moment {
	var moments []verdict.Moment
	if f.Test != nil {
		source := "job log"
		if f.Test.FromReport {
			source = "JUnit"
		}
		if f.recorded() {
			source = recordingSource
		}
		moments = append(moments,
			verdict.Moment{Time: f.Test.Start, Object: "Test " + f.Test.Name, What: "Starts", Source: source},
			verdict.Moment{Time: f.Test.End, Object: "Test " + f.Test.Name, What: "Fails", Source: source})
	}
	if snapshot := f.Graph.Snapshot; snapshot.Stamped && !f.recorded() {
		moments = append(moments, verdict.Moment{Time: snapshot.Time, Object: "Snapshot", What: "Is collected", Source: "collector"})
	}
	return moments
}

func (s *suspect) moments() []verdict.Moment {
	var moments []verdict.Moment
	chain := s.chain()
	for i, o := range chain {
		// The links between the ends mostly appear together, and would drown the story.
		if len(o.Versions) == 0 && (i == 0 || i >= len(chain)-2) && (s.Start.IsZero() || !o.Created().Before(s.Start.Add(-time.Minute))) {
			moments = append(moments, verdict.Moment{Time: o.Created(), Object: o.String(), What: "Is created", Source: "metadata"})
		}
	}
	lane := "Run"
	if subject := s.subject(); subject != nil {
		lane = subject.String()
	} else if s.ofTest() {
		lane = "Test " + s.Test.Name
	}
	for _, proof := range s.proofs() {
		// The test's failure and a recording's states have rows of their own.
		elsewhere := proof.Clock == "job log" && !s.ofTest() || proof.Clock == recordingSource
		if elsewhere || proof.shows == errorBefore || proof.shows == logEnd {
			continue
		}
		moment := verdict.Moment{Time: proof.Time, Object: cmp.Or(s.speaker(proof.File, proof.Line), lane), What: excerpt(proof.shows, "", maxWhy), Source: proof.Clock}
		if s.finding == nil {
			moment.What = code(excerpt(logs.Message(proof.Text), "", maxWhy))
		}
		if proof.Count > 1 && !proof.First.IsZero() && proof.First.Before(proof.Time) {
			moment.Time, moment.End, moment.What = proof.First, proof.Time, fmt.Sprintf("%s (%d times)", moment.What, proof.Count)
		}
		moments = append(moments, moment)
	}
	if s.finding != nil && s.finding.Lost != nil {
		lost := s.finding.Lost
		moments = append(moments, verdict.Moment{
			Time: lost.From, End: lost.To, Object: lane, What: excerpt(lost.What, "", maxWhy), Source: "derived", LostSeconds: int(lost.To.Sub(lost.From).Seconds()),
		})
	}
	return moments
}

// speaker names the object that a line of a file belongs to, or returns "".
func (f *failure) speaker(file string, line int) string {
	var nearest *object
	for _, cluster := range f.Graph.Snapshot.Clusters {
		for _, o := range slices.Concat(cluster.Objects, cluster.Uncollected) {
			if slices.ContainsFunc(o.Events, func(e *evidence.Event) bool { return e.Line == line && e.File == file }) {
				return o.String()
			}
			// In a recording each state has one line, among those of all else.
			if slices.ContainsFunc(o.Versions, func(v evidence.Version) bool { return v.Node != nil && v.Node.File == file && v.Node.Line == line }) {
				return o.String()
			}
			if o.Node != nil && len(o.Versions) == 0 && o.File == file && o.Line <= line && (nearest == nil || o.Line > nearest.Line) {
				nearest = o
			}
		}
	}
	for _, log := range f.Graph.Snapshot.Logs {
		if log.File == file && log.Pod != nil && log.Guest == "" && log.Keeps(line) {
			return log.Pod.String()
		}
	}
	if nearest == nil {
		return ""
	}
	return nearest.String()
}
