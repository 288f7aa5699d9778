package recorder

import (
	"encoding/base64"
	"errors"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

// followWorkload records the cluster that a Secret gives access to, if it is the kubeconfig that Cluster API writes for one.
func (c *cluster) followWorkload(secret gjson.Result, subject recording.Subject) {
	name := stringAt(secret, `metadata.labels.cluster\.x-k8s\.io/cluster-name`)
	if !c.options.WorkloadClusters || name == "" || subject.Name != name+"-kubeconfig" {
		return
	}
	access, err := workloadAccess(name, stringAt(secret, "data.value"))
	if err != nil {
		c.gap(c.name, "The workload cluster `%s` was not recorded: %v.", name, err)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.workloads[subject.Namespace+"/"+subject.Name] = c.follow(access, func() {})
}

// workloadAccess takes only a kubeconfig that is complete in itself.
// Whoever can write a Secret must not get a program run, or a file sent, from the recorder's machine.
func workloadAccess(name, encoded string) (*access, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	raw, err := clientcmd.Load(data)
	if err != nil {
		// The parser's error may quote the Secret.
		return nil, errors.New("its Secret holds no valid kubeconfig")
	}
	usesMachine := false
	for _, user := range raw.AuthInfos {
		usesMachine = usesMachine || user.Exec != nil || user.AuthProvider != nil
	}
	for _, file := range clientcmd.GetConfigFileReferences(raw) {
		usesMachine = usesMachine || *file != ""
	}
	if usesMachine {
		return nil, errors.New("its kubeconfig names a program or a file, which the recorder does not take from a Secret")
	}
	return accessOf(name, clientcmd.NewDefaultClientConfig(*raw, &clientcmd.ConfigOverrides{}))
}

func (c *cluster) forgetWorkload(namespace, secret string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if workload := c.workloads[namespace+"/"+secret]; workload != nil {
		workload.disown()
	}
}

func (c *cluster) disownWorkloads() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, workload := range c.workloads {
		workload.disown()
	}
}
