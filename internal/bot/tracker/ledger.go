package tracker

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// What a ledger keeps is bounded, so that an issue's body stays within GitHub's limit.
const (
	maxTallyNames     = 30
	maxRecent         = 100
	maxRecentInInbox  = 300
	maxRecentPerPlace = 4
	// maxRecentOnDefault is larger because a streak is counted in these.
	maxRecentOnDefault = 20
	// overlap is how many comments before the checkpoint are read again.
	overlap = 10
)

var duplicateOf = regexp.MustCompile(`(?im)^\s*(?:closing as (?:a )?|/)?duplicate(?: of)? (?:#|\S+/issues/)(\d+)`)

// Comment is a comment on one of the bot's issues.
type Comment struct {
	ID int64
	// Entry is set only for the bot's own comments, and Text only for people's.
	Entry              stored.Entry
	Text               string
	ByPerson, ByMember bool
	Created            time.Time
	ThumbsDown         int
}

// thread is the comments that were read, and what they add up to.
type thread struct {
	// skipped counts the comments before the first that was read.
	skipped  int
	comments []Comment
	ledger   stored.Ledger
	read     stored.Checkpoint
	// redundant lists comments that only repeat earlier ones.
	redundant []int64
	// trimmed lists comments that repeat some earlier hits, as they should be without those.
	trimmed []Comment
	// checkpointLost is set where comments before the checkpoint have gone, so that the stored ledger cannot be built on.
	checkpointLost bool
}

// Ledger returns the sum of the issue's entries, as far as they have been read.
func (i *Issue) Ledger() stored.Ledger {
	if i.thread != nil {
		return i.thread.ledger
	}
	return i.State.Ledger
}

func (i *Issue) checkpoint() stored.Checkpoint {
	if i.thread != nil {
		return i.thread.read
	}
	return i.State.Read
}

func (i *Issue) has(key string) bool {
	_, found := i.Ledger().HitTimes[key]
	return found
}

// Thread returns the comments that were read, and how many came before them. If none were, all are taken as skipped.
func (i *Issue) Thread() (skipped int, comments []Comment) {
	if i.thread == nil {
		return i.Comments, nil
	}
	return i.thread.skipped, i.thread.comments
}

// MarkOutdated has the comments read again before they are next relied on.
func (i *Issue) MarkOutdated() { i.outdated = true }

// catchUp returns the read that brings the ledger up to date, if one is needed.
func (i *Issue) catchUp() Plan {
	switch {
	case i.outdated, i.Comments != i.checkpoint().Count && i.thread == nil:
		return Plan{Read{i, max(i.State.Read.Count-overlap, 0)}}
	case i.thread != nil && i.thread.checkpointLost:
		return Plan{Read{i, 0}}
	}
	return nil
}

// readLatest is catchUp that takes nothing on trust: the count stays the same when one comment is deleted and another added.
func (i *Issue) readLatest() Plan {
	if i.thread == nil && i.Comments > 0 {
		return Plan{Read{i, max(i.State.Read.Count-overlap, 0)}}
	}
	return i.catchUp()
}

// readAll returns the read of every comment, unless they have all been read.
func (i *Issue) readAll() Plan {
	if skipped, _ := i.Thread(); skipped > 0 {
		return Plan{Read{i, 0}}
	}
	return i.catchUp()
}

// SetThread takes the issue's comments from a position on. Read from the start, they replace the stored ledger;
// otherwise they extend it.
func (i *Issue) SetThread(skipped int, comments []Comment) {
	t := &thread{skipped: skipped, comments: comments}
	if skipped > 0 {
		t.ledger, t.read = cloneLedger(i.State.Ledger), i.State.Read
		last := t.read.Count - 1 - skipped
		t.checkpointLost = last < -1 || last >= len(comments) || (last >= 0 && comments[last].ID != t.read.LastID)
	}
	counted := t.read.Count - skipped
	var notes []stored.Note
	for at, c := range comments {
		unseen := slices.DeleteFunc(slices.Clone(c.Entry.Hits), func(hit stored.Hit) bool {
			_, known := t.ledger.HitTimes[hit.Key()]
			return known
		})
		fresh := addEntry(&t.ledger, c.Entry)
		if note := c.Entry.Note; note != nil {
			fresh = !slices.ContainsFunc(notes, func(n stored.Note) bool { return sameNote(n, *note) })
			notes = append(notes, *note)
		}
		if at < counted {
			continue
		}
		if !fresh && (c.Entry.Hits != nil || c.Entry.Pass != nil || c.Entry.Note != nil) {
			t.redundant = append(t.redundant, c.ID)
		} else if len(unseen) > 0 && len(unseen) < len(c.Entry.Hits) {
			c.Entry.Hits = unseen
			t.trimmed = append(t.trimmed, c)
		}
		i.advance(&t.read, c)
	}
	t.ledger.Recent = trimRecent(t.ledger.Recent, i.State.Kind)
	i.thread, i.Comments, i.outdated = t, skipped+len(comments), false
}

func sameNote(a, b stored.Note) bool {
	return a.Kind == b.Kind && a.Since.Equal(b.Since) && a.Fingerprint == b.Fingerprint
}

func (i *Issue) advance(read *stored.Checkpoint, c Comment) {
	read.Count, read.LastID = read.Count+1, c.ID
	if !c.ByPerson {
		return
	}
	read.LastHuman = c.Created
	// GitHub hides the membership of private members, so anyone's word stands if the issue was closed on it.
	closedOnIt := read.DuplicateOf == 0 && (i.Open || !c.Created.After(i.Closed.Add(time.Minute)))
	if m := duplicateOf.FindStringSubmatch(c.Text); m != nil && (c.ByMember || closedOnIt) {
		read.DuplicateOf, _ = strconv.Atoi(m[1])
		read.DuplicateSaid = c.Created
	}
}

// addEntry reports whether the entry told the ledger anything new.
func addEntry(l *stored.Ledger, e stored.Entry) (fresh bool) {
	if e.Pass != nil && !slices.Contains(l.Passes, e.Pass.PassKey()) {
		l.Passes, fresh = append(l.Passes, e.Pass.PassKey()), true
	}
	for _, key := range e.PassOf {
		if !slices.Contains(l.Passed, key) {
			l.Passed, fresh = append(l.Passed, key), true
		}
	}
	for _, hit := range e.Hits {
		fresh = addHit(l, hit) || fresh
	}
	return fresh
}

func addHit(l *stored.Ledger, hit stored.Hit) (fresh bool) {
	key := hit.Key()
	if _, known := l.HitTimes[key]; known {
		// A step's comment has been rewritten for the finished job.
		at := slices.IndexFunc(l.Recent, func(s stored.Sighting) bool { return s.Provisional && s.Key() == key })
		if at >= 0 && !hit.Provisional {
			l.Recent[at], l.HitTimes[key] = hit.Sighting, hit.Time.Unix()
		}
		return false
	}
	if l.HitTimes == nil {
		l.HitTimes = map[string]int64{}
	}
	l.HitTimes[key] = hit.Time.Unix()
	l.Recent = append(l.Recent, hit.Sighting)
	if hit.Retried {
		l.Passed = append(l.Passed, key)
	}
	if l.First == nil || hit.Time.Before(l.First.Time) {
		l.First = &hit.Sighting
	}
	tally(&l.Tests, hit.Tests...)
	tally(&l.Jobs, hit.JobName)
	tally(&l.Images, hit.Images...)
	tally(&l.Lanes, string(hit.Lane))
	return true
}

// tally counts names. When it is full, a new name takes the place of one that was seen least.
func tally(counts *map[string]int, names ...string) {
	for _, name := range names {
		if *counts == nil {
			*counts = map[string]int{}
		}
		if _, known := (*counts)[name]; !known && len(*counts) >= maxTallyNames {
			ranked := Rank(*counts)
			delete(*counts, ranked[len(ranked)-1].Name)
		}
		(*counts)[name]++
	}
}

// Count is how often a name was seen.
type Count struct {
	Name string
	N    int
}

// Rank lists counts, largest first.
func Rank(counts map[string]int) []Count {
	ranked := make([]Count, 0, len(counts))
	for name, n := range counts {
		ranked = append(ranked, Count{name, n})
	}
	slices.SortFunc(ranked, func(a, b Count) int { return cmp.Or(b.N-a.N, cmp.Compare(a.Name, b.Name)) })
	return ranked
}

// trimRecent keeps the newest few from each place, so that one pull request's reruns cannot push the others out.
func trimRecent(sightings []stored.Sighting, kind stored.IssueKind) []stored.Sighting {
	type place struct {
		fingerprint, job string
		lane             stored.Lane
		pull             int
	}
	slices.SortFunc(sightings, newestFirst)
	room := maxRecent
	if kind == stored.Inbox {
		room = maxRecentInInbox
	}
	seen, onDefault := map[place]int{}, 0
	return slices.DeleteFunc(sightings, func(s stored.Sighting) bool {
		p := place{s.Fingerprint, s.JobName, s.Lane, s.Pull}
		if seen[p]++; s.Lane == stored.DefaultBranch && onDefault < maxRecentOnDefault {
			onDefault++
			return false
		}
		if seen[p] > maxRecentPerPlace || room == 0 {
			return true
		}
		room--
		return false
	})
}

func newestFirst(a, b stored.Sighting) int {
	return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.Job, a.Job), cmp.Compare(a.Fingerprint, b.Fingerprint))
}

func cloneLedger(l stored.Ledger) stored.Ledger {
	l.HitTimes, l.Recent = maps.Clone(l.HitTimes), slices.Clone(l.Recent)
	l.Passes, l.Passed = slices.Clone(l.Passes), slices.Clone(l.Passed)
	l.Tests, l.Jobs, l.Images, l.Lanes = maps.Clone(l.Tests), maps.Clone(l.Jobs), maps.Clone(l.Images), maps.Clone(l.Lanes)
	return l
}
