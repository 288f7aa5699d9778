package normalize_test

import (
	"testing"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
)

func TestStableParts(t *testing.T) {
	for _, c := range []struct {
		reduce   func(string) string
		in, want string
	}{
		{normalize.Name, "web-6d9f7c5b4-x2k4q", "web"},
		{normalize.Name, "db-rs0-12", "db-rs0"},
		{normalize.Name, "quick-start-u270u9-md-0", "quick-start-md"},
		{normalize.Name, "prime-97ce63e2-f4a0-43ae-a2d5-92567b712f8a", "prime"},
		{normalize.Name, "cert-manager", "cert-manager"},
		{normalize.Host, "srv2", "srv"},
		{normalize.Image, "localhost:5000/shop/api:1.4@sha256:4f1c", "localhost:5000/shop/api"},
		{normalize.Image, "localhost:5000/api", "localhost:5000/api"},
		{normalize.Registry, "redis:7", "docker.io"},
		{normalize.Registry, "bitnami/redis", "docker.io"},
		{normalize.Registry, "ghcr.io/acme/api", "ghcr.io"},
		{normalize.Registry, "10.0.0.7:5000/api", "an address"},
		{normalize.Message, `Mon Sep 14 dial tcp 10.0.0.7:443: pod "web-x2k4q" Refused`, "dial tcp pod refused"},
	} {
		if got := c.reduce(c.in); got != c.want {
			t.Errorf("%q gives %q, want %q", c.in, got, c.want)
		}
	}
}
