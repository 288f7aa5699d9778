package main

import (
	"errors"
	"fmt"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// maxTypos is how many edits a word may be from the one that is suggested for it.
const maxTypos = 2

// usageError is a mistake in the command line. It exits with exitUsage.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// suggestFlag adds the nearest known flag to the error for an unknown one.
func suggestFlag(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	nearest, fewest := "", maxTypos+1
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if typos := levenshtein.ComputeDistance(unknown.GetSpecifiedName(), flag.Name); typos < fewest && !flag.Hidden {
			nearest, fewest = flag.Name, typos
		}
	})
	if nearest == "" {
		return err
	}
	return fmt.Errorf("%w; did you mean --%s?", err, nearest)
}
