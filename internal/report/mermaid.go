package report

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Mermaid neither wraps nor clips labels, so these fit the chart's left margin and half of its width.
const (
	chartRows      = 30
	chartLaneChars = 34
	chartTaskChars = 44
)

// Mermaid returns the timeline as a fenced Gantt chart with a section per object and the time lost in red.
// It is empty unless the timeline covers some time.
func Mermaid(timeline []verdict.Moment) string {
	rows := timelineRows(timeline, chartRows)
	if len(rows) == 0 {
		return ""
	}
	start, end := extent(rows)
	axis := "%H:%M"
	switch whole := end.Sub(start); {
	case whole < time.Second:
		return ""
	case whole < 10*time.Minute:
		axis = "%H:%M:%S"
	case whole > 24*time.Hour:
		axis = "%d %b %Hh"
	}

	var chart strings.Builder
	chart.WriteString(`%%{init: {"gantt": {"leftPadding": 230}}}%%` + "\ngantt\n")
	fmt.Fprintf(&chart, "  dateFormat YYYY-MM-DD HH:mm:ss\n  axisFormat %s\n  todayMarker off\n", axis)
	for _, lane := range lanes(rows) {
		fmt.Fprintf(&chart, "  section %s\n", chartLabel(shortObject(lane.Object), chartLaneChars))
		for _, r := range lane.Rows {
			what, tag := r.What, ""
			switch {
			case r.LostSeconds > 0:
				what, tag = r.Length+", "+what, "crit, active, " // Without "active", the label is dark on bright red.
			case r.Length == "":
				tag = "milestone, "
			}
			fmt.Fprintf(&chart, "  %s :%st%d, %s, %s\n", chartLabel(what, chartTaskChars), tag, r.Number,
				r.Time.Format(time.DateTime), r.End.Format(time.DateTime))
		}
	}
	return markup.Fence("mermaid", chart.String())
}

// shortObject fits "Kind namespace/name" to a section's label. It keeps the name's end, which tells replicas apart.
func shortObject(object string) string {
	kind, name, found := strings.Cut(markup.Line(object), " ")
	if !found || len(object) <= chartLaneChars {
		return object
	}
	kind = markup.Truncate(kind, chartLaneChars/2+1)
	return kind + " " + keepEnd(name[strings.LastIndex(name, "/")+1:], chartLaneChars-utf8.RuneCountInString(kind)-1)
}

func chartLabel(text string, most int) string {
	return markup.MermaidLabel(markup.Truncate(markup.Line(strings.ReplaceAll(text, "`", "")), most))
}
