package bot

import (
	"errors"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/redact"
)

// notices collects the problems that do not stop the work.
type notices struct {
	emit     func(string)
	warnings []string
	// problems lists what is wrong with the repository's configuration and rules, for the comment to show.
	problems []string
}

// warn says a thing once.
func (n *notices) warn(message string) {
	if message = redact.Text(message); !slices.Contains(n.warnings, message) {
		n.warnings = append(n.warnings, message)
		n.emit(message)
	}
}

// problem is a warning that the repository's maintainers can act on, and so is shown in the comment too.
func (n *notices) problem(message string) {
	if message = redact.Text(message); !slices.Contains(n.problems, message) {
		n.problems = append(n.problems, clip(message, longestSentence))
	}
	n.warn(message)
}

// tolerate turns an error into a warning, unless a later invocation could do better.
func (n *notices) tolerate(err error) error {
	if err == nil || github.Transient(err) {
		return err
	}
	n.warn(err.Error())
	return nil
}

// unlessAbsent drops an error that says only that something is not there.
func unlessAbsent(err error) error {
	if errors.Is(err, github.ErrNotFound) {
		return nil
	}
	return err
}
