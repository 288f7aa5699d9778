package kubectl

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var ingressFields = layout{
	"Address":         loadBalancer,
	"Ingress Class":   text("spec.ingressClassName"),
	"Default backend": func(to *lazyyaml.Node, f *field) { backend(to, f.line, "spec.defaultBackend", f.value) },
	"TLS":             ingressTLS,
	"Rules":           ingressRules,
}

var ingressColumns = layout{
	"CLASS":   text("spec.ingressClassName"),
	"ADDRESS": loadBalancer,
	"HOSTS": func(to *lazyyaml.Node, f *field) {
		if f.value != "*" {
			items("spec.rules", "host")(to, f)
		}
	},
}

var (
	serviceBackend = lazyregexp.New(`^([a-z0-9-]+):([a-z0-9-]+)`)
	ingressPath    = lazyregexp.New(`^(?:(/\S*)\s+)?([a-z0-9-]+:[a-z0-9-]+ ?.*)$`)
)

func backend(to *lazyyaml.Node, at line, path, value string) {
	m := serviceBackend.FindStringSubmatch(value)
	// Old releases print this name where there is no default backend.
	if m == nil || m[1] == "default-http-backend" {
		return
	}
	put(to, at, path+".service.name", m[1])
	if strings.Trim(m[2], "0123456789") == "" {
		putNumber(to, at, path+".service.port.number", m[2])
	} else {
		put(to, at, path+".service.port.name", m[2])
	}
}

func ingressTLS(to *lazyyaml.Node, f *field) {
	for _, entry := range f.entries() {
		secret, hosts, ok := strings.Cut(entry.value, " terminates")
		if !ok {
			secret, hosts = "", strings.TrimPrefix(entry.value, "SNI routes")
		}
		tls := push(to, entry.line, "spec.tls")
		put(tls, entry.line, "secretName", secret)
		pushStrings(tls, entry.line, "hosts", splitList(hosts)...)
	}
}

// ingressRules reads a host on a line of its own, and its paths indented under it.
func ingressRules(to *lazyyaml.Node, f *field) {
	for _, host := range f.kids {
		if len(host.kids) == 0 {
			continue
		}
		rule := push(to, host.line, "spec.rules")
		if host.trimmed() != "*" {
			put(rule, host.line, "host", host.trimmed())
		}
		for _, l := range host.body {
			if m := ingressPath.FindStringSubmatch(l.trimmed()); m != nil {
				path := push(rule, l, "http.paths")
				put(path, l, "path", m[1])
				backend(path, l, "backend", m[2])
			}
		}
	}
}

func policySpec(to *lazyyaml.Node, f *field) {
	layout{
		"PodSelector":              selector("spec.podSelector"),
		"Allowing ingress traffic": policyRules("spec.ingress", "from"),
		"Allowing egress traffic":  policyRules("spec.egress", "to"),
		"Policy Types":             list("spec.policyTypes"),
	}.apply(to, f)
}

var (
	policyPort = lazyregexp.New(`^([\w-]+?)(?:-(\d+))?/(\w+)$`)
	peerFields = layout{
		"NamespaceSelector": selector("namespaceSelector"),
		"PodSelector":       selector("podSelector"),
		"IPBlock":           under("ipBlock", layout{"CIDR": text("cidr"), "Except": list("except")}),
	}
)

// policyRules reads rules, which a line of dashes separates.
func policyRules(path, peers string) setter {
	return func(to *lazyyaml.Node, f *field) {
		var rule *lazyyaml.Node
		for _, kid := range f.kids {
			if kid.label == "" {
				rule = nil
				continue
			}
			if rule == nil {
				rule = push(to, kid.line, path)
			}
			if m := policyPort.FindStringSubmatch(kid.value); m != nil {
				port := push(rule, kid.line, "ports")
				putNumberOrName(port, kid.line, "port", m[1])
				putNumber(port, kid.line, "endPort", m[2])
				put(port, kid.line, "protocol", m[3])
			} else if len(kid.kids) > 0 {
				peerFields.apply(push(rule, kid.line, peers), kid)
			}
		}
	}
}
