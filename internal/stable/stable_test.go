package stable_test

import (
	"testing"

	"github.com/flaketriage/flaketriage/internal/stable"
)

func TestStableParts(t *testing.T) {
	for _, c := range []struct {
		reduce   func(string) string
		in, want string
	}{
		{stable.Name, "web-6d9f7c5b4-x2k4q", "web"},
		{stable.Name, "db-rs0-12", "db-rs0"},
		{stable.Name, "quick-start-u270u9-md-0", "quick-start-md"},
		{stable.Name, "prime-97ce63e2-f4a0-43ae-a2d5-92567b712f8a", "prime"},
		{stable.Name, "cert-manager", "cert-manager"},
		{stable.Host, "srv2", "srv"},
		{stable.Image, "localhost:5000/shop/api:1.4@sha256:4f1c", "localhost:5000/shop/api"},
		{stable.Image, "localhost:5000/api", "localhost:5000/api"},
		{stable.Registry, "redis:7", "docker.io"},
		{stable.Registry, "bitnami/redis", "docker.io"},
		{stable.Registry, "ghcr.io/acme/api", "ghcr.io"},
		{stable.Registry, "10.0.0.7:5000/api", "an address"},
		{stable.Message, `Mon Sep 14 dial tcp 10.0.0.7:443: pod "web-x2k4q" Refused`, "dial tcp pod refused"},
	} {
		if got := c.reduce(c.in); got != c.want {
			t.Errorf("%q gives %q, want %q", c.in, got, c.want)
		}
	}
}
