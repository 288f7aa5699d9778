package kubectl

import (
	"cmp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

var (
	// customColumns are those on which the printers of custom resources agree.
	customColumns = layout{
		"PHASE":       text("status.phase"),
		"STATE":       text("status.state"),
		"CLUSTER":     text("spec.clusterName"),
		"PROVIDERID":  text("spec.providerID"),
		"PROVIDER ID": text("spec.providerID"),
		"SUSPENDED":   flagIfSet("spec.suspend"),
	}
	// ownColumns are those whose meaning depends on the kind.
	ownColumns = map[string]layout{
		"Machine":                   {"NODENAME": text("status.nodeRef.name"), "NODE NAME": text("status.nodeRef.name"), "VERSION": text("spec.version")},
		"VirtualMachine":            {"STATUS": text("status.printableStatus")},
		"VirtualMachineInstance":    {"NODENAME": text("status.nodeName")},
		"Certificate":               {"SECRET": text("spec.secretName"), "ISSUER": text("spec.issuerRef.name")},
		"APIService":                {"SERVICE": backingService},
		"CertificateSigningRequest": {"SIGNERNAME": text("spec.signerName"), "REQUESTOR": text("spec.username"), "CONDITION": signingConditions},
	}
	conditionColumns = []string{conditionReady, "Available", "Progressing", "Degraded", "Synced", "Healthy", "Programmed", "Accepted", "Approved", "Denied"}
)

// customRow reads what the columns of a custom resource usually mean.
func customRow(to *lazyyaml.Node, kind string, row *field) {
	customColumns.apply(to, row)
	ownColumns[kind].apply(to, row)
	var main *lazyyaml.Node
	for _, name := range conditionColumns {
		value, reason, _ := strings.Cut(row.get(strings.ToUpper(name)).value, " (")
		status := map[string]string{"true": statusTrue, "false": statusFalse, "unknown": statusUnknown}[strings.ToLower(value)]
		if status == "" {
			continue
		}
		condition := pushCondition(to, row.line, name, status)
		put(condition, row.line, "reason", strings.TrimSuffix(reason, ")"))
		main = cmp.Or(main, condition)
	}
	if ready := row.get("READY"); main == nil && ready.value != "" && strings.Trim(ready.value, "0123456789/") == "" {
		numbers("status.readyReplicas", "spec.replicas")(to, ready)
		layout{"DESIRED": numbers("spec.replicas"), "REPLICAS": numbers("status.replicas")}.apply(to, row)
	}
	status, message := row.get("STATUS").prose(), row.get("MESSAGE").prose()
	if isName(status) && !row.has("PHASE") {
		put(to, row.line, "status.phase", status)
	}
	if main != nil {
		put(main, row.line, "reason", row.get("REASON").value)
		put(main, row.line, "message", cmp.Or(message, status))
		return
	}
	if !isName(status) {
		message = cmp.Or(message, status)
	}
	put(to, row.line, "status.reason", row.get("REASON").value)
	put(to, row.line, "status.message", message)
}

func backingService(to *lazyyaml.Node, f *field) {
	if namespace, name, ok := strings.Cut(f.value, "/"); ok {
		put(to, f.line, "spec.service.namespace", namespace)
		put(to, f.line, "spec.service.name", name)
	}
}

func signingConditions(to *lazyyaml.Node, f *field) {
	for _, name := range splitList(f.value) {
		if name != phasePending && name != "Issued" {
			pushCondition(to, f.line, name, statusTrue)
		}
	}
}
