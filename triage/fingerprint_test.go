package triage_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/testutil/golden"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func fingerprints(v *verdict.Verdict) string {
	var all []string
	for _, cause := range v.Causes {
		all = append(all, strings.Join(append([]string{cause.Fingerprint}, cause.Aliases...), "="))
	}
	return strings.Join(all, " ")
}

// Tracking issues are keyed by these. A line may be added to the golden file; changing one orphans an issue.
func TestFingerprintsArePinned(t *testing.T) {
	all := matches(t)
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintln(&table, strings.TrimSpace(name+" "+fingerprints(verdictOf(t, name, all[name]))))
	}
	golden.File(t, "testdata/fingerprints.txt", table.String())
}

func TestFingerprintsHoldFromRunToRun(t *testing.T) {
	all, random := matches(t), rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		want := fingerprints(verdictOf(t, name, all[name]))
		for range 4 {
			again := anotherRun(all[name], random)
			if got := fingerprints(again.analyze(t, triage.Options{})); got != want {
				t.Errorf("%s: %q became %q in:\n%s", name, want, got, again)
			}
		}
	}
}

var (
	generatedPart = regexp.MustCompile(`-(x2k4q|m2n4p|m8n7p|k2j4h|zz9zz|b7c9d|[bcdf4-9]{9,10})`)
	address       = regexp.MustCompile(`\b(10|192)\.\d+\.\d+\.\d+\b`)
	nodeName      = regexp.MustCompile(`\bnode\d\b`)
	moment        = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|\B\d{4} \d\d:\d\d:\d\d`)
)

// anotherRun gives the same failure other suffixes, addresses, nodes and times, and another order of files and documents.
func anotherRun(e evidence, random *rand.Rand) evidence {
	shift := time.Duration(random.IntN(200*24*3600)) * time.Second
	chosen := map[string]string{}
	rename := func(text string, pattern *regexp.Regexp, fresh func(string) string) string {
		return pattern.ReplaceAllStringFunc(text, func(old string) string {
			if chosen[old] == "" {
				chosen[old] = fresh(old)
			}
			return chosen[old]
		})
	}
	again := e.rewritten(func(text string) string {
		text = rename(text, generatedPart, func(old string) string {
			const alphabet = "bcdfghjklmnpqrstvwxz2456789"
			return "-" + strings.Map(func(rune) rune { return rune(alphabet[random.IntN(len(alphabet))]) }, old[1:])
		})
		text = rename(text, address, func(string) string {
			return fmt.Sprintf("10.%d.%d.%d", random.IntN(256), random.IntN(256), random.IntN(256))
		})
		text = rename(text, nodeName, func(old string) string { return old + fmt.Sprint(random.IntN(100)) })
		text = rename(text, moment, func(old string) string {
			for _, layout := range []string{"2006-01-02T15:04:05", time.DateTime, "0102 15:04:05"} {
				if at, err := time.Parse(layout, old); err == nil {
					return at.Add(shift).Format(layout)
				}
			}
			return old
		})
		documents := strings.Split(text, "---\n")
		random.Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
		return strings.Join(documents, "---\n")
	})
	random.Shuffle(len(again), func(i, j int) { again[i], again[j] = again[j], again[i] })
	return again
}

func TestCausesBehindOneSymptomDiffer(t *testing.T) {
	all := matches(t)
	for symptom, causes := range map[string][]string{
		"a worker does not join": {"guest-cpu-starvation/match", "guest-image-pull/match", "join-failed/match", "bootstrap-token-expired/match", "guest-kernel-panic/match"},
		"CrashLoopBackOff":       {"crash-at-start/match", "crash-at-start/match-go-panic", "oom-killed/match", "port-in-use/match", "lease-lost/match"},
		"ImagePullBackOff":       {"image-missing/match", "registry-throttle/match", "registry-throttle/match-docker-hub"},
	} {
		seen := map[string]string{}
		for _, name := range causes {
			fingerprint := verdictOf(t, name, all[name]).Causes[0].Fingerprint
			if other := seen[fingerprint]; other != "" {
				t.Errorf("%s: %s and %s have one fingerprint", symptom, name, other)
			}
			seen[fingerprint] = name
		}
	}
}

func TestAnAliasIsTheFingerprintWithoutTheRule(t *testing.T) {
	all := matches(t)
	for _, name := range []string{"crash-at-start/match", "chart-error/match", "cni-ip-conflict/match", "storage-provisioning/match", "guest-image-pull/match"} {
		named, bare := verdictOf(t, name, all[name]).Causes[0], all[name].analyze(t, graphAlone).Causes[0]
		if !slices.Equal(named.Aliases, []string{bare.Fingerprint}) {
			t.Errorf("%s has the aliases %q, want %s", name, named.Aliases, bare.Fingerprint)
		}
	}
}
