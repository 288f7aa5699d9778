package rule_test

import (
	"reflect"
	"testing"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
)

func TestBuiltInRulesReadAsStrictDecodingReadsThem(t *testing.T) {
	rules, problems := rule.InForce(nil, nil)
	if len(problems) > 0 || len(rules) == 0 {
		t.Fatalf("%d rules, with the problems %v", len(rules), problems)
	}
	untested := rule.Dir{Name: rule.BuiltIn.Name, FS: rule.BuiltIn.FS}
	for _, skimmed := range rules {
		strict, problems := rule.Read(untested, skimmed.Path)
		if len(problems) > 0 {
			t.Errorf("%v", problems)
		} else if !reflect.DeepEqual(skimmed.Spec, strict.Spec) {
			t.Errorf("%s:\n got %#v\nwant %#v", skimmed.Path, skimmed.Spec, strict.Spec)
		}
	}
}
