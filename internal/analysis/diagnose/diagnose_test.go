package diagnose_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestADiagnosisThatRunsOutOfTimeNamesNoCause(t *testing.T) {
	rules, _ := rule.InForce(nil, nil)
	report, err := load.NewReader(rules.Patterns()).Read(t.Context(), []string{"../../../examples/cozyreport"})
	if err != nil {
		t.Fatal(err)
	}
	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	v := (&diagnose.Diagnoser{Rules: rules}).Diagnose(expired, report)
	if v.Outcome != verdict.Unknown || len(v.Causes) > 0 || !strings.Contains(fmt.Sprint(v.Gaps), "was stopped") || len(v.Unexplained) != 1 {
		t.Errorf("got %+v", v)
	}
}
