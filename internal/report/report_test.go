package report_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
	"github.com/flaketriage/flaketriage/internal/testutil/markuptest"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestMain(m *testing.M) {
	markuptest.Seed(100)
	m.Run()
}

func must(out []byte, err error) string {
	if err != nil {
		panic(err)
	}
	return string(out)
}

func TestEveryOutcomeInEveryFormat(t *testing.T) {
	for outcome, v := range samples() {
		t.Run(string(outcome), func(t *testing.T) {
			golden.File(t, "testdata/"+string(outcome)+".txt", report.Text(v, report.Terminal{}))
			golden.File(t, "testdata/"+string(outcome)+".md", report.Markdown(v))
			golden.File(t, "testdata/"+string(outcome)+".json", must(report.JSON(v)))
			_, body, _ := strings.Cut(must(report.HTML(v)), "</style>\n")
			golden.File(t, "testdata/"+string(outcome)+".html", body)
		})
	}
}

func TestProofAtEachLevelOfDetail(t *testing.T) {
	v := samples()[verdict.Identified]
	golden.File(t, "testdata/proof.md", report.Join(
		"# Minimal", report.Proof(v, report.Minimal), "# Brief", report.Proof(v, report.Brief), "# Normal", report.Proof(v, report.Normal))+"\n")
}

func TestTextFitsANarrowTerminalAndLosesNothing(t *testing.T) {
	const width = 60
	v := samples()[verdict.Identified]
	coloured := report.Text(v, report.Terminal{Width: width, Color: true})
	narrow := markup.Visible(coloured)
	if narrow == coloured {
		t.Error("nothing is coloured")
	}
	for line := range strings.SplitSeq(narrow, "\n") {
		isCopied := strings.HasPrefix(line, "  └ ") || strings.HasPrefix(line, "  crust-gather ")
		if utf8.RuneCountInString(line) > width && !isCopied {
			t.Errorf("too wide: %q", line)
		}
	}
	layout := strings.NewReplacer(" ", "", "\n", "", "│", "", "`", "")
	if wide := report.Text(v, report.Terminal{}); layout.Replace(narrow) != layout.Replace(wide) {
		t.Errorf("wrapping changed the text:\n%s", narrow)
	}
}

func TestJSONHasNoNullAndLeavesTheVerdictAlone(t *testing.T) {
	v := &verdict.Verdict{Causes: []verdict.Cause{{Title: "a <b> ##[c]"}}}
	encoded := must(report.JSON(v))
	var decoded verdict.Verdict
	if err := json.Unmarshal([]byte(encoded), &decoded); err != nil || decoded.Causes[0].Title != v.Causes[0].Title || strings.Contains(encoded, "null") {
		t.Errorf("got %s, %v", encoded, err)
	}
	if v.Causes[0].Tests != nil || v.Gaps != nil {
		t.Errorf("the verdict became %+v", v)
	}
}

func TestPagePolicyAllowsItsOwnStyleAlone(t *testing.T) {
	page := must(report.HTML(samples()[verdict.Identified]))
	hash := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<style>(.*)</style>`).FindStringSubmatch(page)[1]))
	if policy := fmt.Sprintf("default-src 'none'; style-src 'sha256-%s';", base64.StdEncoding.EncodeToString(hash[:])); !strings.Contains(page, policy) {
		t.Errorf("the page lacks the policy %q", policy)
	}
	if blocked := regexp.MustCompile(` style=|<script|src=|url\(|href="[^#]`).FindString(page); blocked != "" {
		t.Errorf("the page needs %q, which its policy blocks", blocked)
	}
}

func TestShortTimelineKeepsTimeLostAndBothEnds(t *testing.T) {
	var timeline []verdict.Moment
	for i := range 40 {
		timeline = append(timeline, verdict.Moment{Time: at(0, 0).Add(time.Duration(i) * time.Hour), What: fmt.Sprintf("step %d.", i)})
	}
	timeline[20].LostSeconds = 90
	table := report.Timeline(timeline, report.Brief)
	for _, want := range []string{"step 0.", "| Jul 3 02:00:00 |  | step 20. (**1m 30s lost**)", "step 39.", "34 more rows not shown"} {
		if !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
}

func TestServeCommand(t *testing.T) {
	for path, want := range map[string]string{"a/b": "a/b", "": ".", "-x; rm $HOME": "'-x; rm $HOME'"} {
		v := &verdict.Verdict{Snapshots: []verdict.Snapshot{{Path: "other"}, {Path: path, Servable: true}}}
		if got := report.ServeCommand(v); !strings.HasSuffix(got, " --archive="+want) {
			t.Errorf("for %q, got %q", path, got)
		}
	}
	if got := report.ServeCommand(&verdict.Verdict{Snapshots: []verdict.Snapshot{{Path: "dump"}}}); got != "" {
		t.Errorf("with nothing to serve, got %q", got)
	}
}

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 59 * time.Second: "59s", 59600 * time.Millisecond: "1m", 584 * time.Second: "9m 44s",
		2*time.Hour + 30*time.Second: "2h", 125 * time.Minute: "2h 5m", 50 * time.Hour: "2d 2h",
	} {
		if got := report.Duration(d); got != want {
			t.Errorf("Duration(%v) = %q, want %q", d, got, want)
		}
	}
}
