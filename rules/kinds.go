package rules

import (
	"embed"
	"io/fs"
)

//go:embed kinds
var kindFiles embed.FS

// Kinds holds, under "kinds", what is built in about each custom resource's health and links:
// a YAML file for each, with its fixtures in a txtar file of the same name.
var Kinds fs.FS = kindFiles
