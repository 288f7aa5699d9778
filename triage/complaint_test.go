package triage_test

import (
	"slices"
	"testing"

	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// onlyComplaint returns the one cause of a run whose cluster is healthy.
func onlyComplaint(t *testing.T, log evidence) verdict.Cause {
	t.Helper()
	v := slices.Concat(log, snapshot(readyPod("shop/api", beforeTheTest))).analyze(t, triage.Options{})
	if len(v.Causes) != 1 || !v.Causes[0].Complaint || v.Causes[0].Class != verdict.Undetermined || len(v.Causes[0].Evidence) == 0 {
		t.Fatalf("want one quoted complaint of no class, got %+v", v.Causes)
	}
	return v.Causes[0]
}

func TestAComplaintsFingerprint(t *testing.T) {
	const complaint = `shop_test.go:58: total of cart "c-81" on api-6d9f7c5b4-x2k4q: got 3, want 4`
	first := onlyComplaint(t, goTests(complaint, "TestCheckout"))
	if first.Fingerprint != "28478ac6e79eb651" || first.Vague || first.Outcome != verdict.Unknown {
		t.Errorf("tracking issues are keyed by this fingerprint, and it is now that of %+v", first)
	}
	for change, c := range map[string]struct {
		log  evidence
		same bool
	}{
		"the line":      {goTests(`shop_test.go:112: total of cart "c-81" on api-6d9f7c5b4-x2k4q: got 3, want 4`, "TestCheckout"), true},
		"the values":    {goTests(`shop_test.go:58: total of cart "mine" on api-6d9f7c5b4-x2k4q: got 17.5, want 20`, "TestCheckout"), true},
		"the Pod":       {goTests(`shop_test.go:58: total of cart "c-81" on api-7c9d8b6f5-m2n4p: got 3, want 4`, "TestCheckout"), true},
		"the test":      {goTests(complaint, "TestRefund"), false},
		"the assertion": {goTests(`shop_test.go:58: weight of cart "c-81" on api-6d9f7c5b4-x2k4q: got 3, want 4`, "TestCheckout"), false},
		"the workload":  {goTests(`shop_test.go:58: total of cart "c-81" on web-6d9f7c5b4-x2k4q: got 3, want 4`, "TestCheckout"), false},
	} {
		if got := onlyComplaint(t, c.log); (got.Fingerprint == first.Fingerprint) != c.same {
			t.Errorf("with a change of %s, the key %q became %q; want the same fingerprint: %t", change, first.Key, got.Key, c.same)
		}
	}
}

func TestABareExitCodeIsVague(t *testing.T) {
	if cause := onlyComplaint(t, step("make e2e")); !cause.Vague || cause.Outcome != verdict.Unknown {
		t.Errorf("got %+v", cause)
	}
}

func TestFourTestsThatFailAlikeAreOneFinding(t *testing.T) {
	const complaint = "shop_test.go:58: total of the cart: got 3, want 4"
	names := []string{"TestCheckout", "TestRefund", "TestCoupon", "TestTax", "TestGift"}
	if v := goTests(complaint, names[:3]...).analyze(t, triage.Options{}); len(v.Causes) != 3 {
		t.Errorf("three tests give %+v", v.Causes)
	}
	four, others := onlyComplaint(t, goTests(complaint, names[:4]...)), onlyComplaint(t, goTests(complaint, names[1:]...))
	if !slices.Equal(four.Tests, names[:4]) || four.Fingerprint != others.Fingerprint {
		t.Errorf("four tests give %+v\nand four others %+v", four, others)
	}
}
