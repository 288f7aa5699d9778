// Package rules holds the built-in catalogue: a YAML file for each rule, with its fixtures
// in a txtar file of the same name.
package rules

import (
	"embed"
	"io/fs"
)

//go:embed */*.yaml */*.txtar
var files embed.FS

// FS is the catalogue.
var FS fs.FS = files
