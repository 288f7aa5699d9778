package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// JSON returns the verdict's JSON form, indented. A list with nothing in it is [], never null.
func JSON(v *verdict.Verdict) ([]byte, error) {
	out := *v
	out.Causes = orEmpty(slices.Clone(v.Causes))
	out.Timeline, out.RuledOut, out.Gaps = orEmpty(v.Timeline), orEmpty(v.RuledOut), orEmpty(v.Gaps)
	for i := range out.Causes {
		c := &out.Causes[i]
		c.Tests, c.Chain, c.Evidence = orEmpty(c.Tests), orEmpty(c.Chain), orEmpty(c.Evidence)
	}

	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(out); err != nil {
		return nil, fmt.Errorf("encoding the verdict: %w", err)
	}
	return markup.JSON(encoded.Bytes()), nil
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
