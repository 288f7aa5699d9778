package logs

import (
	"maps"
	"slices"
)

// SoFar returns what Finish would, and lets the log go on.
func (b *Builder) SoFar() *Digest {
	fork, digest := *b, *b.digest
	digest.Kinds, digest.hits = slices.Clone(digest.Kinds), cloneSeries(digest.hits)
	fork.digest, fork.errors, fork.reconciles = &digest, cloneSeries(b.errors), b.reconciles.clone()
	fork.joined.text, fork.stored.partial.text = slices.Clone(b.joined.text), slices.Clone(b.stored.partial.text)
	for i := range fork.tail {
		fork.tail[i].text = slices.Clone(b.tail[i].text)
	}
	return fork.Finish()
}

func cloneSeries[K comparable](all map[K]*Series) map[K]*Series {
	clones := maps.Clone(all)
	for key, series := range all {
		clone := *series
		clone.Samples = slices.Clone(series.Samples)
		clones[key] = &clone
	}
	return clones
}

func (r *reconciles) clone() reconciles {
	clones := newReconciles()
	for _, history := range r.inOrder {
		clone := *history
		clone.Failures, clone.head = slices.Clone(history.Failures), slices.Clone(history.head)
		clones.byObject[[3]string{clone.Kind, clone.Namespace, clone.Name}] = &clone
		clones.inOrder = append(clones.inOrder, &clone)
	}
	return clones
}
