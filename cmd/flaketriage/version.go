package main

import "runtime/debug"

// version is set in releases, with -ldflags "-X main.version=v1.2.3".
var version string

// buildVersion returns the release's version, or else the one that the go command recorded.
func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
