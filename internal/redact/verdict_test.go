package redact_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// fill sets every string under value, and returns how many there are.
func fill(t *testing.T, value reflect.Value, text string) int {
	t.Helper()
	switch kind := value.Kind(); {
	case kind == reflect.Bool, kind == reflect.Int, kind == reflect.Int64, kind == reflect.Float64, value.Type() == reflect.TypeFor[time.Time]():
		return 0
	case kind == reflect.String:
		value.SetString(text)
		return 1
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return fill(t, value.Elem(), text)
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		return fill(t, value.Index(0), text) + fill(t, value.Index(1), text)
	case kind == reflect.Struct:
		count := 0
		for _, field := range value.Fields() {
			count += fill(t, field, text)
		}
		return count
	}
	t.Fatalf("a verdict now holds a %s: teach redact.Verdict and this test to look inside", value.Type())
	return 0
}

func TestVerdictRedactsEveryString(t *testing.T) {
	var v verdict.Verdict
	planted := fill(t, reflect.ValueOf(&v).Elem(), "password=canary1")
	redact.Verdict(&v)
	encoded, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	if masked := strings.Count(string(encoded), "password="+redact.Mask); masked != planted || strings.Contains(string(encoded), "canary") {
		t.Errorf("masked %d of %d strings: %s", masked, planted, encoded)
	}
}

func TestVerdictAcceptsAbsentParts(t *testing.T) {
	v := verdict.Verdict{Outcome: verdict.Suspected, Causes: []verdict.Cause{{Fingerprint: "0123456789abcdef"}}}
	redact.Verdict(&v)
	if v.Outcome != verdict.Suspected || v.Causes[0].Fingerprint != "0123456789abcdef" || v.Causes[0].Subject != nil {
		t.Errorf("got %+v", v)
	}
}
