package logs

import "bytes"

// A program that is given a bad argument says so in a line of any wording, and then prints its
// usage, whose descriptions of flags are full of words such as "error" and "timeout".

// skipsUsage reports whether the line belongs to a usage text. At the start of one, it takes the line before for the complaint.
func (b *Builder) skipsUsage(payload []byte) bool {
	switch {
	case len(payload) == 0:
		return false
	case payload[0] == ' ' || payload[0] == '\t':
		return b.inUsage
	case bytes.HasPrefix(payload, []byte("BusyBox v")):
		return true
	case payload[0]|0x20 == 'u' && (hasFoldedPrefix(payload, "usage:") || hasFoldedPrefix(payload, "usage of ")):
		b.inUsage = true
		b.blamePrevious()
		// With no complaint before it, this line is all that the program has to say.
		return b.tailed > 0
	}
	b.inUsage = b.inUsage && !isStructured(payload)
	return false
}

func (b *Builder) blamePrevious() {
	if b.tailed == 0 {
		return
	}
	held := b.tail[(b.tailed-1)%tailLines]
	if stamp, payload := cutPrefix(held.text); !isStructured(payload) && !bytes.Contains(payload, []byte("INFO")) {
		line := Line{held.number, kept(payload), b.clock.of(stamp, payload)}
		if series := b.errors[template(line.Text)]; series != nil {
			series.Severity = Fatal
		} else {
			b.addError(line, Fatal)
		}
	}
}

func isStructured(line []byte) bool { return isKlog(line) || len(line) > 0 && line[0] == '{' }
