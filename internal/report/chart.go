package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Across the chart, lengths are percentages of its width, chosen so that nothing overlaps on a phone. Down it, they are pixels.
const (
	markerWidth = 6
	labelWidth  = 30
	trackHeight = 26
	mostTicks   = 5
)

// chart is the timeline laid out for the HTML page.
type chart struct {
	Day   string
	Rows  []row
	Ticks []axisTick
	// Lanes is empty if everything happened at once.
	Lanes []chartLane
}

type axisTick struct {
	X     percent
	Label string
}

type chartLane struct {
	Object string
	Height int
	Marks  []mark
}

// mark is a row's numbered marker and, for a span, its bar.
type mark struct {
	row
	X, Width percent
	// Y is the middle of its track.
	Y int
	// The label of a span starts at LabelX, or ends there if LabelBefore is set.
	LabelX      percent
	LabelBefore bool
}

type percent float64

func (p percent) String() string {
	return fmt.Sprintf("%.2f%%", float64(p))
}

// newChart returns nil for an empty timeline.
func newChart(timeline []verdict.Moment) *chart {
	rows := timelineRows(timeline, len(timeline))
	if len(rows) == 0 {
		return nil
	}
	c := &chart{Day: day(rows[0].Time), Rows: rows}
	start, end := extent(rows)
	if end.Sub(start) < time.Second {
		return c
	}
	position := func(t time.Time) percent { return percent(100 * t.Sub(start).Seconds() / end.Sub(start).Seconds()) }

	step, layout := tickStep(end.Sub(start))
	for t := start.Add(step - 1).Truncate(step); !t.After(end) && len(c.Ticks) < mostTicks; t = t.Add(step) {
		c.Ticks = append(c.Ticks, axisTick{position(t), t.Format(layout)})
	}
	for _, lane := range lanes(rows) {
		c.Lanes = append(c.Lanes, layOut(lane, position))
	}
	return c
}

// tickStep chooses a round interval for the axis, and how to write its times.
func tickStep(whole time.Duration) (step time.Duration, layout string) {
	for _, unit := range []struct {
		size   time.Duration
		counts []int
		layout string
	}{
		{time.Second, []int{1, 2, 5, 10, 15, 30}, time.TimeOnly},
		{time.Minute, []int{1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720}, "15:04"},
	} {
		for _, n := range unit.counts {
			if step = time.Duration(n) * unit.size; whole < mostTicks*step {
				return step, unit.layout
			}
		}
	}
	const oneDay = 24 * time.Hour
	return (whole/mostTicks/oneDay + 1) * oneDay, "Jan 2"
}

// layOut puts each mark on the first of the lane's tracks that has room for it.
func layOut(l lane, position func(time.Time) percent) chartLane {
	out := chartLane{Object: l.Object}
	var takenUntil []percent
	for _, r := range l.Rows {
		m := mark{row: r, X: position(r.Time), Width: position(r.End) - position(r.Time)}
		left, right := m.X, m.X+m.Width
		switch {
		case r.Length == "":
		case m.Width >= labelWidth:
			m.LabelX = left
		case right+labelWidth <= 100:
			m.LabelX, right = right, right+labelWidth
		default:
			m.LabelX, m.LabelBefore, left = left, true, left-labelWidth
		}
		track := slices.IndexFunc(takenUntil, func(taken percent) bool { return taken <= left })
		if track < 0 {
			track, takenUntil = len(takenUntil), append(takenUntil, 0)
		}
		takenUntil[track] = right + markerWidth
		m.Y = track*trackHeight + trackHeight/2
		out.Marks = append(out.Marks, m)
	}
	out.Height = len(takenUntil) * trackHeight
	return out
}
