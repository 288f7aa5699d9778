package strictyaml

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// kind is how a Go type is written in YAML.
type kind int

const (
	stringKind kind = iota
	textKind        // an encoding.TextUnmarshaler
	boolKind
	intKind
	floatKind
	durationKind
	listKind
	mapKind
	pairsKind
	structKind
)

func (k kind) scalar() bool { return k < listKind }

// expected completes "must be …".
func (k kind) expected() string {
	switch k {
	case stringKind, textKind:
		return "text"
	case boolKind:
		return "true or false"
	case intKind:
		return "a whole number"
	case floatKind:
		return "a number"
	case durationKind:
		return "a duration such as 90s, 5m or 2h"
	case listKind:
		return "a list"
	default:
		return `a mapping of "key: value" lines`
	}
}

// slot is a place for a value: its type, its constraints, and its path for messages.
type slot struct {
	typ  reflect.Type
	path string
	enum []string
	min  *int
}

// base is the slot's type without pointers.
func (s slot) base() reflect.Type {
	typ := s.typ
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	return typ
}

func (s slot) kind() kind {
	typ := s.base()
	zero := reflect.Zero(typ)
	switch {
	case typ == reflect.TypeFor[Pairs]():
		return pairsKind
	case typ == reflect.TypeFor[time.Duration]():
		return durationKind
	case reflect.PointerTo(typ).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return textKind
	case typ.Kind() == reflect.String:
		return stringKind
	case typ.Kind() == reflect.Bool:
		return boolKind
	case zero.CanInt(), zero.CanUint():
		return intKind
	case zero.CanFloat():
		return floatKind
	case typ.Kind() == reflect.Slice:
		return listKind
	case typ.Kind() == reflect.Map && typ.Key().Kind() == reflect.String:
		return mapKind
	case typ.Kind() == reflect.Struct:
		return structKind
	}
	panic(fmt.Sprintf("strictyaml: unsupported type %s", typ))
}

// element is the slot of a list's items or a map's values.
func (s slot) element(path string) slot {
	if s.kind() == pairsKind {
		return slot{typ: reflect.TypeFor[string](), path: path, enum: s.enum}
	}
	return slot{typ: s.base().Elem(), path: path, enum: s.enum}
}

func (s slot) pathTo(key string) string {
	if s.path == "" {
		return key
	}
	return s.path + "." + key
}

// label is what a message calls the slot.
func (s slot) label() string { return cmp.Or(s.path, "the file") }

// field is a struct's field with its tags read.
type field struct {
	slot
	name     string
	doc      string
	required bool
	index    []int
}

type fields []field

func (f fields) named(name string) *field {
	if i := slices.IndexFunc(f, func(field field) bool { return field.name == name }); i >= 0 {
		return &f[i]
	}
	return nil
}

func (f fields) names() []string {
	names := make([]string, len(f))
	for i, field := range f {
		names[i] = field.name
	}
	return names
}

var fieldCache sync.Map // reflect.Type to fields

// fieldsOf lists the fields of a struct that have a json name, those of embedded structs included.
func fieldsOf(typ reflect.Type) fields {
	if cached, ok := fieldCache.Load(typ); ok {
		return cached.(fields)
	}
	var all fields
	for _, source := range reflect.VisibleFields(typ) {
		name, _, _ := strings.Cut(source.Tag.Get("json"), ",")
		if name == "" || name == "-" || !source.IsExported() {
			continue
		}
		all = append(all, field{
			slot:     slotOf(source),
			name:     name,
			doc:      source.Tag.Get("doc"),
			required: source.Tag.Get("required") == "true",
			index:    source.Index,
		})
	}
	fieldCache.Store(typ, all)
	return all
}

func slotOf(source reflect.StructField) slot {
	s := slot{typ: source.Type}
	if enum := source.Tag.Get("enum"); enum != "" {
		s.enum = strings.Split(enum, ",")
	}
	if tag := source.Tag.Get("min"); tag != "" {
		least, err := strconv.Atoi(tag)
		if err != nil {
			panic(fmt.Sprintf("strictyaml: min tag of %s: %v", source.Name, err))
		}
		s.min = &least
	}
	return s
}
