package load

import (
	"io"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/transcript"
)

// foundLog is a log that has yet to be given to its Pod.
type foundLog struct {
	*evidence.Log
	place place
	// named is what the content says of whose log it is.
	named transcript.Log
	// shared is set when the file holds more than this log, so that its path does not say whose the log is.
	shared bool
	// needsOwner is set on text that counts as a log only if it turns out to be some Pod's.
	needsOwner bool
	// home is the cluster that the file lies in, if it lies in one.
	home *evidence.Cluster
}

// maxStreams bounds the containers that are told apart in one file.
const maxStreams = 2000

func framingOf(head []byte, file string) logs.Framing {
	return logs.FramingOf(head, func(word string) int {
		switch {
		case looksGenerated(word):
			return 3
		case ordinal.MatchString(word):
			return 2
		case slices.Contains(strings.FieldsFunc(file, isHardBreak), word):
			return 1
		}
		return 0
	})
}

// readLog reads a file that holds the log of one container, or those of several with their names before each line.
func (l *loader) readLog(s *source, head []byte) error {
	err := l.worker.add(s, framingOf(head, s.path), l.text)
	l.held += l.worker.newlyHeld()
	return err
}

// digestLog is the worker's part of readLog, which has already reported any error.
func (l *loader) digestLog(s *source, framing logs.Framing, from io.Reader) {
	if framing == logs.Unframed {
		err := l.splitter.Each(from, l.builder.Add)
		if log := l.finishLog(s.path, l.builder, err != nil); log != nil {
			s.logs = append(s.logs, log)
		}
		return
	}
	builders := map[logs.Stream]*logs.Builder{}
	var order []logs.Stream
	var current *logs.Builder
	err := l.splitter.Each(from, func(number int, line []byte) {
		if framing.IsNotice(line) {
			return
		}
		// A line without names continues the one before.
		stream, text := framing.Cut(line)
		if builders[stream] == nil && (stream.Pod != "" || current == nil) && len(order) < maxStreams {
			builders[stream], order = logs.NewBuilder(l.patterns), append(order, stream)
		}
		if builders[stream] != nil {
			current = builders[stream]
		}
		current.Add(number, text)
	})
	for _, stream := range order {
		if log := l.finishLog(s.path, builders[stream], err != nil); log != nil {
			log.named = transcript.Log{Namespace: stream.Namespace, Pod: stream.Pod, Container: stream.Container}
			log.shared = stream.Pod != order[0].Pod || stream.Pod != order[len(order)-1].Pod
			s.logs = append(s.logs, log)
		}
	}
}

// finishLog returns nil for a log that holds only the reason why it could not be fetched.
func (l *loader) finishLog(file string, builder *logs.Builder, cutOff bool) *foundLog {
	digest := builder.Finish()
	digest.CutOff = digest.CutOff || cutOff
	if digest.Lines <= 2 && len(digest.Tail) > 0 && isKubectlError(digest.Tail[0].Text) {
		return nil
	}
	l.held += digest.Size()
	return &foundLog{Log: &evidence.Log{Digest: digest, File: file}}
}

func isKubectlError(line string) bool {
	line = strings.TrimPrefix(line, "Error: ")
	starts := []string{
		"error: error from server", "error: container ", "error: timed out waiting", "failed to try resolving symlinks",
		"Error from server", "unable to retrieve container logs", "Request log error", "kubectl exited", "Unable to connect to the server",
		"error: the server doesn't have a resource type", "The connection to the server ", "No resources found",
	}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) })
}

// logSections builds the logs that stand inside a file among other output.
type logSections struct {
	*loader
	open map[*transcript.Log]*section
	last *transcript.Log
}

type section struct {
	found   *foundLog
	builder *logs.Builder
}

// add takes a line, and returns the log if the line is its first. The log has no Digest until finish, nor after it if it held nothing.
func (s *logSections) add(file string, log *transcript.Log, line transcript.Line) (started *foundLog) {
	// Only the logs whose lines name their containers take turns.
	if s.last != nil && s.last != log && !s.last.Prefixed {
		s.close(s.last, false)
	}
	s.last = log
	if s.open[log] == nil {
		if s.held > maxHeld {
			return nil
		}
		if s.open == nil {
			s.open = map[*transcript.Log]*section{}
		}
		started = &foundLog{Log: &evidence.Log{File: file}, named: *log, shared: true, needsOwner: log.Titled}
		if !log.Whole {
			started.Doubt = "it is an excerpt among other output"
		}
		s.open[log] = &section{started, logs.NewBuilder(s.patterns)}
	}
	s.open[log].builder.Add(line.Number, []byte(line.Text[:min(len(line.Text), logs.MaxLine)]))
	return started
}

func (s *logSections) close(log *transcript.Log, cutOff bool) {
	if open := s.open[log]; open != nil {
		delete(s.open, log)
		if finished := s.finishLog(open.found.File, open.builder, cutOff); finished != nil {
			open.found.Digest = finished.Digest
		}
	}
}

func (s *logSections) finish(cutOff bool) {
	for log := range s.open {
		s.close(log, cutOff)
	}
}
