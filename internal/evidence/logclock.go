package evidence

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

const (
	// zoneStep is what the offsets of time zones are multiples of, nearly all.
	zoneStep = 30 * time.Minute
	// clockSlack is less than any zone's offset, and more than collecting a snapshot takes.
	clockSlack = 25 * time.Minute
	// startSlack is how long a program may take to write its first line.
	startSlack = 2 * time.Minute
	// reconcileSlack is how long a controller may take to see a new object.
	reconcileSlack = 10 * time.Second
)

// checkClock deals with a log that has no times, or whose times name no zone and cannot be UTC.
// It moves them where the snapshot shows the zone, and else forgets them.
// ofObjects is the latest time in the snapshot's objects.
func (s *Snapshot) checkClock(log *Log, ofObjects, testsEnd time.Time) {
	if log.End.IsZero() && log.Lines > 0 && log.Doubt == "" {
		log.Doubt = "its lines have no times that could be read"
	}
	if !log.Zoneless || !log.Dated() || log.End.IsZero() || !s.misfits(log, ofObjects, testsEnd) {
		return
	}
	if offset := s.zoneOffset(log); offset != 0 {
		if log.Shift(-offset); !s.misfits(log, ofObjects, testsEnd) {
			return
		}
	}
	log.ForgetTimes()
	log.Doubt, log.Misdated = "its times do not fit the snapshot's, and may be in another zone", true
}

func (s *Snapshot) misfits(log *Log, ofObjects, testsEnd time.Time) bool {
	if log.Pod != nil && log.Start.Before(log.Pod.Created().Add(-clockSlack)) && !log.Pod.isStatic() {
		return true
	}
	last := Latest(ofObjects, testsEnd).Add(clockSlack)
	switch {
	case ofObjects.IsZero():
		return false
	case s.Stamped || !testsEnd.IsZero():
		return log.End.After(last) || s.predatesObjects(log)
	}
	// With no end in sight, a log may well go on after the last change to any object.
	return log.Start.After(last) && s.zoneOffset(log) != 0 || s.predatesObjects(log)
}

// zoneOffset returns the whole zones by which the log starts after its container, or first speaks of objects after their creation.
func (s *Snapshot) zoneOffset(log *Log) time.Duration {
	if started := log.containerStart(); !started.IsZero() {
		if offset, whole := inZones(log.Start.Sub(started), startSlack); whole {
			return offset
		}
	}
	votes := map[time.Duration]int{}
	var best time.Duration
	for _, history := range log.Reconciles {
		if created := s.createdAt(history); !created.IsZero() {
			if offset, whole := inZones(history.First.Sub(created), reconcileSlack); whole {
				if votes[offset]++; votes[offset] > votes[best] {
					best = offset
				}
			}
		}
	}
	return best
}

// inZones rounds a lag to a zone's offset, and reports whether it is near one.
func inZones(lag, slack time.Duration) (time.Duration, bool) {
	const widest = 14 * time.Hour
	offset := lag.Round(zoneStep)
	return offset, (lag-offset).Abs() < slack && offset.Abs() <= widest
}

// predatesObjects reports whether the log last speaks of most of its objects before they were created.
func (s *Snapshot) predatesObjects(log *Log) bool {
	balance := 0
	for _, history := range log.Reconciles {
		switch created := s.createdAt(history); {
		case created.IsZero() || history.Last.Time.IsZero():
		case history.Last.Time.Before(created.Add(-clockSlack)):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// createdAt returns when the object of a history was created, or the zero time.
func (s *Snapshot) createdAt(history *logs.History) time.Time {
	if s.byLoggedKey == nil {
		s.byLoggedKey = map[Key]*Object{}
		s.eachObject(func(o *Object) { s.byLoggedKey[Key{strings.ToLower(o.Kind), o.Namespace, o.Name}] = o })
	}
	if object := s.byLoggedKey[Key{history.Kind, history.Namespace, history.Name}]; object != nil {
		return object.Created()
	}
	return time.Time{}
}

// isStatic reports whether the Pod mirrors one that the kubelet runs by itself, and that may be older.
func (o *Object) isStatic() bool {
	return o.Get("metadata", "annotations", "kubernetes.io/config.mirror") != nil || o.Owner != nil && o.Owner.Type == "Node"
}

// containerStart returns when the container that wrote the log started, or the zero time.
func (l *Log) containerStart() time.Time {
	if l.Pod == nil {
		return time.Time{}
	}
	statuses := l.Pod.Items("status", "containerStatuses")
	for _, status := range statuses {
		switch {
		case status.Str("name") != l.Container && len(statuses) > 1:
		case l.Previous:
			return status.Time("lastState", "terminated", "startedAt")
		default:
			return Latest(status.Time("state", "running", "startedAt"), status.Time("state", "terminated", "startedAt"))
		}
	}
	return time.Time{}
}
