// Package controlplane runs a real kube-apiserver and etcd on loopback, for the recorder's tests.
package controlplane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The tokens of the two users. The viewer may do only what a test grants it.
const (
	AdminToken  = "admin-0f3a9c1e77"
	ViewerToken = "viewer-5b2d8e4a10"
)

// patience is long, since a test machine may be very busy. Nothing waits for it to pass.
const patience = 3 * time.Minute

// Server is an API server with its storage. It has no controllers, no scheduler and no kubelet.
type Server struct {
	// URL stays the same across restarts.
	URL string

	t               testing.TB
	dir             string
	port, etcdPort  int
	etcd, apiserver *exec.Cmd
	client          *http.Client
}

// New returns a server that is not yet started. It skips the test where the programs are missing and not required.
func New(t testing.TB) *Server {
	t.Helper()
	for _, program := range []string{"kube-apiserver", "etcd"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("REQUIRE_CONTROL_PLANE") != "" {
			t.Fatalf("%s is not installed", program)
		} else if err != nil {
			t.Skipf("%s is not installed; .ci/run installs it", program)
		}
	}
	s := &Server{t: t, dir: t.TempDir(), port: freePort(t), etcdPort: freePort(t)}
	s.URL = fmt.Sprintf("https://127.0.0.1:%d", s.port)
	s.client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	s.must(err)
	der, err := x509.MarshalECPrivateKey(key)
	s.must(err)
	s.must(os.WriteFile(filepath.Join(s.dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}), 0o600))
	s.must(os.WriteFile(filepath.Join(s.dir, "tokens.csv"), []byte(AdminToken+",admin,1,system:masters\n"+ViewerToken+",viewer,2\n"), 0o600))
	t.Cleanup(s.Delete)
	return s
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// Start starts whatever is not running, and returns when the API is ready.
func (s *Server) Start() {
	s.t.Helper()
	storage := fmt.Sprintf("http://127.0.0.1:%d", s.etcdPort)
	if s.etcd == nil {
		s.etcd = s.run("etcd", "--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls="+storage, "--advertise-client-urls="+storage,
			fmt.Sprintf("--listen-peer-urls=http://127.0.0.1:%d", freePort(s.t)))
	}
	s.apiserver = s.run("kube-apiserver", "--etcd-servers="+storage, "--cert-dir=.", fmt.Sprint("--secure-port=", s.port),
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--disable-admission-plugins=ServiceAccount",
		"--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem", "--service-account-issuer="+s.URL,
		"--service-cluster-ip-range=10.96.0.0/24", "--kubelet-preferred-address-types=InternalIP")
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if _, err := s.request(http.MethodGet, "/readyz", ""); err == nil {
			return
		} else if time.Since(began) > patience {
			log, _ := os.ReadFile(filepath.Join(s.dir, "kube-apiserver.log"))
			s.t.Fatalf("the API server is not ready: %v\n%s", err, log)
		}
	}
}

func (s *Server) run(program string, args ...string) *exec.Cmd {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.dir, program+".log"))
	s.must(err)
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = s.dir, log, log, []string{"HOME=" + s.dir}
	s.must(cmd.Start())
	return cmd
}

// Crash kills the API server. Start brings it back with its objects.
func (s *Server) Crash() { kill(&s.apiserver) }

// Delete removes the cluster. Start makes another at the same address.
func (s *Server) Delete() {
	kill(&s.apiserver)
	kill(&s.etcd)
	s.must(os.RemoveAll(filepath.Join(s.dir, "etcd")))
}

func kill(cmd **exec.Cmd) {
	if *cmd != nil {
		_ = (*cmd).Process.Kill()
		_ = (*cmd).Wait()
		*cmd = nil
	}
}

// Kubeconfig returns a kubeconfig whose context, "test", has the namespace "shop".
func Kubeconfig(url, token string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: shop}}]
`, url, token)
}

// Create posts an object, in YAML or JSON, to a collection's path. A kind that was just defined may take a moment to be served.
func (s *Server) Create(path, object string) {
	s.t.Helper()
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if status, err := s.request(http.MethodPost, path, object); status != http.StatusNotFound || time.Since(began) > patience {
			s.must(err)
			return
		}
	}
}

// Patch merges JSON into the object at a path.
func (s *Server) Patch(path, patch string) {
	s.t.Helper()
	_, err := s.request(http.MethodPatch, path, patch)
	s.must(err)
}

// Remove deletes the object at a path at once.
func (s *Server) Remove(path string) {
	s.t.Helper()
	_, err := s.request(http.MethodDelete, path+"?gracePeriodSeconds=0", "")
	s.must(err)
}

func (s *Server) request(method, path, body string) (status int, err error) {
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+AdminToken)
	request.Header.Set("Content-Type", "application/yaml")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return response.StatusCode, err
}
