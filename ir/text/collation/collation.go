// Package collation compares and searches strings under Spark's collations.
package collation

import (
	"strings"

	"github.com/incql/incql/ir/types"
)

// Key appends bytes that are equal, and are ordered, as the strings are. It is safe for concurrent use.
type Key func(out []byte, text string) ([]byte, error)

// KeyOf returns the key of a collation, or refuses one that might not be Spark's.
func KeyOf(collation string) (Key, error) {
	name, trims := strings.CutSuffix(collation, types.RTrim)
	key := func(out []byte, text string) ([]byte, error) { return append(out, text...), nil }
	switch name {
	case types.BinaryCollation:
	case types.LowerCollation:
		key = func(out []byte, text string) ([]byte, error) { return appendLower(out, text), nil }
	default:
		var err error
		if key, err = unicodeKey(name); err != nil {
			return nil, err
		}
	}
	if !trims {
		return key, nil
	}
	return func(out []byte, text string) ([]byte, error) { return key(out, strings.TrimRight(text, " ")) }, nil
}
