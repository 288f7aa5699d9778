package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

const (
	columnOfName      = "NAME"
	columnOfNamespace = "NAMESPACE"
)

// signature tells a kind by the columns that its table starts with, after the name.
type signature struct {
	kind    string
	columns string
	// shared means that other kinds print the same columns, so the command is asked first.
	shared bool
}

var signatures = []signature{
	{kindEvent, "LAST SEEN", false},
	{kindEvent, "LASTSEEN", false},
	{kindEvent, "FIRSTSEEN", false},
	{kindPod, "READY,STATUS,RESTARTS", false},
	{kindDeployment, "READY,UP-TO-DATE,AVAILABLE", false},
	{kindDeployment, "DESIRED,CURRENT,UP-TO-DATE,AVAILABLE", true},
	{kindDaemonSet, "DESIRED,CURRENT,READY,UP-TO-DATE,AVAILABLE,NODE SELECTOR", false},
	{kindReplicaSet, "DESIRED,CURRENT,READY,AGE", true},
	{kindStatefulSet, "READY,AGE", true},
	{kindJob, "STATUS,COMPLETIONS", false},
	{kindJob, "COMPLETIONS,DURATION", false},
	{kindCronJob, "SCHEDULE,TIMEZONE,SUSPEND", false},
	{kindCronJob, "SCHEDULE,SUSPEND,ACTIVE", false},
	{kindAutoscaler, "REFERENCE,TARGETS", false},
	{kindService, "TYPE,CLUSTER-IP", false},
	{kindEndpoints, "ENDPOINTS,AGE", false},
	{kindEndpointSlice, "ADDRESSTYPE,PORTS", false},
	{kindIngress, "CLASS,HOSTS,ADDRESS", false},
	{kindIngress, "HOSTS,ADDRESS,PORTS", false},
	{kindNetworkPolicy, "POD-SELECTOR", false},
	{kindNode, "STATUS,ROLES", false},
	{kindNamespace, "STATUS,AGE", true},
	{kindClaim, "STATUS,VOLUME,CAPACITY", false},
	{kindVolume, "CAPACITY,ACCESS MODES", false},
	{kindStorageClass, "PROVISIONER", true},
	{kindQuota, "AGE,REQUEST,LIMIT", false},
	{kindQuota, "REQUEST,LIMIT,AGE", false},
	{kindConfigMap, "DATA,AGE", true},
	{kindSecret, "TYPE,DATA,AGE", false},
	{kindServiceAccount, "SECRETS,AGE", false},
	{kindRoleBinding, "ROLE,AGE", true},
	{"PodDisruptionBudget", "MIN AVAILABLE,MAX UNAVAILABLE", false},
	{"APIService", "SERVICE,AVAILABLE,AGE", false},
	{"CertificateSigningRequest", "AGE,SIGNERNAME", false},
	{"Certificate", "READY,SECRET", true},
	{"CertificateRequest", "APPROVED,DENIED,READY", false},
	{"VirtualMachine", "AGE,STATUS,READY", true},
	{"VirtualMachineInstance", "AGE,PHASE,IP,NODENAME", false},
	{"DataVolume", "PHASE,PROGRESS,RESTARTS", false},
	{"Machine", "CLUSTER,NODENAME", false},
	{"Machine", "CLUSTER,NODE NAME", false},
	{"MachineDeployment", "CLUSTER,REPLICAS,READY,UPDATED,UNAVAILABLE", false},
	{"KubeadmControlPlane", "CLUSTER,INITIALIZED,API SERVER AVAILABLE", false},
	{"Cluster", "CLUSTERCLASS", false},
}

func kindOfColumns(columns []string) signature {
	joined := strings.Join(columns, ",") + ","
	joined = strings.TrimPrefix(strings.TrimPrefix(joined, columnOfNamespace+","), columnOfName+",")
	for _, s := range signatures {
		if strings.HasPrefix(joined, s.columns+",") && (s.kind != kindEvent || slices.Contains(columns, "REASON")) {
			return s
		}
	}
	return signature{}
}

// rowLayouts are the columns of the built-in kinds. Any other kind is read by customRow.
var rowLayouts = map[string]layout{
	kindPod:                 podColumns,
	kindDeployment:          deploymentColumns,
	kindReplicaSet:          replicaSetColumns,
	"ReplicationController": replicaSetColumns,
	kindStatefulSet:         statefulSetColumns,
	kindDaemonSet:           daemonSetColumns,
	kindJob:                 jobColumns,
	kindCronJob:             cronJobColumns,
	kindAutoscaler:          autoscalerColumns,
	kindService:             serviceColumns,
	kindEndpoints:           {"ENDPOINTS": endpointList},
	kindEndpointSlice:       endpointSliceColumns,
	kindIngress:             ingressColumns,
	kindNetworkPolicy:       {"POD-SELECTOR": selector("spec.podSelector")},
	kindNode:                nodeColumns,
	kindNamespace:           {"STATUS": namespacePhase},
	kindClaim:               claimColumns,
	kindVolume:              volumeColumns,
	kindStorageClass:        storageClassColumns,
	kindQuota:               {"REQUEST": quotaUsage, "LIMIT": quotaUsage},
	kindSecret:              {"TYPE": text("type")},
	kindRoleBinding:         bindingColumns,
	"ClusterRoleBinding":    bindingColumns,
}

var commonColumns = layout{
	"AGE":        age("metadata.ageSeconds"),
	"CREATED AT": timestamp("metadata.creationTimestamp"),
	"LABELS":     pairs("metadata.labels"),
}

func (s *scanner) readTable(t table) {
	kind := s.kindOfTable(t)
	// The command's kind is spent on its first table.
	s.command.kind = ""
	s.table, s.tableKind = t, kind
	listed := map[string]bool{}
	for _, row := range t.rows {
		listed[s.readRow(kind, row)] = true
	}
	if kind == "" && len(listed) == 1 && listed[""] {
		s.found.unread = append(s.found.unread, s.from)
	}
	if len(t.rows) == 0 {
		listed[kind] = true
	}
	where := s.command.place
	if slices.Contains(t.columns, columnOfNamespace) {
		where = place{all: true}
	}
	for kind := range listed {
		if !t.cut {
			s.list(kind, where)
		}
	}
}

func (s *scanner) kindOfTable(t table) string {
	told := kindOfColumns(t.columns)
	if told.kind != "" && !told.shared {
		return told.kind
	}
	// A kind with columns of its own cannot have printed another's.
	hasOwn := slices.ContainsFunc(signatures, func(other signature) bool { return other.kind == s.command.kind && !other.shared })
	if s.command.kind != "" && (told.kind == "" || !hasOwn && (!s.command.guessed || !fits(told.kind, t))) {
		return s.command.kind
	}
	if told.kind != "" && fits(told.kind, t) {
		return told.kind
	}
	if slices.ContainsFunc(t.rows, func(row *field) bool { return strings.HasPrefix(row.get("STATUS").value, "Helm ") }) {
		return "HelmRelease"
	}
	return ""
}

// fits checks the rows where a kind's columns are so few that custom resources often have the same.
func fits(kind string, t table) bool {
	return !slices.ContainsFunc(t.rows, func(row *field) bool {
		switch kind {
		case kindNamespace:
			return row.has(columnOfNamespace) || !slices.Contains([]string{"Active", terminating}, row.get("STATUS").value)
		case kindStatefulSet:
			return !strings.Contains(row.get("READY").value, "/")
		}
		return false
	})
}

// readRow records a row as an object, and returns its kind, or "" if the row names no object.
func (s *scanner) readRow(kind string, row *field) string {
	where := s.command.place
	if namespace := row.get(columnOfNamespace).value; isName(namespace) {
		where = place{namespace: namespace}
	}
	if kind == kindEvent {
		s.readEventRow(row, where)
		return kind
	}
	name, isDefault := strings.CutSuffix(row.get(columnOfName).value, " (default)")
	namesake := false
	if resource, rest, ok := strings.Cut(name, "/"); ok {
		kind, name = cmp.Or(kinds.Certain(resource), spellKind(resource)), rest
		_, group, grouped := strings.Cut(resource, ".")
		namesake = grouped && group != "extensions" && group != kinds.Lookup(kind).Group
	}
	columns, builtIn := rowLayouts[kind]
	// The API's own kind must not be confused with one of the same name, such as Knative's Service.
	if kind == "" || !isName(name) || builtIn && namesake {
		return ""
	}
	object := s.found.add(sighting{kind: kind, name: name, place: where, rank: tabulated, at: row.line})
	commonColumns.apply(object, row)
	if builtIn {
		columns.apply(object, row)
	} else {
		customRow(object, kind, row)
	}
	switch {
	case kind == kindPod:
		podRow(object, row)
	case kind == kindService && object.Str("spec", "type") != "":
		externalAddresses(object, row.get("EXTERNAL-IP"))
	case isDefault:
		markDefaultClass(object, row.line)
	}
	return kind
}
