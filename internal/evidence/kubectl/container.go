package kubectl

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var containerFields = layout{
	"Image":                      text("image"),
	"Port":                       containerPorts,
	"Ports":                      containerPorts,
	"Host Port":                  hostPorts,
	"Host Ports":                 hostPorts,
	"Command":                    arguments("command"),
	"Args":                       arguments("args"),
	"Limits":                     quantities("resources.limits"),
	"Requests":                   quantities("resources.requests"),
	"Liveness":                   probe("livenessProbe"),
	"Readiness":                  probe("readinessProbe"),
	"Startup":                    probe("startupProbe"),
	"Environment Variables from": environmentSources,
	"Environment":                environment,
	"Mounts":                     mounts,
}

var containerStatusFields = layout{
	"Container ID":  text("containerID"),
	"Image":         text("image"),
	"Image ID":      text("imageID"),
	"State":         containerState("state"),
	"Last State":    containerState("lastState"),
	"Ready":         flag("ready"),
	"Restart Count": numbers("restartCount"),
}

var stateFields = layout{
	"Reason":    text("reason"),
	"Message":   prose("message"),
	"Exit Code": numberOrName("exitCode"),
	"Signal":    numbers("signal"),
	"Started":   timestamp("startedAt"),
	"Finished":  timestamp("finishedAt"),
}

func containers(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, kid := range f.kids {
			if kid.label != "" {
				container := push(to, kid.line, path)
				put(container, kid.line, "name", kid.label)
				containerFields.apply(container, kid)
			}
		}
	}
}

func containerStatuses(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, kid := range f.kids {
			if kid.has("State") {
				status := push(to, kid.get("State").get("Reason").line, path)
				put(status, kid.line, "name", kid.label)
				containerStatusFields.apply(status, kid)
			}
		}
	}
}

func containerState(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		switch f.value {
		case phaseRunning, "Waiting", "Terminated":
			stateFields.apply(ensure(to, f.get("Reason").line, path+"."+strings.ToLower(f.value), lazyyaml.Map), f)
		}
	}
}

// containerPort is "8080/TCP", followed by the port's name in recent releases.
var containerPort = lazyregexp.New(`(\d+)/(\w+)(?: \(([^)]+)\))?`)

func containerPorts(to *lazyyaml.Node, f *field) {
	for _, m := range containerPort.FindAllStringSubmatch(f.value, -1) {
		port := push(to, f.line, "ports")
		putNumber(port, f.line, "containerPort", m[1])
		put(port, f.line, "protocol", m[2])
		put(port, f.line, "name", m[3])
	}
}

func hostPorts(to *lazyyaml.Node, f *field) {
	ports := to.Items("ports")
	for i, m := range containerPort.FindAllStringSubmatch(f.value, len(ports)) {
		if m[1] != "0" {
			putNumber(ports[i], f.line, "hostPort", m[1])
		}
	}
}

// arguments takes each line for an argument: kubectl prints those of several lines no differently.
func arguments(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, entry := range f.entries() {
			pushStrings(to, entry.line, path, entry.value)
		}
	}
}

var (
	probeForm  = lazyregexp.New(`(?s)^(\S+) (.*?) *delay=(\d+)s timeout=(\d+)s period=(\d+)s #success=(\d+) #failure=(\d+)$`)
	httpTarget = lazyregexp.New(`^(\w+)://(\[[^\]]*\]|[^:/]*):?([^/]*)(.*)$`)
)

func probe(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		m := probeForm.FindStringSubmatch(f.prose())
		if m == nil {
			return
		}
		node := ensure(to, f.line, path, lazyyaml.Map)
		probeAction(node, f.line, m[1], m[2])
		for i, key := range []string{"initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"} {
			putNumber(node, f.line, key, m[i+3])
		}
	}
}

func probeAction(to *lazyyaml.Node, at line, action, target string) {
	switch action {
	case "exec":
		pushStrings(to, at, "exec.command", execCommand(strings.TrimSuffix(strings.TrimPrefix(target, "["), "]"))...)
	case "http-get":
		if m := httpTarget.FindStringSubmatch(target); m != nil {
			put(to, at, "httpGet.scheme", strings.ToUpper(m[1]))
			put(to, at, "httpGet.host", strings.Trim(m[2], "[]"))
			putNumberOrName(to, at, "httpGet.port", m[3])
			put(to, at, "httpGet.path", strings.Replace(m[4], "%3F", "?", 1))
		}
	case "tcp-socket":
		host, port := splitAddress(target)
		put(to, at, "tcpSocket.host", host)
		putNumberOrName(to, at, "tcpSocket.port", port)
	case "grpc":
		port, service, _ := strings.Cut(strings.TrimPrefix(target, "<pod>:"), " ")
		putNumber(to, at, "grpc.port", port)
		put(to, at, "grpc.service", service)
	}
}

// execCommand splits a command that was printed without quotes. What follows "sh -c" is one script.
func execCommand(command string) []string {
	if shell, script, ok := strings.Cut(command, "sh -c "); ok {
		return append(strings.Fields(shell+"sh -c"), script)
	}
	return strings.Fields(command)
}

var (
	keyReference      = lazyregexp.New(`^<set to the key '(.*)' (?:in (secret)|of config map) '(.*)'>`)
	fieldReference    = lazyregexp.New(`(?:^| )\((v1)?:((?:metadata|spec|status)\.\S+)\)$`)
	resourceReference = lazyregexp.New(`(?:^| )\(((?:limits|requests)\.\S+)\)$`)
	sourceReference   = lazyregexp.New(`^(\S+)\s+(ConfigMap|Secret)(?: with prefix '(.*)')?\s+Optional: `)
	mountForm         = lazyregexp.New(`^(.+) from (\S+) \((r[ow])(?:,path="(.*)")?\)$`)
)

func environment(to *lazyyaml.Node, f *field) {
	for _, kid := range f.kids {
		if kid.label == "" {
			continue
		}
		variable := push(to, kid.line, "env")
		put(variable, kid.line, "name", kid.label)
		if m := keyReference.FindStringSubmatch(kid.value); m != nil {
			path := "valueFrom.configMapKeyRef"
			if m[2] != "" {
				path = "valueFrom.secretKeyRef"
			}
			put(variable, kid.line, path+".name", m[3])
			put(variable, kid.line, path+".key", m[1])
			flagIfSet(path+".optional")(variable, kid)
		} else if m := fieldReference.FindStringSubmatch(kid.value); m != nil {
			put(variable, kid.line, "valueFrom.fieldRef.apiVersion", m[1])
			put(variable, kid.line, "valueFrom.fieldRef.fieldPath", m[2])
		} else if m := resourceReference.FindStringSubmatch(kid.value); m != nil {
			put(variable, kid.line, "valueFrom.resourceFieldRef.resource", m[1])
		} else {
			var lines []string
			for _, entry := range kid.entries() {
				lines = append(lines, entry.value)
			}
			put(variable, kid.line, "value", strings.Join(lines, "\n"))
		}
	}
}

func environmentSources(to *lazyyaml.Node, f *field) {
	for _, entry := range f.entries() {
		if m := sourceReference.FindStringSubmatch(entry.value); m != nil {
			source := push(to, entry.line, "envFrom")
			path := strings.ToLower(m[2][:1]) + m[2][1:] + "Ref"
			put(source, entry.line, path+".name", m[1])
			flagIfSet(path+".optional")(source, entry)
			put(source, entry.line, "prefix", m[3])
		}
	}
}

func mounts(to *lazyyaml.Node, f *field) {
	for _, entry := range f.entries() {
		if m := mountForm.FindStringSubmatch(entry.value); m != nil {
			mount := push(to, entry.line, "volumeMounts")
			put(mount, entry.line, "name", m[2])
			put(mount, entry.line, "mountPath", m[1])
			put(mount, entry.line, "subPath", m[4])
			if m[3] == "ro" {
				putBool(mount, entry.line, "readOnly", true)
			}
		}
	}
}
