package rule

import (
	"sync"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// decode fills in the Spec. Strict decoding of the whole catalogue would take longer than a small
// diagnosis, so for a tested file it is put off until a problem needs its position.
func (r *Rule) decode(data []byte) []strictyaml.Problem {
	if r.Dir.Tested {
		if docs, err := lazyyaml.YAML(r.Path, string(data), 1); err == nil && len(docs) == 1 {
			r.Spec = skim(docs[0])
			r.doc = sync.OnceValue(func() *strictyaml.Doc {
				doc, _ := strictyaml.Decode(r.File(), data, &Spec{})
				return doc
			})
			return nil
		}
	}
	doc, problems := strictyaml.Decode(r.File(), data, &r.Spec)
	r.doc = func() *strictyaml.Doc { return doc }
	return problems
}

// skim reads a rule that is known to be right. A test holds it to what strict decoding gives.
func skim(n *lazyyaml.Node) Spec {
	spec := Spec{
		ID: n.Str("id"), Title: n.Str("title"), Class: n.Str("class"), About: n.Str("about"),
		For: skimList(n, "for"), State: n.Str("state"),
		Message: n.Str("message"), Log: n.Str("log"), Error: n.Str("error"),
		Patterns: skimPairs(n, "patterns"), Let: skimPairs(n, "let"),
		When: skimClauses(n, "when"), Supports: skimClauses(n, "supports"),
		Summary: n.Str("summary"), Subject: n.Str("subject"), Explains: n.Str("explains"),
		Key: n.Str("key"), Remedy: n.Str("remedy"),
		Passed: skimCourse(n.Get("passed")), Persisted: skimCourse(n.Get("persisted")),
		Outcome: n.Str("outcome"), Fallback: n.Str("fallback") == "true",
		Supersedes: skimList(n, "supersedes"), Unlike: skimList(n, "unlike"),
	}
	if lost := n.Get("lost"); lost != nil {
		spec.Lost = &Lost{From: lost.Str("from"), To: lost.Str("to"), What: lost.Str("what")}
	}
	return spec
}

func skimList(n *lazyyaml.Node, key string) (values []string) {
	if only := n.Str(key); only != "" {
		return []string{only}
	}
	for _, item := range n.Items(key) {
		values = append(values, item.Value)
	}
	return values
}

func skimPairs(n *lazyyaml.Node, key string) (pairs strictyaml.Pairs) {
	for _, item := range n.Items(key) {
		pairs = append(pairs, strictyaml.Pair{Key: item.Key, Value: item.Value})
	}
	return pairs
}

func skimClauses(n *lazyyaml.Node, key string) (clauses []Clause) {
	for _, c := range n.Items(key) {
		clauses = append(clauses, Clause{Check: c.Str("check"), Says: c.Str("says"), Quote: c.Str("quote"), Otherwise: c.Str("otherwise")})
	}
	return clauses
}

func skimCourse(n *lazyyaml.Node) *Course {
	if n == nil {
		return nil
	}
	return &Course{Class: n.Str("class"), Outcome: n.Str("outcome"), Remedy: n.Str("remedy")}
}
