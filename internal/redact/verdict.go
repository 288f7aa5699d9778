package redact

import (
	"reflect"

	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Verdict redacts every string of v in place. It finds them by reflection, so that a new field cannot be missed.
func Verdict(v *verdict.Verdict) {
	everyString(reflect.ValueOf(v))
}

func everyString(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(Text(value.String()))
	case reflect.Pointer:
		everyString(value.Elem())
	case reflect.Slice:
		for i := range value.Len() {
			everyString(value.Index(i))
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() {
				everyString(inner)
			}
		}
	}
}
