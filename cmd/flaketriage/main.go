// Command flaketriage names the root cause of a failed Kubernetes e2e run.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "flaketriage"}
	if root.Execute() != nil {
		os.Exit(1)
	}
}
