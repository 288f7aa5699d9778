package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// SettleTime gives a snapshot without a timestamp the latest time in it, its logs their year and zone,
// and its ages their times. Call it last, when the logs have their Pods. testsEnd may be zero.
func (s *Snapshot) SettleTime(testsEnd time.Time) {
	if !s.Stamped {
		s.eachObject(func(o *Object) { s.Time = Latest(s.Time, Latest(o.LastChange(), o.timeByAge())) })
	}
	near, ofObjects := cmp.Or(s.Time, testsEnd), s.Time
	if near.IsZero() {
		near = s.lastDatedLine()
	}
	for _, log := range s.Logs {
		if near := cmp.Or(near, log.End); !near.IsZero() {
			log.SetYear(near)
		}
		s.checkClock(log, ofObjects, testsEnd)
		if !s.Stamped && log.Pod != nil && log.Dated() {
			s.Time = Latest(s.Time, log.End)
		}
	}
	s.dateAges(testsEnd)
}

func (s *Snapshot) lastDatedLine() (latest time.Time) {
	for _, log := range s.Logs {
		if log.Dated() {
			latest = Latest(latest, log.End)
		}
	}
	return latest
}

func (s *Snapshot) eachObject(visit func(*Object)) {
	for _, cluster := range s.Clusters {
		for _, object := range slices.Concat(cluster.Objects, cluster.Uncollected) {
			visit(object)
		}
	}
}

// LastChange returns the latest time that the object or its events state.
func (o *Object) LastChange() time.Time {
	latest := Latest(o.Created(), o.Seen)
	for _, condition := range o.Items("status", "conditions") {
		latest = Latest(latest, Latest(condition.Time("lastTransitionTime"), condition.Time("lastHeartbeatTime")))
	}
	for _, container := range o.Items("status", "containerStatuses") {
		latest = Latest(latest, Latest(container.Time("state", "running", "startedAt"), container.Time("lastState", "terminated", "finishedAt")))
	}
	if len(o.Events) > 0 {
		latest = Latest(latest, o.Events[len(o.Events)-1].Last)
	}
	return latest
}

// timeByAge returns a time before which the object's text cannot have been printed: something that is dated, plus its age.
func (o *Object) timeByAge() time.Time {
	var latest time.Time
	created := Earliest(o.Time("metadata", "creationTimestamp"), o.Time("status", "startTime"))
	if created.IsZero() || o.Printed && !o.Seen.IsZero() {
		return latest
	}
	for _, state := range append([]*Object{o}, o.Earlier...) {
		if age, known := state.statedAge(); known && state.Printed == o.Printed {
			latest = Latest(latest, created.Add(age))
		}
	}
	// A description lists only the events of this very object. All but the scheduler's came after its start.
	for _, event := range o.Events {
		described := o.FromText && event.File == cmp.Or(o.Get("status", "startTime"), o.Get("metadata", "creationTimestamp")).File
		if described && event.aged && event.Reason != "FailedScheduling" && event.Reason != "NotTriggerScaleUp" {
			latest = Latest(latest, created.Add(event.firstAge))
		}
	}
	return latest
}

// dateAges turns the ages in kubectl's text into times. Where nothing in the snapshot ties an age to a time,
// the text is taken to have been collected as the tests ended.
func (s *Snapshot) dateAges(testsEnd time.Time) {
	const sameRun = time.Hour
	var aged []*Object
	tied := s.Stamped
	s.eachObject(func(o *Object) {
		tied = tied || !o.timeByAge().IsZero()
		if o.FromText && !o.Printed || slices.ContainsFunc(o.Events, func(e *Event) bool { return e.aged && e.Last.IsZero() }) {
			aged = append(aged, o)
		}
	})
	if len(aged) > 0 && !tied && (s.Time.IsZero() || testsEnd.Sub(s.Time) < sameRun) {
		s.Time = Latest(s.Time, testsEnd)
	}
	for _, o := range aged {
		if o.FromText && !o.Printed {
			o.Seen = s.Time
		}
		for _, event := range o.Events {
			event.Date(cmp.Or(o.Cluster.printed[event.File], s.Time))
		}
		slices.SortFunc(o.Events, (*Event).compare)
	}
}

// notePrinting learns when a table of events was printed from one of them whose true time its Pod states.
// A collector goes on for a while after it has listed the events, so the snapshot's time would date them all too late.
func (c *Cluster) notePrinting(o *Object, event *Event) {
	// kubectl gives older ages in whole minutes.
	const exact = 10 * time.Minute
	if !event.aged || !event.Last.IsZero() || event.lastAge >= exact {
		return
	}
	var happened time.Time
	if scheduled := o.Condition("PodScheduled"); event.Reason == "Scheduled" && scheduled.Status == "True" {
		happened = scheduled.Since
	} else if name, created := strings.CutPrefix(event.Message, "Created pod: "); created && c.Get("Pod", o.Namespace, name) != nil {
		happened = c.Get("Pod", o.Namespace, name).Time("metadata", "creationTimestamp")
	}
	if !happened.IsZero() {
		// The event of an earlier Pod of the same name gives too late a time.
		c.printed[event.File] = Earliest(c.printed[event.File], happened.Add(event.lastAge))
	}
}
