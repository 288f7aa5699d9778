package load

import (
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// A file's format is told by its content. Its path says only whose it is: which test, cluster, Pod or machine.

// place is what a path says of a file.
type place struct {
	// snapshot and root are the folders of the file's Snapshot and Cluster. Both are empty for a loose file.
	snapshot, root string
	test, cluster  string
	role           role
	// crust marks a file of crust-gather's tree, and cozy one that only Cozystack's collector writes.
	crust, cozy bool
	// base and extension are those of the file before it was rotated or compressed.
	base, extension string
	// For a container's log. The Pod may have to be looked for among the words of the path.
	namespace, pod, container string
	previous                  bool
	guest                     string
	// instance tells apart the files that a node keeps for the runs of one container.
	instance string
}

type role uint8

const (
	anyFile role = iota
	// aside is a file that is expected to hold no evidence. It counts only if it has objects from a cluster, or is a Pod's log.
	aside
	logFile
	timestampFile
	softRedFile
	// collectorNote is a collector's account of its own trouble.
	collectorNote
)

var (
	collectorNotes = lazyregexp.New(`^(COLLECTION-.*\.txt|logs-UNAVAILABLE\.txt)$`)
	// asides matches what repeats other files, quotes the errors that it looks for, or holds manifests.
	asides = lazyregexp.New(`^(READ-WARNINGS|KIND-NOT-SERVED|CONTAINER-.*|CAPTURE-.*|POD-STATE|capture-notes)\.txt$|` +
		`^crust-gather.*\.log$|^(helm-release|apis?|.*-log-metadata)\.json$|^app-versions\.yaml$|-cluster-template\.yaml$|\.(html|insecure\.log)$`)
	containerFile = lazyregexp.New(`^([a-z0-9.-]+)_([a-z0-9-]+)_([a-z0-9-]+)-([0-9a-f]{64})\.log$`)
	launcherPod   = lazyregexp.New(`^virt-launcher-(.+)-[a-z0-9]{5}$`)
)

func locate(name string) place {
	name = plainName(name)
	parts := strings.Split(name, "/")
	base := parts[len(parts)-1]
	p := place{base: base, extension: strings.ToLower(path.Ext(base))}
	inTree := p.inCrustGather(name, parts)
	p.inSnapshots(name, parts)
	switch {
	case inTree:
	case asides.MatchString(base), slices.Contains(parts, "repository") && slices.Contains(parts, "_artifacts"):
		p.role = aside
	case collectorNotes.MatchString(base):
		p.role = collectorNote
	case strings.HasPrefix(base, "SOFT-RED-"):
		p.role = softRedFile
	default:
		p.inClusterAPI(name, parts)
		p.inLogFolder(parts)
	}
	return p
}

// inSnapshots reads snapshots/<test>/…. Whether that is a test is settled later, from all the files.
func (p *place) inSnapshots(name string, parts []string) {
	at := slices.Index(parts, "snapshots")
	if at < 0 || at+2 >= len(parts) || at > 0 && parts[at-1] == "namespaces" {
		return
	}
	folder := join(name, parts, at+2)
	if p.crust && len(p.root) < len(folder) {
		return
	}
	p.test, p.snapshot = parts[at+1], folder
	p.cozy = at > 0 && strings.HasPrefix(parts[at-1], "cozyreport") || strings.HasPrefix(parts[at+2], "tenant-") || parts[at+2] == "previous-logs"
}

// isData reports whether the file is named as data, source or a document, and not as a log.
func (p place) isData() bool {
	return slices.Contains(strings.Fields(".json .yaml .yml .xml .md .go .sh .toml .csv .crt .key .pem .html"), p.extension)
}

// isNote reports whether the file may be one of the explanations that a test's diagnostics write beside their figures.
func (p place) isNote() bool {
	return p.test != "" && p.extension == ".txt" && !strings.Contains(p.base, "goroutine") && !strings.Contains(p.base, "metrics")
}

// join returns the first n parts of name.
func join(name string, parts []string, n int) string {
	length := 0
	for _, part := range parts[:n] {
		length += len(part) + 1
	}
	return name[:max(length-1, 0)]
}

// inCrustGather goes by the end of the path, since the root can lie at any depth.
func (p *place) inCrustGather(name string, parts []string) bool {
	n := len(parts)
	at := func(back int, word string) bool { return n >= back && parts[n-back] == word }
	base, depth := parts[n-1], 0
	switch {
	case base == "collected.timestamp":
		depth, p.role = 1, timestampFile
	case at(5, "namespaces") && isGroupVersion(parts[n-3]) && strings.HasSuffix(base, ".yaml"):
		depth = 5
	case at(4, "cluster") && isGroupVersion(parts[n-3]) && strings.HasSuffix(base, ".yaml"):
		depth = 4
	case at(7, "namespaces") && at(5, "v1") && at(4, "pod") && strings.HasSuffix(base, ".log"):
		depth, p.role = 7, logFile
		p.namespace, p.pod, p.container, p.previous = parts[n-6], parts[n-3], parts[n-2], base == "previous.log"
		if p.container == "guest-console-log" {
			p.guest = guestOf(p.pod)
		}
	default:
		return false
	}
	p.crust, p.root, p.cluster = true, join(name, parts, n-depth), "cluster"
	if n > depth {
		p.cluster = strings.TrimPrefix(parts[n-depth-1], "tenantkubeconfig-")
	}
	return true
}

func isGroupVersion(folder string) bool {
	version := folder[strings.LastIndexByte(folder, '-')+1:]
	return len(version) > 1 && version[0] == 'v' && version[1]-'0' <= 9
}

// inClusterAPI reads clusters/<name>/{resources,logs,machines,machine-pools}/….
func (p *place) inClusterAPI(name string, parts []string) {
	for at := 0; at+3 < len(parts); at++ {
		folder, section, rest := parts[at], parts[at+2], parts[at+3:]
		if folder != "clusters" && !strings.HasPrefix(folder, "clusters-") || !slices.Contains([]string{"resources", "logs", "machines", "machine-pools"}, section) {
			continue
		}
		p.root, p.cluster = join(name, parts, at+2), parts[at+1]
		if folder != "clusters" {
			p.snapshot = join(name, parts, at+1)
		}
		switch {
		case section == "logs" && len(rest) >= 3:
			p.role, p.namespace, p.pod, p.container = logFile, rest[0], rest[len(rest)-2], stem(rest[len(rest)-1])
		case section == "machines" && len(rest) >= 2:
			p.role, p.guest = logFile, rest[0]
		case section == "machine-pools" && len(rest) >= 3:
			p.role, p.guest = logFile, rest[1]
		}
		return
	}
}

// inLogFolder knows the folders in which collectors name logs for their Pod or machine.
func (p *place) inLogFolder(parts []string) {
	n := len(parts)
	base := parts[n-1]
	at := func(back int, word string) bool { return n >= back && parts[n-back] == word }
	if !strings.HasSuffix(base, ".log") {
		return
	}
	switch {
	case at(2, "tenant-serial-console"):
		p.role, p.guest = logFile, guestOf(stem(base))
	case at(3, "tenant-talos"):
		p.role, p.guest = logFile, parts[n-2]
	case at(2, "previous-logs"):
		if names := strings.Split(stem(base), "_"); len(names) == 3 {
			p.role, p.namespace, p.pod, p.container, p.previous = logFile, names[0], names[1], names[2], true
		}
	case containerFile.MatchString(base):
		// A copy of a node's /var/log/containers.
		names := containerFile.FindStringSubmatch(base)
		p.role, p.pod, p.namespace, p.container, p.instance, p.guest = logFile, names[1], names[2], names[3], names[4], ""
	case at(4, "pods"):
		// A copy of a node's /var/log/pods: <namespace>_<pod>_<uid>/<container>/<instance>.log.
		if names := strings.Split(parts[n-3], "_"); len(names) == 3 {
			p.role, p.namespace, p.pod, p.container, p.guest = logFile, names[0], names[1], parts[n-2], ""
			p.instance = base
		}
	}
}

func guestOf(pod string) string {
	if match := launcherPod.FindStringSubmatch(pod); match != nil {
		return match[1]
	}
	return pod
}
