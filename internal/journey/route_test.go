package journey

import (
	"slices"
	"testing"
)

func TestOverlap(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"/product/[handle]", "/product/42"}: true, {"/product/[handle]", "/product"}: false, {"/product/[handle]", "/product/42/edit"}: false,
		{"/product/:id", "/product/[handle]"}: true, {"/docs/[...slug]", "/docs/a/b"}: true, {"/[[lang]]/about", "/about"}: true,
		{"/:lang?/about", "/de/about"}: true, {"/@[user]", "/shop"}: false, {"/cart", "http://localhost/cart/?a=1"}: true,
		{"/cart", "/cart#top"}: true, {"/cart.html", "/cart"}: true, {"/café", "/caf%C3%A9"}: true, {"/", "/cart"}: false,
	} {
		if Overlap(pair[0], pair[1]) != want || Overlap(pair[1], pair[0]) != want {
			t.Errorf("%s: want %t", pair, want)
		}
	}
}

func TestServingPrefersTheExactRoute(t *testing.T) {
	routes := []string{"/[...all]", "/product/[handle]", "/product/new"}
	for address, want := range map[string]string{"/product/new": routes[2], "/product/42": routes[1], "/about": routes[0]} {
		if got := Serving(routes, address); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: %s", address, got)
		}
	}
}

func TestGeneraliseDropsIDsAndTokens(t *testing.T) {
	if got := Generalise("/orders/42/reset/9f8e7d6c5b4a39281706/chunk-0123456789.js"); got != "/orders/[id]/reset/[id]/chunk-0123456789.js" {
		t.Error(got)
	}
}
