// Package kind reads the files that describe custom resources: when each is in trouble, and what it waits for.
package kind

import (
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// Spec is a kind file as it is written.
type Spec struct {
	ID     string   `json:"id" required:"true" doc:"The file's name, in kebab-case. It replaces a built-in file with the same id."`
	Kinds  []string `json:"kinds" required:"true" doc:"The kinds that it describes. A * stands for any text."`
	Groups []string `json:"groups" required:"true" doc:"Their API groups, without a version. A * stands for any text."`
	About  string   `json:"about" doc:"How the kinds report their state, and where that is defined."`

	Health        []State     `json:"health" doc:"States to try before the general reading. The first that holds decides."`
	Conditions    *Conditions `json:"conditions" doc:"What the general reading should know of the conditions."`
	Phase         *Phase      `json:"phase" doc:"What the general reading should know of the phase."`
	Fallback      []State     `json:"fallback" doc:"States to try when the general reading finds nothing wrong."`
	Warnings      string      `json:"warnings" enum:"decide,inform" doc:"Whether a repeated warning of an error makes a waiting object a failing one. The default is decide."`
	ExpectsStatus string      `json:"expectsStatus" doc:"CEL for whether its controller should have given it a status by now."`
	Owed          []Owed      `json:"owed" doc:"Further signs that its controller has left work undone."`

	Parts    []Link `json:"parts" doc:"What it is made of, beside the objects that it owns."`
	Needs    []Link `json:"needs" doc:"What it can wait for."`
	Uses     []Link `json:"uses" doc:"What it depends on, though its own trouble is never explained by theirs."`
	OwnFault string `json:"ownFault" doc:"CEL for whether its trouble is one that its parts cannot explain."`

	Controller    string `json:"controller" doc:"CEL for whether the Pod named pod reconciles the kind. The default goes by the group's name."`
	Installer     bool   `json:"installer" doc:"Whether it applies other objects, and its conditions sum up the last attempt."`
	Delegates     bool   `json:"delegates" doc:"Whether it also waits for the controllers of the objects that it owns."`
	SpansClusters bool   `json:"spansClusters" doc:"Whether its messages can name objects of the workload cluster too."`
	SuppliesNodes string `json:"suppliesNodes" doc:"CEL for whether a workload cluster gets Nodes from it."`
}

// State is one way that an object can stand.
type State struct {
	When      string `json:"when" required:"true" doc:"CEL that gives a bool."`
	Is        string `json:"is" required:"true" enum:"healthy,faint,waiting,failing" doc:"How the object stands then."`
	Condition string `json:"condition" doc:"The type of the condition that gives the reason, the words and the quotation."`
	Reason    string `json:"reason" doc:"One word for the trouble, with CEL between {{ and }}. It is part of the fingerprint."`
	Says      string `json:"says" doc:"The trouble in a phrase, with CEL between {{ and }}. The first field that it reads is quoted."`
}

// Conditions adjusts the general reading of conditions. Each list holds types, in which a * stands for any text.
type Conditions struct {
	Good         []string `json:"good" doc:"Types that must be True."`
	Bad          []string `json:"bad" doc:"Types that must not be True."`
	Ignore       []string `json:"ignore" doc:"Types that say nothing of health."`
	DespiteReady []string `json:"despiteReady" doc:"Types that Ready or Available does not sum up."`
}

// Phase adjusts the general reading of a phase. In the lists of values a * stands for any text.
type Phase struct {
	Fields       []string `json:"fields" doc:"Dotted paths of further fields that hold a phase."`
	Failing      []string `json:"failing" doc:"Values that mean an error of its own."`
	Waiting      []string `json:"waiting" doc:"Values that mean that it is not ready yet."`
	Healthy      []string `json:"healthy" doc:"Values that mean nothing bad, whatever they sound like."`
	DespiteReady bool     `json:"despiteReady" doc:"Whether the phase counts though Ready is True."`
}

// Owed is work that a controller has left undone.
type Owed struct {
	When      string `json:"when" required:"true" doc:"CEL that gives a bool."`
	Condition string `json:"condition" required:"true" doc:"The type of the condition that shows it."`
	Since     string `json:"since" required:"true" doc:"CEL for the fact from whose time on the work was owed."`
}

// Link leads to other objects, by exactly one of Refs, Name, Labels and Objects.
type Link struct {
	Refs         string           `json:"refs" doc:"The dotted path of references or names. It passes through lists."`
	Name         string           `json:"name" doc:"A name or namespace/name, with CEL between {{ and }}."`
	Labels       strictyaml.Pairs `json:"labels" doc:"The labels that the objects carry, with CEL between {{ and }} in the values."`
	Objects      string           `json:"objects" doc:"CEL for an object or a list of them."`
	Kind         string           `json:"kind" doc:"The objects' Kind or Kind.group, where a reference does not say. The default is its own, and with labels any."`
	AnyNamespace bool             `json:"anyNamespace" doc:"Whether to look for labels beyond its own namespace."`
	When         string           `json:"when" doc:"CEL for whether it waits for them now. The default is whenever it is in trouble."`
	Rank         string           `json:"rank" enum:"only,usual,last" doc:"With only, nothing else is followed while when holds. With last, this is followed if nothing else is in trouble."`
}

// SchemaURL is where editors find the Schema.
const SchemaURL = "https://raw.githubusercontent.com/flaketriage/flaketriage/main/docs/kind.schema.json"

// Schema returns the JSON Schema of a kind file.
func Schema() []byte { return strictyaml.Schema("flaketriage kind", Spec{}) }
