package report

import (
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/triage/verdict"
)

// row is a moment of the timeline, as every format shows it.
type row struct {
	verdict.Moment
	// Number counts from 1.
	Number int
	// Clock is the time of day, with the date where that differs from the row above.
	Clock string
	// Length is "9m 44s lost" or "over 9m 44s" for a span, and empty for an instant.
	Length string
}

// timelineRows returns at most the given number of rows, in order of time.
// Where it must choose, it keeps the time lost, then the start and the end of the story.
func timelineRows(moments []verdict.Moment, most int) []row {
	moments = slices.DeleteFunc(slices.Clone(moments), func(m verdict.Moment) bool { return m.Time.IsZero() })
	slices.SortStableFunc(moments, func(a, b verdict.Moment) int { return a.Time.Compare(b.Time) })

	kept := make([]bool, len(moments))
	keep := func(i int) {
		if most > 0 && !kept[i] {
			kept[i] = true
			most--
		}
	}
	for i, m := range moments {
		if m.LostSeconds > 0 {
			keep(i)
		}
	}
	for i := range moments {
		keep(i)
		keep(len(moments) - 1 - i)
	}

	var rows []row
	for i, m := range moments {
		if !kept[i] {
			continue
		}
		m.Time, m.End = m.Time.UTC(), m.End.UTC()
		if m.End.Before(m.Time) {
			m.End = m.Time
		}
		r := row{Moment: m, Number: len(rows) + 1, Clock: m.Time.Format(time.TimeOnly), Length: length(m)}
		if len(rows) > 0 && day(rows[len(rows)-1].Time) != day(m.Time) {
			r.Clock = m.Time.Format("Jan 2 ") + r.Clock
		}
		rows = append(rows, r)
	}
	return rows
}

func length(m verdict.Moment) string {
	switch {
	case m.LostSeconds > 0:
		return seconds(m.LostSeconds) + " lost"
	case m.End.Sub(m.Time) >= time.Second:
		return "over " + Duration(m.End.Sub(m.Time))
	}
	return ""
}

func day(t time.Time) string {
	return t.Format(time.DateOnly)
}

// lane is the rows about one object.
type lane struct {
	Object string
	Rows   []row
}

// lanes groups rows by object, in order of first appearance.
func lanes(rows []row) []lane {
	var list []lane
	index := map[string]int{}
	for _, r := range rows {
		i, seen := index[r.Object]
		if !seen {
			i, index[r.Object] = len(list), len(list)
			list = append(list, lane{Object: r.Object})
		}
		list[i].Rows = append(list[i].Rows, r)
	}
	return list
}

// extent returns when the first of the rows begins and the last one ends.
func extent(rows []row) (start, end time.Time) {
	return rows[0].Time, slices.MaxFunc(rows, func(a, b row) int { return a.End.Compare(b.End) }).End
}
