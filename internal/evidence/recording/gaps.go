package recording

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// The most gaps of the recorder's own, and kinds in one gap, that a verdict spells out.
const maxGaps, maxKinds = 3, 6

// allGaps says what the recording lacks.
func (r *Recording) allGaps() (gaps []string) {
	say := func(format string, args ...any) { gaps = append(gaps, fmt.Sprintf(format, args...)) }
	switch {
	case r.first.IsZero():
		say("`%s` is a recording with nothing in it.", r.file)
	case !r.ended && r.exit.line == 0:
		say("`%s` ends at %s UTC without its last record: the recorder was killed, or is still running.", r.file, r.last.Format(time.TimeOnly))
	}
	if r.unreadable > 0 {
		say("`%s` has lines that are not records, %d in all. They were skipped.", r.file, r.unreadable)
	}
	for _, dropped := range [...][2]string{
		{DroppedOutput, "the command's output"}, {DroppedHistory, "events and the earlier states of objects"},
		{DroppedObjects, "the objects that last changed"}, {DroppedLogs, "container logs"},
	} {
		if until := r.dropped[dropped[0]]; !until.IsZero() {
			say("`%s` reached its size limit, and dropped %s before %s UTC. `--max-size` raises the limit.",
				r.file, dropped[1], until.Format(time.TimeOnly))
		}
	}
	for _, c := range r.clusters {
		if kinds, reason := c.missingKinds(); kinds != "" {
			say("The recorder could not list %s in `%s`: %s.", kinds, c.name, strings.TrimSuffix(reason, "."))
		}
	}
	for _, gap := range r.gaps[:min(len(r.gaps), maxGaps)] {
		gaps = append(gaps, gap.body)
	}
	if len(r.gaps) > maxGaps {
		say("`%s` tells of %d more things that were not recorded, in its `gap` records.", r.file, len(r.gaps)-maxGaps)
	}
	return gaps
}

// missingKinds names the kinds that were never listed, or in one namespace alone, and gives the reason for the first.
func (c *cluster) missingKinds() (kinds, reason string) {
	missing := maps.Clone(c.unlisted)
	only := ""
	for subject := range c.listed {
		delete(missing, Subject{Kind: subject.Kind, Group: subject.Group})
		if _, everywhere := c.listed[Subject{Kind: subject.Kind, Group: subject.Group}]; !everywhere {
			only = subject.Namespace
		}
	}
	var names []string
	// The core group, which matters most, sorts first.
	for _, subject := range slices.SortedFunc(maps.Keys(missing), func(a, b Subject) int {
		return strings.Compare(a.Group+" "+a.Kind, b.Group+" "+b.Kind)
	}) {
		if names = append(names, subject.Kind); reason == "" {
			reason = missing[subject].body
		}
	}
	if len(names) > maxKinds {
		names = append(names[:maxKinds], fmt.Sprintf("%d more kinds", len(names)-maxKinds))
	}
	if only != "" {
		names = append(names, "anything outside the namespace `"+only+"`")
		if reason == "" {
			reason = "it is forbidden"
		}
	}
	return strings.Join(names, ", "), reason
}
