package recorder

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const kubeconfigInterval = 250 * time.Millisecond

// access is the way to one cluster.
type access struct {
	// name is the context's, or a workload cluster's own.
	name      string
	config    *rest.Config
	namespace string
}

// kubeconfig follows every cluster that the current context points at, now or later.
type kubeconfig struct {
	*Recorder
	rules *clientcmd.ClientConfigLoadingRules
	// followed is by the server's address.
	followed map[string]*target
	// inherited is the server of the context that was current before the command ran.
	inherited string
}

// followKubeconfig runs until the recording ends. It calls looked once a cluster is listed, or none is there.
func (r *Recorder) followKubeconfig(looked func()) {
	defer looked()
	k := kubeconfig{Recorder: r, rules: clientcmd.NewDefaultClientConfigLoadingRules(), followed: map[string]*target{}}
	// Migration would write to the user's home.
	k.rules.ExplicitPath, k.rules.MigrationRules = r.options.Kubeconfig, nil
	var loaded string
	var problem error
	for first := true; first || pause(r.ctx, kubeconfigInterval, nil); first = false {
		// A load may also have failed on a certificate's file that is yet to be written.
		if stamp := k.stamp(); first || stamp != loaded || problem != nil {
			loaded, problem = stamp, k.load(first, looked)
		}
		if len(k.followed) == 0 {
			looked()
		}
	}
	switch {
	case r.clusters() > 0 || len(k.followed) > 0:
	case problem != nil:
		r.gap("", "No cluster was recorded, since the kubeconfig could not be used: %v.", problem)
	default:
		r.gap("", "No cluster was recorded, since no kubeconfig named one. If the tests keep their own, give it with `--kubeconfig`.")
	}
}

// stamp changes when one of the files does.
func (k *kubeconfig) stamp() string {
	var stamp strings.Builder
	for _, path := range k.rules.GetLoadingPrecedence() {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime())
		}
	}
	return stamp.String()
}

func (k *kubeconfig) load(first bool, looked func()) error {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(k.rules, &clientcmd.ConfigOverrides{CurrentContext: k.options.Context})
	raw, err := loader.RawConfig()
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	name := raw.CurrentContext
	if k.options.Context != "" {
		name = k.options.Context
	}
	current, err := accessOf(name, loader)
	k.refresh(raw, current)
	if clientcmd.IsEmptyConfig(err) {
		return nil
	}
	if err != nil {
		return err
	}
	server := current.config.Host
	if first {
		k.inherited = server
	}
	// On a laptop, the context that the tests replace with their own may be production's.
	if before := k.followed[k.inherited]; before != nil && server != k.inherited && !isLocal(k.inherited) {
		before.stop()
	}
	if known := k.followed[server]; known == nil || known.ended() {
		k.followed[server] = k.follow(current, looked)
	}
	return nil
}

// refresh gives each followed cluster its context's new credentials, or tells it that the context is gone.
func (k *kubeconfig) refresh(raw clientcmdapi.Config, current *access) {
	for server, followed := range k.followed {
		name := followed.access.Load().name
		own, err := accessOf(name, clientcmd.NewNonInteractiveClientConfig(raw, name, &clientcmd.ConfigOverrides{}, nil))
		switch {
		case err == nil && own.config.Host == server:
			followed.update(own)
		case current != nil && current.config.Host == server:
			followed.update(current)
		default:
			followed.disown()
		}
	}
}

func accessOf(name string, loader clientcmd.ClientConfig) (*access, error) {
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, err
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, err
	}
	if name == "" {
		name = "cluster"
	}
	return &access{name: name, config: config, namespace: namespace}, nil
}

func isLocal(server string) bool {
	address, err := url.Parse(server)
	if err != nil {
		return false
	}
	ip := net.ParseIP(address.Hostname())
	return address.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}
