package recorder

import "os"

// forwarded lists the signals that are caught while a command runs.
var forwarded = []os.Signal{os.Interrupt}

// needsForwarding is false, since the console sends Ctrl-C to the command as well.
func needsForwarding(os.Signal) bool { return false }
