package cellib

import (
	"cmp"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// field is a member of one of the two types.
type field struct {
	name string
	typ  *types.Type
	doc  string
	get  func(target any) ref.Val
}

func objectField(name string, typ *types.Type, doc string, get func(*Object) ref.Val) field {
	return field{name, typ, doc, func(target any) ref.Val { return get(target.(*Object)) }}
}

// factField cites the fact whenever it is read.
func factField(name string, typ *types.Type, doc string, get func(*Fact) ref.Val) field {
	return field{name, typ, doc, func(target any) ref.Val {
		fact := target.(*Fact)
		fact.c.cite(fact.Quote)
		return get(fact)
	}}
}

func identity(name, doc string, get func(*evidence.Object) string) field {
	return objectField(name, types.StringType, doc, func(o *Object) ref.Val {
		if o.Object == nil {
			return types.String("")
		}
		return types.String(get(o.Object))
	})
}

var objectFields = []field{
	objectField("found", types.BoolType, "Whether the object exists.", func(o *Object) ref.Val { return types.Bool(o.Object != nil || o.pseudo != "") }),
	objectField("kind", types.StringType, "Its kind, or `Test`, or `Run`.", func(o *Object) ref.Val {
		if o.Object == nil {
			return types.String(o.pseudo)
		}
		return types.String(o.Kind)
	}),
	identity("group", "Its API group.", func(o *evidence.Object) string { return o.Group }),
	objectField("name", types.StringType, "Its name. That of a failed step is `Run` and the first line of its script.", func(o *Object) ref.Val {
		switch {
		case o.Object != nil:
			return types.String(o.Name)
		case o.pseudo == TestKind:
			return types.String(o.String())
		}
		return types.String("")
	}),
	identity("ns", "Its namespace.", func(o *evidence.Object) string { return o.Namespace }),
	identity("workload", "The name of its Deployment or the like, without generated parts. It suits a `key`.", graph.Workload),
	objectField("label", types.StringType, "Its `workload`, or the name of a Test.", func(o *Object) ref.Val {
		if o.Object == nil {
			return types.String(normalize.Name(o.String()))
		}
		return types.String(graph.Workload(o.Object))
	}),
	objectField("gone", types.BoolType, "Whether it is known only from its events or its log.", func(o *Object) ref.Val { return types.Bool(o.Object != nil && o.Uncollected) }),
	objectField("created", types.TimestampType, "When it was created.", func(o *Object) ref.Val {
		if o.Object == nil {
			return o.c.unknown("An object that the rule needs is absent.")
		}
		return o.c.Time(o.Created(), "the creation of `"+o.String()+"`")
	}),
	objectField("age", types.DurationType, "How old it is. kubectl's tables give this too.", func(o *Object) ref.Val {
		if o.Object != nil {
			if age, known := o.Age(o.c.Graph.Now); known {
				return types.Duration{Duration: age}
			}
		}
		return o.c.unknown("The input does not give the age of `%s`.", o)
	}),
}

var factFields = []field{
	factField("found", types.BoolType, "Whether there is such a thing.", func(f *Fact) ref.Val { return types.Bool(f.Found) }),
	factField("recent", types.BoolType, "Whether it is found and still holds: for a Pod's log line, within ten minutes of `now`.", func(f *Fact) ref.Val { return types.Bool(f.recent) }),
	factField("text", types.StringType, "The value, message or line.", func(f *Fact) ref.Val { return types.String(f.Text) }),
	factField("number", types.DynType, "The value as a number, which compares with whole numbers too. Quantities such as `2Gi` count.", func(f *Fact) ref.Val {
		if f.numberless {
			return f.c.unknown("The input does not give the exit code in `%s`.", f.Quote.File)
		}
		return types.Double(f.number)
	}),
	factField("key", types.StringType, "A map member's key.", func(f *Fact) ref.Val {
		if f.node == nil {
			return types.String("")
		}
		return types.String(f.node.Key)
	}),
	factField("status", types.StringType, "A condition's status.", func(f *Fact) ref.Val { return types.String(f.status) }),
	factField("reason", types.StringType, "The reason of a condition, an exit or a trouble.", func(f *Fact) ref.Val { return types.String(f.reason) }),
	factField("count", types.IntType, "How often it happened.", func(f *Fact) ref.Val { return types.Int(f.count) }),
	factField("time", types.TimestampType, "When it last happened.", func(f *Fact) ref.Val { return f.c.Time(f.Quote.Time, f.describe()) }),
	factField("first", types.TimestampType, "When it first happened.", func(f *Fact) ref.Val { return f.c.Time(cmp.Or(f.Quote.First, f.Quote.Time), f.describe()) }),
	factField("until", types.TimestampType, "When a backoff or an idle stretch ended.", func(f *Fact) ref.Val { return f.c.Time(f.until, f.describe()) }),
	factField("lasted", types.DurationType, "For how long it went on.", func(f *Fact) ref.Val { return types.Duration{Duration: f.lasted} }),
	factField("object", ObjectType, "The object that it is about.", func(f *Fact) ref.Val { return f.c.Object(f.object) }),
	factField("groups", types.NewMapType(types.StringType, types.StringType), "What the expression's named groups matched.", func(f *Fact) ref.Val {
		return types.NewStringStringMap(types.DefaultTypeAdapter, f.groups)
	}),
}

func (f *Fact) describe() string {
	if f.Quote.File == "" {
		return "something that a rule compares"
	}
	return "what `" + f.Quote.File + "` shows"
}

var fieldsByType = map[string][]field{ObjectType.TypeName(): objectFields, FactType.TypeName(): factFields}

// provider tells CEL's checker of the fields, so that a misspelt one is an error and not an absence.
type provider struct {
	types.Provider
}

func (p provider) FindStructType(name string) (*types.Type, bool) {
	if fieldsByType[name] != nil {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	return p.Provider.FindStructType(name)
}

func (p provider) FindStructFieldType(typeName, fieldName string) (*types.FieldType, bool) {
	for _, f := range fieldsByType[typeName] {
		if f.name == fieldName {
			return &types.FieldType{Type: f.typ, IsSet: func(any) bool { return true }, GetFrom: func(target any) (any, error) {
				if unknown, ok := target.(*types.Unknown); ok {
					return unknown, nil
				}
				return f.get(target), nil
			}}, true
		}
	}
	return p.Provider.FindStructFieldType(typeName, fieldName)
}
