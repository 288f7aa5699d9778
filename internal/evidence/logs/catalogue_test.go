package logs_test

import (
	"testing"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// One pattern with only short literals would slow the search of every log.
func TestBuiltInPatternsAreFast(t *testing.T) {
	set, problems := rule.InForce(nil, nil)
	if len(problems) > 0 || len(set.Patterns()) == 0 {
		t.Fatalf("the catalogue did not load: %v", problems)
	}
	for _, pattern := range set.Patterns() {
		if !logs.Fast(pattern) {
			t.Errorf("each alternative of %s needs a longer stretch of literal text", pattern)
		}
	}
}
