package recorder

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

// maxExpansion bounds a recording's text by its size limit too, since a reader holds the text in memory.
const maxExpansion = 10

// shares gives each class its part of a full file, in percent, so that a flood of one does not push out the others.
// They add up to well under 100: the rest is room to grow.
var shares = [classes]int64{output: 15, objects: 30, logs: 30}

// weightOf returns how much of the size limit a block takes.
func weightOf(b block) int64 { return max(b.packed, b.length/maxExpansion) }

// shrink drops the oldest blocks of the classes that have more than their share, until there is room to spare.
func (f *file) shrink(needed int64) error {
	kept, history := f.choose(f.limit*(shares[output]+shares[objects]+shares[logs])/100 - needed)
	states, err := f.lastStates(history)
	if err != nil {
		return err
	}
	var blocks []block
	var offset, weight int64
	err = f.replace(func(to io.Writer) error {
		put := func(b block, from io.Reader) error {
			b.offset = offset
			blocks, offset = append(blocks, b), offset+b.packed
			weight += weightOf(b)
			_, err := io.Copy(to, from)
			return err
		}
		// The header stays first.
		if err := put(kept[0], f.section(kept[0])); err != nil {
			return err
		}
		for _, state := range states {
			if err := put(state.block, strings.NewReader(state.data)); err != nil {
				return err
			}
		}
		for _, b := range kept[1:] {
			if err := put(b, f.section(b)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.blocks, f.weight = blocks, weight
	var text []byte
	for _, detail := range slices.Sorted(maps.Keys(f.dropped)) {
		text = recording.Record{Time: f.dropped[detail], Type: recording.Dropped, Subject: detail}.Append(text)
	}
	return f.append(notes, batch{text: text}, f.pack(text))
}

// choose returns the blocks that fit within the goal, and the blocks of objects that do not.
func (f *file) choose(goal int64) (kept, history []block) {
	var weights [classes]int64
	for _, b := range f.blocks {
		weights[b.class] += weightOf(b)
	}
	var excess [classes]int64
	step := max(f.limit/1000, 1)
	for total := f.weight; total > goal; total -= step {
		fullest := slices.MaxFunc([]class{output, objects, logs}, func(a, b class) int {
			return cmp.Compare((weights[a]-excess[a])/shares[a], (weights[b]-excess[b])/shares[b])
		})
		excess[fullest] += step
	}
	details := [classes]string{output: recording.DroppedOutput, objects: recording.DroppedHistory, logs: recording.DroppedLogs}
	for _, b := range f.blocks {
		if excess[b.class] <= 0 {
			kept = append(kept, b)
			continue
		}
		excess[b.class] -= weightOf(b)
		f.markDropped(details[b.class], b.last)
		if b.class == objects {
			history = append(history, b)
		}
	}
	return kept, history
}

func (f *file) markDropped(detail string, until time.Time) {
	if until.After(f.dropped[detail]) {
		f.dropped[detail] = until
	}
}

func (f *file) section(b block) io.Reader { return io.NewSectionReader(f.out, b.offset, b.packed) }

// packedBlock is a block that is not yet in the file.
type packedBlock struct {
	block
	data string
}

// lastStates reduces blocks of objects to the last state of each object that is still there at their end.
// If even those take too much room, the ones that changed longest ago go.
func (f *file) lastStates(history []block) ([]packedBlock, error) {
	latest := map[[2]string]recording.Record{}
	for _, b := range history {
		unpacked, err := gzip.NewReader(f.section(b))
		if err != nil {
			return nil, err
		}
		var text strings.Builder
		if _, err := io.Copy(&text, unpacked); err != nil {
			return nil, err
		}
		for line := range strings.Lines(text.String()) {
			// The clone lets go of the block.
			record, _ := recording.Parse(strings.Clone(strings.TrimSuffix(line, "\n")))
			switch key := [2]string{record.Cluster, record.Subject}; record.Type {
			case recording.Object, recording.Deleting:
				latest[key] = record
			case recording.Deleted:
				delete(latest, key)
			}
		}
	}
	records := slices.SortedFunc(maps.Values(latest), func(a, b recording.Record) int { return a.Time.Compare(b.Time) })
	var states []packedBlock
	var weight int64
	var text []byte
	for i, record := range records {
		if text = record.Append(text); len(text) < blockSize && i < len(records)-1 {
			continue
		}
		data := string(f.pack(text))
		made := block{class: objects, packed: int64(len(data)), length: int64(len(text)), last: record.Time}
		states, text = append(states, packedBlock{made, data}), text[:0]
		weight += weightOf(made)
	}
	// This takes most of the room that the shares leave, and never all of it.
	for room := f.limit / 5; weight > room; states = states[1:] {
		weight -= weightOf(states[0].block)
		f.markDropped(recording.DroppedObjects, states[0].last)
	}
	return states, nil
}
