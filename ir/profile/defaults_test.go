package profile

import (
	"testing"

	"github.com/incql/incql/ir/diag"
)

func TestEveryKeyTakesItsDefault(t *testing.T) {
	for _, key := range keys {
		if !key.HasDefault || key.Effect == EffectStatic {
			continue
		}
		if _, err := key.accept(key.Default); err != nil {
			t.Errorf("%s: %v", key.Name, err)
		}
	}
}

func TestAFixedKeyRefusesAnotherValue(t *testing.T) {
	opposites := map[string]string{"true": "false", "false": "true"}
	for _, key := range FixedKeys() {
		if key.On != nil || key.IsRare {
			continue
		}
		other, isFlag := opposites[key.Default]
		if !isFlag {
			other = key.Default + "1"
		}
		// Lookup, as a pattern of tuning keys may cover the name.
		if _, err := Lookup(key.Name).accept(other); err == nil || isFlag && !diag.From(err).IsRefusal() {
			t.Errorf("%s = %s gives %v", key.Name, other, err)
		}
	}
}
