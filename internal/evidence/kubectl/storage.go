package kubectl

import (
	"cmp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var claimFields = layout{
	"StorageClass": text("spec.storageClassName"),
	"Status":       phase,
	"Volume":       text("spec.volumeName"),
	"Capacity":     text("status.capacity.storage"),
	"Access Modes": accessModes,
	"VolumeMode":   text("spec.volumeMode"),
	"DataSource":   under("spec.dataSource", layout{"APIGroup": text("apiGroup"), "Kind": text("kind"), "Name": text("name")}),
}

var claimColumns = layout{
	"STATUS":       phase,
	"VOLUME":       text("spec.volumeName"),
	"CAPACITY":     text("status.capacity.storage"),
	"ACCESS MODES": accessModes,
	"STORAGECLASS": text("spec.storageClassName"),
	"VOLUMEMODE":   text("spec.volumeMode"),
}

var volumeFields = layout{
	"StorageClass":   text("spec.storageClassName"),
	"Status":         phase,
	"Claim":          claimReference,
	"Reclaim Policy": text("spec.persistentVolumeReclaimPolicy"),
	"Access Modes":   accessModes,
	"VolumeMode":     text("spec.volumeMode"),
	"Capacity":       text("spec.capacity.storage"),
	"Node Affinity":  volumeAffinity,
	"Message":        prose("status.message"),
	"Source":         func(to *lazyyaml.Node, f *field) { volumeSource(ensure(to, f.line, "spec", lazyyaml.Map), f) },
}

var volumeColumns = layout{
	"CAPACITY":       text("spec.capacity.storage"),
	"ACCESS MODES":   accessModes,
	"RECLAIM POLICY": text("spec.persistentVolumeReclaimPolicy"),
	"STATUS":         phase,
	"CLAIM":          claimReference,
	"STORAGECLASS":   text("spec.storageClassName"),
	"REASON":         text("status.reason"),
	"VOLUMEMODE":     text("spec.volumeMode"),
}

var storageClassFields = layout{
	"Annotations":          classAnnotations,
	"Provisioner":          text("provisioner"),
	"Parameters":           pairs("parameters"),
	"AllowVolumeExpansion": flag("allowVolumeExpansion"),
	"MountOptions":         list("mountOptions"),
	"ReclaimPolicy":        text("reclaimPolicy"),
	"VolumeBindingMode":    text("volumeBindingMode"),
	"IsDefaultClass": func(to *lazyyaml.Node, f *field) {
		if f.value == "Yes" {
			markDefaultClass(to, f.line)
		}
	},
}

var storageClassColumns = layout{
	"PROVISIONER":          text("provisioner"),
	"RECLAIMPOLICY":        text("reclaimPolicy"),
	"VOLUMEBINDINGMODE":    text("volumeBindingMode"),
	"ALLOWVOLUMEEXPANSION": flagIfSet("allowVolumeExpansion"),
}

var joinedKey = lazyregexp.New(`(?:^|,)([\w./-]+)=`)

// classAnnotations reads the annotations that only this describer joins with commas.
func classAnnotations(to *lazyyaml.Node, f *field) {
	joined := f.prose()
	keys := joinedKey.FindAllStringSubmatchIndex(joined, -1)
	for i, m := range keys {
		end := len(joined)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		// IsDefaultClass has already given its annotation.
		if key := joined[m[2]:m[3]]; key != lastApplied && key != defaultClassKey {
			addMember(ensure(to, f.line, "metadata.annotations", lazyyaml.Map), key, newString(f.line, joined[m[1]:end]))
		}
	}
}

const defaultClassKey = "storageclass.kubernetes.io/is-default-class"

func markDefaultClass(class *lazyyaml.Node, at line) {
	addMember(ensure(class, at, "metadata.annotations", lazyyaml.Map), defaultClassKey, newString(at, "true"))
}

var accessModeNames = map[string]string{"RWO": "ReadWriteOnce", "ROX": "ReadOnlyMany", "RWX": "ReadWriteMany", "RWOP": "ReadWriteOncePod"}

func accessModes(to *lazyyaml.Node, f *field) {
	for _, mode := range splitList(f.value) {
		pushStrings(to, f.line, "spec.accessModes", cmp.Or(accessModeNames[mode], mode))
	}
}

func claimReference(to *lazyyaml.Node, f *field) {
	if namespace, name, ok := strings.Cut(f.value, "/"); ok {
		put(to, f.line, "spec.claimRef.kind", kindClaim)
		put(to, f.line, "spec.claimRef.namespace", namespace)
		put(to, f.line, "spec.claimRef.name", name)
	}
}

var (
	affinityExpression = lazyregexp.New(`^(\S+) (\w+)(?: (\[.*\]))?$`)
	affinityOperators  = map[string]string{"in": "In", "notin": "NotIn", "exists": "Exists", "doesnotexist": "DoesNotExist", "gt": "Gt", "lt": "Lt"}
)

func volumeAffinity(to *lazyyaml.Node, f *field) {
	for _, kid := range f.get("Required Terms").kids {
		term := push(to, kid.line, "spec.nodeAffinity.required.nodeSelectorTerms")
		for _, entry := range kid.entries() {
			if m := affinityExpression.FindStringSubmatch(entry.value); m != nil {
				expression := push(term, entry.line, "matchExpressions")
				put(expression, entry.line, "key", m[1])
				put(expression, entry.line, "operator", affinityOperators[m[2]])
				pushStrings(expression, entry.line, "values", splitList(m[3])...)
			}
		}
	}
}
