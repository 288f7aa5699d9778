package logs

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func digestOf(t testing.TB, text string, patterns ...*regexp.Regexp) *Digest {
	t.Helper()
	builder := NewBuilder(NewPatterns(patterns))
	if err := new(Splitter).Each(strings.NewReader(text), builder.Add); err != nil {
		t.Fatal(err)
	}
	digest := builder.Finish()
	digest.SetYear(time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC))
	return digest
}

// failedReconcile is one entry in each format that controllers use.
var failedReconcile = map[string]string{
	"klog":            `E0301 10:15:02.000000       1 controller.go:341] "Reconciler error" err="no route" controller="cache" controllerKind="Cache" namespace="shop" name="main" reconcileID="7d1c"`,
	"klog, in lines":  "E0301 10:15:02.000000       1 controller.go:341] \"Reconciler error\" err=<\n\tno route\n > controller=\"cache\" controllerKind=\"Cache\" namespace=\"shop\" name=\"main\" reconcileID=\"7d1c\"",
	"klog, with time": `2026-03-01T10:15:02.000000000Z E0301 11:15:02.000000       1 controller.go:341] "Reconciler error" err="no route" controllerKind="Cache" namespace="shop" name="main" reconcileID="7d1c"`,
	"klog JSON":       `{"ts":1772360102000.0,"msg":"Reconciler error","controllerKind":"Cache","Cache":{"name":"main","namespace":"shop"},"namespace":"shop","name":"main","reconcileID":"7d1c","err":"no route"}`,
	"zap JSON":        `{"level":"error","ts":"2026-03-01T10:15:02Z","msg":"Reconciler error","controllerKind":"Cache","namespace":"shop","name":"main","reconcileID":"7d1c","error":"no route"}`,
	"zap console":     "2026-03-01T10:15:02Z\t\x1b[31mERROR\x1b[0m\tReconciler error\t" + `{"controllerKind": "Cache", "namespace": "shop", "name": "main", "reconcileID": "7d1c", "error": "no route"}`,
}

func TestEveryFormatGivesTheSameHistory(t *testing.T) {
	for format, entry := range failedReconcile {
		histories := digestOf(t, entry).Reconciles
		if len(histories) != 1 || len(histories[0].Failures) != 1 {
			t.Fatalf("%s gives %+v", format, histories)
		}
		h := histories[0]
		got := fmt.Sprintln(h.Kind, h.Namespace, h.Name, h.Failures[0].Time.Format(time.RFC3339), strings.Contains(Message(h.Failures[0].Text), "no route"))
		if got != "cache shop main 2026-03-01T10:15:02Z true\n" {
			t.Errorf("%s gives %s", format, got)
		}
	}
}

func TestErrorLine(t *testing.T) {
	for want, log := range map[string]string{
		"panic: nil map":            "ERROR cannot load cache\npanic: nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:12 +0x1d",
		"ERROR second":              "ERROR first\nERROR second\nINFO closing after an error",
		"no such flag -x":           "starting\nno such flag -x\nUsage of serve:\n" + strings.Repeat("  -timeout: fail with an error\n", 50),
		"serve: error: needs --dir": "INFO starting\nusage: serve [-h] --dir DIR\nserve: error: needs --dir",
		"":                          "INFO failed attempts: 0\nERROR the object has been modified",
	} {
		if got, _ := digestOf(t, log).ErrorLine(); got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}

func TestBackoffNeedsGrowingPauses(t *testing.T) {
	for want, seconds := range map[time.Duration][]int{40 * time.Second: {0, 5, 15, 35, 75}, 0: {0, 20, 40, 60, 80, 100}} {
		var log strings.Builder
		for _, s := range seconds {
			fmt.Fprintln(&log, strings.Replace(failedReconcile["klog"], "15:02", fmt.Sprintf("%02d:%02d", s/60, s%60), 1))
		}
		if got, _ := digestOf(t, log.String()).Reconciles[0].Backoff(); got.Wait != want {
			t.Errorf("retries at %v give a wait of %v, want %v", seconds, got.Wait, want)
		}
	}
}

func TestADigestDoesNotGrowWithItsLog(t *testing.T) {
	pattern, entry := regexp.MustCompile("no route"), failedReconcile["klog"]+"\n"
	short, long := digestOf(t, strings.Repeat(entry, 512), pattern), digestOf(t, strings.Repeat(entry, 32768), pattern)
	if hits := long.Hits(pattern); long.Size() > short.Size() || hits.Count != 32768 || hits.Samples[0].Number != 1 || hits.Last().Number != 32768 {
		t.Errorf("the size went from %d to %d, with %d hits", short.Size(), long.Size(), hits.Count)
	}
}

func TestALongLineIsCutAndKeepsTheNumbering(t *testing.T) {
	var got []string
	err := new(Splitter).Each(iotest.HalfReader(strings.NewReader("a\r\n"+strings.Repeat("b", 5*MaxLine)+"\nc")), func(number int, line []byte) {
		got = append(got, fmt.Sprint(number, ":", len(line)))
	})
	if want := fmt.Sprintf("[1:1 2:%d 3:1]", MaxLine); err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v and %v, want %s", got, err, want)
	}
}

// FuzzThePrefilterHidesNoMatch compares the prefilter with running the pattern on every line.
func FuzzThePrefilterHidesNoMatch(f *testing.F) {
	for _, seed := range [][2]string{
		{`leader election lost`, "x leader election lost"}, {`(?i)No Space (left|free)`, "no space LEFT"}, {`IP ipv[46]:\S+ in use`, "IP ipv6:a in use"},
		{`(dns|time)?out`, "out"}, {`a+bcde|\d+`, "7"}, {`(?i)kubelet is down`, "\u212Aubelet i\u017F down"}, {`fehlgeschlägen`, "fehlgeschlägen"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, source, line string) {
		pattern, err := regexp.Compile(source)
		// Case folding is for ASCII alone: Unicode also lets the Kelvin sign stand for K, and the long s for s.
		if err != nil || strings.ContainsAny(line, "\u212A\u017F") {
			return
		}
		if pattern.MatchString(line) && len(NewPatterns([]*regexp.Regexp{pattern}).candidates([]byte(line), nil)) == 0 {
			t.Errorf("%q matches %q, and was not tried", source, line)
		}
		if pattern.MatchString(line) && !MayMatch(pattern, line) {
			t.Errorf("%q matches %q, which MayMatch denies", source, line)
		}
	})
}

func FuzzAnyLog(f *testing.F) {
	for _, entry := range failedReconcile {
		f.Add(entry + "\nUsage: x\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		digest := digestOf(t, text)
		digest.eachLine(func(line *Line) {
			if line.Number > digest.Lines {
				t.Errorf("line %d of %d", line.Number, digest.Lines)
			}
		})
	})
}

func BenchmarkDigest(b *testing.B) {
	routine := strings.NewReplacer("E0301", "I0301", "Reconciler error", "Reconciling").Replace(failedReconcile["klog"]) + "\n"
	log := strings.Repeat(routine, 20000)
	for _, count := range []int{1, 500} {
		var patterns []*regexp.Regexp
		for i := range count {
			patterns = append(patterns, regexp.MustCompile(fmt.Sprintf(`shard %d cannot reach \S+`, i)))
		}
		b.Run(fmt.Sprint(count, " patterns"), func(b *testing.B) {
			builder, splitter := NewBuilder(NewPatterns(patterns)), new(Splitter)
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				_ = splitter.Each(strings.NewReader(log), builder.Add)
				builder.Finish()
			}
		})
	}
}
