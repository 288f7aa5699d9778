package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/archive"
)

const (
	// maxHeld bounds the memory that a recording takes. One of the default size stays below it.
	maxHeld = 1536 << 20
	// entrySize is what a record takes beside its text.
	entrySize   = 64
	longestLine = 4 * MaxBody
)

// Recording is a recording that has been read.
type Recording struct {
	file string
	// first and last bound the recorder's own clock. Log lines may be older.
	first, last time.Time
	// start and exit are those of the command. Their line is 0 where there is none.
	start, exit entry
	exitStatus  string
	ended       bool
	output      []entry
	clusters    []*cluster
	gaps        []entry
	dropped     map[string]time.Time
	// unreadable counts the lines that are not records.
	unreadable int
}

// entry is a record without what its place already says.
type entry struct {
	time time.Time
	line int
	body string
}

// cluster is all that was recorded of one cluster.
type cluster struct {
	name string
	// up is when it first answered, and left when it was given up, if it was.
	up, left time.Time
	outages  []outage
	listed   map[Subject]time.Time
	unlisted map[Subject]entry
	// histories, events and runs are by the records' subject.
	histories map[string]*history
	events    map[string][]entry
	runs      map[string]*run
}

// outage is a time without an API server. Until is zero if it never came back.
type outage struct {
	entry
	until time.Time
}

// Read reads a recording. With an error it also returns what came before that, if anything did.
func Read(file string, from io.Reader) (*Recording, error) {
	r := &Recording{file: file, dropped: map[string]time.Time{}}
	lines := bufio.NewReaderSize(from, longestLine)
	for number, held := 1, 0; ; number++ {
		data, err := lines.ReadSlice('\n')
		// A last line counts without its line break, unless the file was cut there. No record fills the buffer.
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended && !errors.Is(err, bufio.ErrBufferFull) {
			return r, err
		}
		line := bytes.TrimRight(data, "\r\n")
		if number > 1 {
			r.add(number, line)
		} else if format := strings.TrimPrefix(string(line), magic); format != version {
			return nil, fmt.Errorf("it is a recording of format %.20q, and this flaketriage reads format %s; use a newer one", format, version)
		}
		if ended {
			return r, nil
		}
		if held += len(data) + entrySize; held > maxHeld {
			return r, archive.LimitError(fmt.Sprintf("its records take more than %d MiB", maxHeld>>20))
		}
	}
}

func validText(data []byte) string {
	// ToValidUTF8 is many times slower at finding that there is nothing to do.
	if utf8.Valid(data) {
		return string(data)
	}
	return string(bytes.ToValidUTF8(data, []byte("\uFFFD")))
}

// cutBody parts a line after its fourth tab.
func cutBody(line []byte) (head, body []byte) {
	body = line
	for range 4 {
		_, body, _ = bytes.Cut(body, []byte("\t"))
	}
	return line[:len(line)-len(body)], body
}

func (r *Recording) add(number int, line []byte) {
	head, body := cutBody(line)
	record, ok := Parse(validText(head))
	if !ok {
		if len(line) > 0 {
			r.unreadable++
		}
		return
	}
	e := entry{time: record.Time, line: number}
	// A log's text is copied once, by its run.
	if record.Type != Log {
		e.body = validText(body)
	}
	if r.last = evidence.Latest(r.last, e.time); record.Type != Log && record.Type != Dropped {
		r.first = evidence.Earliest(r.first, e.time)
	}
	switch record.Type {
	case Start:
		r.start = e
	case Output:
		r.output = append(r.output, e)
	case Exit:
		r.exit, r.exitStatus = e, record.Subject
	case End:
		r.ended = true
	case Gap:
		r.gaps = append(r.gaps, e)
	case Dropped:
		r.dropped[record.Subject] = evidence.Latest(r.dropped[record.Subject], e.time)
	default:
		if record.Cluster != "" {
			r.cluster(record.Cluster).add(record, e, head, body)
		}
	}
}

// maxClusters bounds the search by name. The records of any more go to the last.
const maxClusters = 200

func (r *Recording) cluster(name string) *cluster {
	for i, c := range r.clusters {
		if c.name == name || i == maxClusters {
			return c
		}
	}
	c := &cluster{
		name: name, listed: map[Subject]time.Time{}, unlisted: map[Subject]entry{},
		histories: map[string]*history{}, events: map[string][]entry{}, runs: map[string]*run{},
	}
	r.clusters = append(r.clusters, c)
	return c
}

func (c *cluster) add(record Record, e entry, head, body []byte) {
	if record.Type != Log {
		c.up = evidence.Earliest(c.up, e.time)
	}
	switch record.Type {
	case Up:
		if last := len(c.outages) - 1; last >= 0 && c.outages[last].until.IsZero() {
			c.outages[last].until = e.time
		}
	case Down:
		c.outages = append(c.outages, outage{entry: e})
	case Left:
		c.left = e.time
	case Listed:
		subject := parseSubject(record.Subject)
		c.listed[subject] = evidence.Earliest(c.listed[subject], e.time)
	case Unlisted:
		c.unlisted[parseSubject(record.Subject)] = e
	case Object, Deleting, Deleted:
		h := c.histories[record.Subject]
		if h == nil {
			h = &history{subject: parseSubject(record.Subject)}
			c.histories[record.Subject] = h
		}
		h.states = append(h.states, state{entry: e, typ: record.Type})
	case Event:
		c.events[record.Subject] = append(c.events[record.Subject], e)
	case Opened, Log:
		log := c.runs[record.Subject]
		if log == nil {
			log = &run{source: parseSource(record.Subject), opened: e.time}
			c.runs[record.Subject] = log
		}
		if log.opened = evidence.Earliest(log.opened, e.time); record.Type == Log {
			stamp, _, _ := bytes.Cut(head, []byte("\t"))
			log.add(e, stamp, body)
		}
	}
}

// countUntil returns how many of the entries, which are in order of time, are no later than a moment.
func countUntil(entries []entry, moment time.Time) int {
	count, _ := slices.BinarySearchFunc(entries, moment, func(e entry, moment time.Time) int { return cmp.Or(e.time.Compare(moment), -1) })
	return count
}

// outageAt returns the outage that a moment lies in, or nil.
func (c *cluster) outageAt(moment time.Time) *outage {
	for i, o := range c.outages {
		if !o.time.After(moment) && (o.until.IsZero() || o.until.After(moment)) {
			return &c.outages[i]
		}
	}
	return nil
}

// hasLeft reports whether the cluster had been given up by a moment. One that was deleted had by the time that it fell silent.
func (c *cluster) hasLeft(moment time.Time) bool {
	if c.left.IsZero() {
		return false
	}
	last := c.outageAt(moment)
	return !c.left.After(moment) || last != nil && last.until.IsZero()
}
