package vector

import (
	"runtime"
	"strings"
	"testing"

	"github.com/incql/incql/ir/value"
)

func TestSharedBoxesAreOrdinaryValues(t *testing.T) {
	var numbers boxes[int64]
	var texts boxes[string]
	var block byteBlock
	var got, want []value.Value
	for i := range 1000 {
		text := strings.Repeat(string(rune('a'+i%26)), i%300)
		got, want = append(got, numbers.box(int64(i)<<20), texts.box(block.text([]byte(text)))),
			append(want, int64(i)<<20, text)
	}
	runtime.GC()
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("value %d is %v, not %v", i, got[i], want[i])
		}
	}
}

func TestAppendingToACopyLeavesItsNeighbour(t *testing.T) {
	var block byteBlock
	first, second := block.copy([]byte("a")), block.copy([]byte("b"))
	if longer := append(first, 'x'); string(longer) != "ax" || string(second) != "b" {
		t.Errorf("got %q and %q", longer, second)
	}
}
