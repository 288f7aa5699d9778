package recorder

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/redact"
)

// knownValues finds any of thousands of values in a text, at a cost that does not grow with their number.
// Each is at least shortestSecret bytes long.
type knownValues struct {
	// byStart holds the values that begin alike, the longest first, as one may begin with another.
	byStart map[string][]string
	count   int
	// starts rules out nearly every place in a text, faster than byStart does. It has a bit for each slot.
	starts [1 << 16 / 64]uint64
}

func slotOf(text string) uint16 {
	// Multiplying by this mixes all of the bytes into the highest bits.
	const golden = 0x9e3779b97f4a7c15
	return uint16(binary.LittleEndian.Uint64([]byte(text[:shortestSecret])) * golden >> 48)
}

func (k *knownValues) add(value string) {
	start := value[:shortestSecret]
	if k.count == maxSecrets || slices.Contains(k.byStart[start], value) {
		return
	}
	k.byStart[start] = append(k.byStart[start], value)
	slices.SortFunc(k.byStart[start], func(a, b string) int { return len(b) - len(a) })
	slot := slotOf(value)
	k.starts[slot/64] |= 1 << (slot % 64)
	k.count++
}

func (k *knownValues) remove(value string) {
	start := value[:min(len(value), shortestSecret)]
	if i := slices.Index(k.byStart[start], value); i >= 0 {
		k.byStart[start] = slices.Delete(k.byStart[start], i, i+1)
		k.count--
	}
}

func (k *knownValues) mask(text string) string {
	var masked strings.Builder
	done := 0
	for at := 0; at+shortestSecret <= len(text); at++ {
		if slot := slotOf(text[at:]); k.starts[slot/64]&(1<<(slot%64)) == 0 {
			continue
		}
		for _, value := range k.byStart[text[at:at+shortestSecret]] {
			if strings.HasPrefix(text[at:], value) {
				masked.WriteString(text[done:at])
				masked.WriteString(redact.Mask)
				done = at + len(value)
				at = done - 1
				break
			}
		}
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}
