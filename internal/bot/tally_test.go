package bot_test

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// tally is the story's own account of what happened. It shares no code with the bot, and reads a digest as people do.
type tally struct {
	attempts []talliedAttempt
	hits     []talliedHit
	wrong    map[int][]string
	// Hits of forwarded are filed under forwardedTo from a week on.
	forwarded, forwardedTo string
	forwardedFrom          int
}

type talliedAttempt struct {
	week                      int
	failed, soft, onMain      bool
	unexplained, lacksCluster bool
}

type talliedHit struct {
	// name is the cause's component, and empty for a failure without a cause.
	name                        string
	week, attempt, pull, second int
	// blamed is set where the pull request's comment said that it was at fault.
	identified, blamed bool
}

func (b *tally) enter(week int, pull *fake.Pull, stayedGreen bool, minutes int, causes []verdict.Cause) {
	a := talliedAttempt{week: week, failed: len(causes) > 0, soft: stayedGreen && len(causes) > 0, onMain: pull == nil}
	for _, c := range causes {
		hit := talliedHit{name: strings.Join(c.Components, ""), week: week, attempt: len(b.attempts), second: minutes * 60 / len(causes)}
		if pull != nil {
			hit.pull = pull.Number
		}
		hit.identified = c.Rule != ""
		a.unexplained, a.lacksCluster = a.unexplained || c.Rule == "", hit.name == ""
		b.hits = append(b.hits, hit)
	}
	b.attempts = append(b.attempts, a)
}

// markBlamed marks a pull request's hits.
func (b *tally) markBlamed(pull int) {
	for i, h := range b.hits {
		if h.pull == pull {
			b.hits[i].blamed = true
		}
	}
}

func (b *tally) markedWrong(week, pull int) {
	if b.wrong == nil {
		b.wrong = map[int][]string{}
	}
	b.wrong[week] = append(b.wrong[week], fmt.Sprint("#", pull))
}

func (b *tally) forward(from, to verdict.Cause, week int) {
	b.forwarded, b.forwardedTo, b.forwardedFrom = from.Components[0], to.Components[0], week
}

// filedUnder names the cause that a hit counts for, as of a week.
func (b *tally) filedUnder(h talliedHit, week int) string {
	if h.name == b.forwarded && week >= b.forwardedFrom {
		return b.forwardedTo
	}
	return h.name
}

func countOf[Item any](items []Item, match func(Item) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

func (b *tally) count(week int, match func(talliedAttempt) bool) int {
	return countOf(b.attempts, func(a talliedAttempt) bool { return a.week == week && match(a) })
}

func (b *tally) totals(week int) (runs, failed, rate int) {
	runs, failed = b.count(week, func(talliedAttempt) bool { return true }), b.count(week, func(a talliedAttempt) bool { return a.failed })
	return runs, failed, share(failed, runs)
}

func share(part, whole int) int { return int(math.Round(100 * float64(part) / float64(whole))) }

// check compares every count in a week's digest with the tally.
func (b *tally) check(w *world, week int) {
	w.t.Helper()
	year, number := monday.Add(time.Duration(week) * 7 * day).ISOWeek()
	text := visible(w.issue(fmt.Sprintf("digest %d-W%02d", year, number)).Body)
	w.want(text, slices.Concat(b.headline(week), b.table(w, week, text), b.notes(week))...)
	b.checkSilences(w, week, text)
}

func (b *tally) headline(week int) []string {
	runs, failed, rate := b.totals(week)
	onMain, redOnMain := b.count(week, func(a talliedAttempt) bool { return a.onMain }), b.count(week, func(a talliedAttempt) bool { return a.onMain && a.failed })
	want := []string{
		fmt.Sprintf("**%d of %d e2e runs failed (%d%%", failed, runs, rate), fmt.Sprintf("`main` passed %d of %d", onMain-redOnMain, onMain),
		ifAny(b.count(week, func(a talliedAttempt) bool { return a.soft }), "counting %d that stayed green", "stayed green"), "!No hit is on record",
	}
	var rates []string
	for earlier := max(week-7, 0); earlier <= week; earlier++ {
		_, _, rate := b.totals(earlier)
		rates = append(rates, strconv.Itoa(rate))
	}
	if week > 0 {
		_, _, before := b.totals(week - 1)
		want = append(want, "` "+strings.Join(rates, ", ")+"%.", "bar ["+strings.Join(rates, ", ")+"]", map[bool]string{false: fmt.Sprintf("from %d%%)", before), true: "as before"}[before == rate])
	}
	return want
}

// ifAny wants a count to be shown or, if it is 0, its sentence to be absent.
func ifAny(n int, format, otherwiseAbsent string) string {
	if n == 0 {
		return "!" + otherwiseAbsent
	}
	return fmt.Sprintf(format, n)
}

var tableRow = regexp.MustCompile(`(?m)^\| \W?([a-zTU]\w+)[^|]* \| (\d+\.\d) \|(.*)\|[^|]*\|$`)

func (b *tally) table(w *world, week int, text string) (want []string) {
	w.t.Helper()
	seconds, hits, pulls := map[string]int{}, map[string]int{}, map[string]map[int]bool{}
	for _, h := range slices.DeleteFunc(slices.Clone(b.hits), func(h talliedHit) bool { return h.week != week }) {
		row := b.rowOf(w, h)
		if seconds[row], hits[row] = seconds[row]+h.second, hits[row]+1; pulls[row] == nil {
			pulls[row] = map[int]bool{0: true}
		}
		pulls[row][h.pull] = true
	}
	want = append(want, ifAny(hits["own"], "%d more hit", "more hit"))
	if hits["own"] > 0 {
		want = append(want, fmt.Sprintf("(%.1f hours)", float64(seconds["own"])/3600))
	}
	delete(seconds, "own")
	lost, wantRows, gotRows := 0, map[string]string{}, map[string]string{}
	for row, n := range seconds {
		before := fmt.Sprintf(" (%d)", countOf(b.hits, func(h talliedHit) bool { return h.week == week-1 && b.filedUnder(h, week) == row }))
		lost, wantRows[row] = lost+n, fmt.Sprintf("%.1f %d%s | %d ", float64(n)/3600, hits[row], map[bool]string{true: before}[row != "Unexplained"], len(pulls[row])-1)
	}
	dearest := math.MaxInt
	for _, m := range tableRow.FindAllStringSubmatch(text, -1) {
		if gotRows[m[1]] = m[2] + m[3]; m[1] != "Unexplained" && seconds[m[1]] > dearest {
			w.t.Errorf("week %d: %s is ranked too low", week, m[1])
		}
		dearest = seconds[m[1]]
	}
	if !maps.Equal(gotRows, wantRows) {
		w.t.Errorf("week %d: the table is\n%q, want\n%q", week, gotRows, wantRows)
	}
	for _, m := range regexp.MustCompile(`Fix first:\*\* #(\d+)`).FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(m[1])
		want = append(want, fmt.Sprintf(" %d%% of the loss", share(seconds[nameIn(w.Issue(number))], lost)))
	}
	return append(want, fmt.Sprintf("**%.1f CI hours**", float64(lost)/3600))
}

// rowOf names the row of its week's digest that a hit belongs in.
func (b *tally) rowOf(w *world, h talliedHit) string {
	name := b.filedUnder(h, h.week)
	elsewhereToo := slices.ContainsFunc(b.hits, func(o talliedHit) bool { return o.week == h.week && o.name == h.name && o.pull != h.pull })
	switch {
	case name == "":
		return "Unexplained"
	case len(w.issues(name)) > 0:
		return name
	case h.blamed:
		return "own"
	case h.identified || elsewhereToo:
		return name
	default:
		return "Unexplained"
	}
}

func nameIn(issue fake.Issue) string {
	return regexp.MustCompile(`: \W?([A-Za-z]+)`).FindStringSubmatch(issue.Title)[1]
}

func (b *tally) notes(week int) []string {
	_, failed, _ := b.totals(week)
	unexplained, bare := b.count(week, func(a talliedAttempt) bool { return a.unexplained }), b.count(week, func(a talliedAttempt) bool { return a.lacksCluster })
	suspected := countOf(b.hits, func(h talliedHit) bool { return h.week == week && h.name == "kafka" })
	jobs := func(n int) string { return map[bool]string{false: "- %d jobs: ", true: "- %d job: "}[n == 1] }
	want := []string{
		ifAny(unexplained, "No rule explains %d"+fmt.Sprintf(" of %d failed jobs (%d%%%%)", failed, share(unexplained, failed)), "No rule explains"),
		ifAny(bare, jobs(bare)+"No cause found for `billing`", "for `billing`"), ifAny(bare, jobs(bare)+"No snapshot was collected", "No snapshot"),
		ifAny(suspected, jobs(suspected)+"kafka-0 is stuck", "kafka-0"),
	}
	if len(b.wrong[week]) == 0 {
		return append(want, "!👎")
	}
	return append(want, "the verdicts in "+strings.Join(b.wrong[week], ", ")+".")
}

// checkSilences works out by the formula which causes have stopped this week, and by trial how long the others must wait.
func (b *tally) checkSilences(w *world, week int, text string) {
	w.t.Helper()
	runsBy := func(week int) int { return countOf(b.attempts, func(a talliedAttempt) bool { return a.week <= week }) }
	for _, issue := range w.issues(": ") {
		var at []int
		for _, h := range b.hits {
			if b.filedUnder(h, week) == nameIn(issue) {
				at = append(at, h.attempt)
			}
		}
		if len(at) < 2 || (issue.Closed && issue.Reason != "completed") {
			w.want(text, "!✅ "+ref(issue)+" ")
			continue
		}
		last, needed := at[len(at)-1], 0
		for i := range at[1:] {
			needed = max(needed, at[i+1]-at[i]+1)
		}
		span := last - at[0]
		for math.Pow(float64(span)/float64(span+needed), float64(len(at)-1)) >= 0.01 {
			needed++
		}
		switch silence, weekBefore := runsBy(week)-1-last, runsBy(week-1)-1-last; {
		case silence >= needed && weekBefore < needed:
			w.want(text, fmt.Sprintf("✅ %s has stopped: %d hits in %d job runs, then none in %d ", ref(issue), len(at), span+1, silence))
		case silence < needed && issue.Closed && w.Now().Sub(issue.ClosedAt) < 28*day:
			w.want(text, fmt.Sprintf("⏳ %s: no hit in the last %d job runs. It takes %d ", ref(issue), silence, needed))
		default:
			w.want(text, "!✅ "+ref(issue)+" ", "!⏳ "+ref(issue)+":")
		}
	}
}
