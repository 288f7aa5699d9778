package kubectl

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var podFields = layout{
	"Node":                     podNode,
	"Start Time":               timestamp("status.startTime"),
	"Status":                   phase,
	"Termination Grace Period": numbers("metadata.deletionGracePeriodSeconds"),
	"Reason":                   text("status.reason"),
	"Message":                  prose("status.message"),
	"IP":                       text("status.podIP"),
	"NominatedNodeName":        text("status.nominatedNodeName"),
	"QoS Class":                text("status.qosClass"),
	"Init Containers":          containerStatuses("status.initContainerStatuses"),
	"Containers":               containerStatuses("status.containerStatuses"),
	"Ephemeral Containers":     containerStatuses("status.ephemeralContainerStatuses"),
}

// podSpecFields are shared by a Pod and a workload's template.
var podSpecFields = layout{
	"Priority":             numberOrName("spec.priority"),
	"Priority Class Name":  text("spec.priorityClassName"),
	"Runtime Class Name":   text("spec.runtimeClassName"),
	"Service Account":      text("spec.serviceAccountName"),
	"Init Containers":      containers("spec.initContainers"),
	"Containers":           containers("spec.containers"),
	"Ephemeral Containers": containers("spec.ephemeralContainers"),
	"Readiness Gates":      records("spec.readinessGates", layout{"Type": text("conditionType")}),
	"Volumes":              volumes,
	"Node-Selectors":       pairs("spec.nodeSelector"),
	"Tolerations":          tolerations,
}

func podTemplate(path string) setter {
	return each(under(path, layout{"Labels": pairs("metadata.labels"), "Annotations": annotations}), under(path, podSpecFields))
}

func podNode(pod *lazyyaml.Node, f *field) {
	name, address, _ := strings.Cut(f.value, "/")
	put(pod, f.line, "spec.nodeName", name)
	put(pod, f.line, "status.hostIP", address)
}

// taintForm is "key=value:Effect", to which a toleration may add an operator and a time.
var taintForm = lazyregexp.New(`^([\w./-]*?)(?:=([\w.-]*))?(?::(\w+))?(?: ?op=(Exists))?(?: for (\d+)s)?$`)

func taintList(path string) setter {
	return func(to *lazyyaml.Node, f *field) {
		for _, entry := range f.entries() {
			m := taintForm.FindStringSubmatch(entry.value)
			if exists, ok := strings.CutPrefix(entry.value, "op=Exists"); ok {
				m = taintForm.FindStringSubmatch(" op=Exists" + exists)
			}
			if m == nil {
				continue
			}
			item := push(to, entry.line, path)
			for i, key := range []string{"key", "value", "effect", "operator"} {
				put(item, entry.line, key, m[i+1])
			}
			putNumber(item, entry.line, "tolerationSeconds", m[5])
		}
	}
}

var tolerations = taintList("spec.tolerations")

// volumeSources maps the first word of a volume's type to its key in the API and its fields.
var volumeSources = map[string]struct {
	key    string
	fields layout
}{
	"ConfigMap":             {"configMap", layout{"Name": text("name"), "Optional": flagIfSet("optional")}},
	"Secret":                {"secret", layout{"SecretName": text("secretName"), "Optional": flagIfSet("optional")}},
	"PersistentVolumeClaim": {"persistentVolumeClaim", layout{"ClaimName": text("claimName"), "ReadOnly": flagIfSet("readOnly")}},
	"EmptyDir":              {"emptyDir", layout{"Medium": text("medium"), "SizeLimit": text("sizeLimit")}},
	"HostPath":              {"hostPath", layout{"Path": text("path"), "HostPathType": text("type")}},
	"LocalVolume":           {"local", layout{"Path": text("path")}},
	"NFS":                   {"nfs", layout{"Server": text("server"), "Path": text("path"), "ReadOnly": flagIfSet("readOnly")}},
	"CSI": {"csi", layout{
		"Driver":           text("driver"),
		"FSType":           text("fsType"),
		"VolumeHandle":     text("volumeHandle"),
		"ReadOnly":         flagIfSet("readOnly"),
		"VolumeAttributes": pairs("volumeAttributes"),
	}},
	"Image":           {"image", layout{"Reference": text("reference"), "PullPolicy": text("pullPolicy")}},
	"EphemeralVolume": {"ephemeral", layout{"StorageClass": text("volumeClaimTemplate.spec.storageClassName")}},
	"DownwardAPI":     {"downwardAPI", nil},
	"Projected": {"projected", layout{
		"SecretName":             projection(text("secret.name")),
		"ConfigMapName":          projection(text("configMap.name")),
		"TokenExpirationSeconds": projection(numbers("serviceAccountToken.expirationSeconds")),
		"DownwardAPI":            projection(func(to *lazyyaml.Node, f *field) { ensure(to, f.line, "downwardAPI", lazyyaml.Map) }),
		"Optional":               optionalProjection,
	}},
}

func projection(set setter) setter {
	return func(to *lazyyaml.Node, f *field) { set(push(to, f.line, "sources"), f) }
}

func optionalProjection(to *lazyyaml.Node, f *field) {
	if sources := to.Items("sources"); len(sources) > 0 {
		for _, source := range sources[len(sources)-1].Kids {
			flagIfSet("optional")(source, f)
		}
	}
}

func volumes(to *lazyyaml.Node, f *field) {
	for _, kid := range f.kids {
		if kid.label != "" {
			volume := push(to, kid.line, "spec.volumes")
			put(volume, kid.line, "name", kid.label)
			volumeSource(volume, kid)
		}
	}
}

func volumeSource(to *lazyyaml.Node, f *field) {
	kind := f.get("Type")
	word, _, _ := strings.Cut(kind.value, " ")
	if source, known := volumeSources[word]; known {
		source.fields.apply(ensure(to, kind.line, source.key, lazyyaml.Map), f)
	}
}
