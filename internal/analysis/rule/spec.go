// Package rule is the rule language: it loads, checks and evaluates rules.
package rule

import "github.com/flaketriage/flaketriage/internal/strictyaml"

// Harmless is the class of a rule that names background trouble, which is then ignored.
const Harmless = "harmless"

// AnyState is the state of a rule that is tried on healthy objects too.
const AnyState = "any"

// Spec is a rule as it is written.
type Spec struct {
	ID    string `json:"id" required:"true" doc:"The rule's name, in kebab-case. It is part of the fingerprint."`
	Title string `json:"title" required:"true" doc:"The kind of failure, in a line."`
	Class string `json:"class" required:"true" enum:"flake,infrastructure,defect,undetermined,harmless" doc:"Whether a rerun can help. A harmless rule names trouble to ignore."`
	About string `json:"about" doc:"How the failure comes about, and where its messages come from."`

	For      []string         `json:"for" doc:"The kinds to try the rule on, or Test, or Run. The default is Pod with log, and else any kind."`
	State    string           `json:"state" enum:"troubled,any" doc:"Whether to try healthy objects too. The default is troubled."`
	Message  string           `json:"message" doc:"A regular expression for what the object says of its trouble, or for a Test's assertion."`
	Log      string           `json:"log" doc:"A regular expression for a recent line of the object's log."`
	Error    string           `json:"error" doc:"A regular expression for an error wherever it appears: in a test, an event, a condition or a log."`
	Patterns strictyaml.Pairs `json:"patterns" doc:"Named regular expressions for logged()."`
	Let      strictyaml.Pairs `json:"let" doc:"Named CEL expressions. Each can use those above it."`
	When     []Clause         `json:"when" doc:"What must be true. Put the deciding clause first: the rule is not suspected without it."`
	Supports []Clause         `json:"supports" doc:"What adds evidence when it is true."`

	Summary  string `json:"summary" doc:"One sentence about this occurrence, with CEL between {{ and }}."`
	Subject  string `json:"subject" doc:"CEL for the object at fault. The default is self."`
	Explains string `json:"explains" doc:"CEL for the list of troubled objects that the finding accounts for. The default is self."`
	Key      string `json:"key" doc:"What tells this cause from others of the rule, with CEL between {{ and }}. It is part of the fingerprint."`
	Lost     *Lost  `json:"lost" doc:"The stretch of time that the cause wasted."`
	Remedy   string `json:"remedy" doc:"What a person should do. All but harmless rules need one."`

	Passed    *Course `json:"passed" doc:"What holds instead if the trouble is seen to have passed."`
	Persisted *Course `json:"persisted" doc:"What holds instead if the error went on to the end."`

	Outcome    string   `json:"outcome" enum:"identified,suspected,unknown" doc:"The most that a match proves. Use unknown for a symptom that is worth tracking."`
	Fallback   bool     `json:"fallback" doc:"Whether the rule gives way to any other that matches the same object."`
	Supersedes []string `json:"supersedes" doc:"Rules to drop when they match on the same chain."`
	Unlike     []string `json:"unlike" doc:"Look-alike rules, to list as ruled out."`
}

// Clause is a claim that is true, false or unknown.
type Clause struct {
	Check     string `json:"check" required:"true" doc:"CEL that gives a bool."`
	Says      string `json:"says" doc:"What it shows when true. With this, what the check read is quoted as evidence."`
	Quote     string `json:"quote" doc:"CEL for the fact, or list of facts, to quote instead."`
	Otherwise string `json:"otherwise" doc:"Why the rule is ruled out when the check is false."`
}

// Course is what a rule says once it is known what became of the trouble.
type Course struct {
	Class   string `json:"class" required:"true" enum:"flake,infrastructure,defect,undetermined" doc:"Whether a rerun can help."`
	Outcome string `json:"outcome" enum:"identified,suspected" doc:"The most that a match then proves. The default is identified."`
	Remedy  string `json:"remedy" doc:"What a person should do, if that differs too."`
}

// Lost is a stretch of wasted time.
type Lost struct {
	From string `json:"from" required:"true" doc:"CEL for its start."`
	To   string `json:"to" required:"true" doc:"CEL for its end."`
	What string `json:"what" required:"true" doc:"What went on meanwhile, with CEL between {{ and }}."`
}

// SchemaURL is where editors find the Schema.
const SchemaURL = "https://raw.githubusercontent.com/flaketriage/flaketriage/main/docs/rule.schema.json"

// Schema returns the JSON Schema of a rule file.
func Schema() []byte { return strictyaml.Schema("flaketriage rule", Spec{}) }
