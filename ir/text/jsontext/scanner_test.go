package jsontext

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func pick(r *rand.Rand, items ...string) string { return items[r.IntN(len(items))] }

func someValue(r *rand.Rand, depth int) string {
	kind := r.IntN(4)
	if depth == 0 || kind == 0 {
		return pick(r, "1", "-0", "1.50", "2e3", "null", "true", `"x"`, `"a\n\u00e9"`, `""`, "12345678901234567890",
			pick(r, "7", "01", "nul", "'q'", "1.", "NaN", "truex", "\"\t\""))
	}
	items := make([]string, r.IntN(4))
	for i := range items {
		if items[i] = someValue(r, depth-1); kind > 1 {
			items[i] = pick(r, `"a":`, `"b" : `, `"\u0061":`) + items[i]
		}
	}
	all := strings.Join(items, pick(r, ",", " , ", ",", pick(r, ",", ",,", " ")))
	if kind > 1 {
		return "{" + all + pick(r, "}", "}", pick(r, "} ", ",}", "]"))
	}
	return "[" + all + "]"
}

func TestScanningFindsWhatTheTreeHas(t *testing.T) {
	r, sure := rand.New(rand.NewPCG(1, 2)), 0
	for range 30_000 {
		text := someValue(r, 3) + pick(r, "", "", " x")
		source := "$" + pick(r, "", ".a", ".b", "[0]", "[1]") + pick(r, "", "", ".a", "[0]", "[*]")
		path, _ := ParsePath(source)
		var want string
		root, exists := Parse(text)
		if exists {
			want, exists = path.Pick(root)
		}
		if got, found := path.In(text); found != exists || found && got != want {
			t.Fatalf("%s in %s: got %q, want %q", source, text, got, want)
		}
		if _, found, isSure := path.find(text); found && isSure {
			sure++
		}
		want, exists = memberOfTree(text, "a")
		if got, found := Member(text, "a"); found != exists || found && got != want {
			t.Fatalf("a of %s: got %q, want %q", text, got, want)
		}
	}
	if sure < 1000 {
		t.Errorf("the scanner found only %d matches", sure)
	}
}
