package diagnose_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/diagnose"
	"github.com/flaketriage/flaketriage/internal/engine"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestADiagnosisThatRunsOutOfTimeNamesNoCause(t *testing.T) {
	rules, _ := engine.Rules(nil, nil)
	report, err := engine.NewReader(rules).Read(t.Context(), []string{"../../examples/cozyreport"})
	if err != nil {
		t.Fatal(err)
	}
	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	v := (&diagnose.Doctor{Rules: rules}).Diagnose(expired, report)
	if v.Outcome != verdict.Unknown || len(v.Causes) > 0 || !strings.Contains(fmt.Sprint(v.Gaps), "was stopped") || len(v.Unexplained) != 1 {
		t.Errorf("got %+v", v)
	}
}
