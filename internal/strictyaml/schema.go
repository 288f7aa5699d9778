package strictyaml

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// schema is the part of JSON Schema that the struct tags can fill. Draft 7 is what editors know best.
type schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Ref                  string             `json:"$ref,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 string             `json:"type,omitempty"`
	Default              any                `json:"default,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Pattern              string             `json:"pattern,omitempty"`
	Minimum              *int               `json:"minimum,omitempty"`
	MinLength            *int               `json:"minLength,omitempty"`
	MinItems             *int               `json:"minItems,omitempty"`
	MinProperties        *int               `json:"minProperties,omitempty"`
	AnyOf                []*schema          `json:"anyOf,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"` // false or a *schema
}

// Schema returns a JSON Schema, for editors, of the files that decode into v's type.
// v is a struct or a pointer to one; the scalars and lists of scalars that it holds are shown as defaults.
func Schema(title string, v any) []byte {
	root := enclosing{}.schema(slot{typ: reflect.TypeOf(v), path: "#"}, reflect.ValueOf(v))
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", title
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(root); err != nil {
		panic(fmt.Sprintf("strictyaml: a default of %T: %v", v, err))
	}
	return out.Bytes()
}

// enclosing holds the JSON pointer of each struct that is being described, for types that hold themselves.
type enclosing map[reflect.Type]string

// schema describes a slot whose path is its JSON pointer. fallback is its default, and may be invalid.
func (e enclosing) schema(s slot, fallback reflect.Value) *schema {
	fallback = reflect.Indirect(fallback)
	switch s.kind() {
	case structKind:
		return e.structure(s, fallback)
	case mapKind, pairsKind:
		values := e.schema(s.element(s.path+"/additionalProperties"), reflect.Value{})
		return &schema{Type: "object", MinProperties: s.min, AdditionalProperties: values}
	case listKind:
		element := s.element(s.path + "/items")
		list := &schema{Type: "array", MinItems: s.min, Items: e.schema(element, reflect.Value{})}
		if !element.kind().scalar() {
			return list
		}
		return &schema{AnyOf: []*schema{list, list.Items}, Default: shown(fallback)}
	case boolKind:
		return &schema{Type: "boolean", Default: shown(fallback)}
	case intKind:
		return &schema{Type: "integer", Minimum: s.min, Default: shown(fallback)}
	case floatKind:
		return &schema{Type: "number", Minimum: s.min, Default: shown(fallback)}
	case durationKind:
		return &schema{Type: "string", Pattern: `^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$`, Default: shown(fallback)}
	default:
		return &schema{Type: "string", Enum: s.enum, MinLength: s.min, Default: shown(fallback)}
	}
}

func (e enclosing) structure(s slot, fallback reflect.Value) *schema {
	if pointer, ok := e[s.base()]; ok {
		return &schema{Ref: pointer}
	}
	e[s.base()] = s.path
	defer delete(e, s.base())
	object := &schema{Type: "object", Properties: map[string]*schema{}, AdditionalProperties: false}
	for _, field := range fieldsOf(s.base()) {
		var inner reflect.Value
		if fallback.IsValid() {
			inner, _ = fallback.FieldByIndexErr(field.index) // invalid behind a nil pointer
		}
		field.path = s.path + "/properties/" + field.name
		property := e.schema(field.slot, inner)
		property.Description = field.doc
		object.Properties[field.name] = property
		if field.required {
			object.Required = append(object.Required, field.name)
		}
	}
	return object
}

// shown returns a default as a user would write it, or nil if there is none.
func shown(fallback reflect.Value) any {
	if !fallback.IsValid() || fallback.IsZero() {
		return nil
	}
	if duration, ok := fallback.Interface().(time.Duration); ok {
		return duration.String()
	}
	// Through a pointer, so that a MarshalText with either kind of receiver is found.
	pointer := reflect.New(fallback.Type())
	pointer.Elem().Set(fallback)
	return pointer.Interface()
}
