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

// Fingerprints are made of these results. Changing one orphans the issues that it keys.
func TestComplaint(t *testing.T) {
	for in, want := range map[string]string{
		"shop_test.go:58: got 3, want 4":                                "got N want N",
		"Expected <int>: 3 to equal <int>: 4":                           "expected N to equal N",
		"expected int32(3), actual int64(4)":                            "expected N actual N",
		`cart "c-81" holds 'socks'`:                                     "cart holds",
		`failed with "the cart is empty"`:                               "failed with the cart is empty",
		"the cart doesn't hold what it's given":                         "the cart doesn t hold what it s given",
		"pods/api-6d9f7c5b4-x2k4q is not ready after 1m30s":             "pods api is not ready after N",
		"dial tcp 10.0.0.7:443: refused on node2":                       "dial tcp N refused on node",
		"order 97ce63e2-f4a0-43ae-a2d5-92567b712f8a is lost":            "order is lost",
		"open /tmp/TestCart2291/001/cart.json: denied":                  "open denied",
		"expired on Mon Sep 14 10:00:00 UTC":                            "expired on N",
		"x509: unknown authority for https://shop in e2e-shop":          "x509 unknown authority for https shop in e2e-shop",
		"a b c d e f g h i j k l m n o p q r s t u v w x and some more": "a b c d e f g h i j k l m n o p q r s t u v w x",
		"": "",
	} {
		if got := normalize.Complaint(in); got != want {
			t.Errorf("%q gives %q, want %q", in, got, want)
		}
	}
}
