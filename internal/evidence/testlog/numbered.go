package testlog

import (
	"iter"
	"path"
)

// ReadNumbered is ReadLog for a log that lies among other lines of its file. It takes each line with its number.
func ReadNumbered(file string, lines iter.Seq2[int, string], output func(Line)) Result {
	log := logReader{file: file, output: output, step: newStep(path.Base(file))}
	for number, text := range lines {
		log.read(number, text)
	}
	log.goEvents.flush(log.replayed)
	return log.finish()
}
