package records

import (
	"slices"

	"github.com/incql/incql/ir/text/xmltext"
	"github.com/incql/incql/ir/value"
)

// entries reads the rest of an element as a map. The last value of a key wins.
// Its attributes count whatever the options say.
func (c *xmlCursor) entries(t *xmlType, attributes []xmltext.Pair) (value.Value, *XMLFault) {
	var keys []string
	var fault *XMLFault
	values := map[string]value.Value{}
	put := func(key string) func(value.Value, *XMLFault) {
		return func(v value.Value, own *XMLFault) {
			if _, isRepeated := values[key]; !isRepeated {
				c.count(2)
				keys = append(keys, key)
			}
			values[key], fault = v, own
		}
	}
	for i := 0; i < len(attributes) && fault == nil; i++ {
		put(c.prefix + attributes[i].Name)(c.parsed(attributes[i].Value, t))
	}
	for fault == nil {
		switch e := c.in.Next(); {
		case e.IsFault():
			fault = documentFault(&e)
		case e.Kind == xmltext.Start:
			put(c.nameOf(e.Name))(c.content(t, nil))
		case e.Kind != xmltext.Characters:
			var m value.Map
			for _, key := range scalaOrder(keys, 0) {
				m.Keys, m.Values = append(m.Keys, key), append(m.Values, values[key])
			}
			return m, nil
		case !hasOnlyBlanks(e.Text):
			put(c.valueTag)(c.parsed(e.Text, t))
		}
	}
	return nil, fault
}

// smallMap is how many keys a map of Scala keeps in the order in which they came.
const smallMap = 4

// scalaOrder returns the keys in the order of the map that Spark passes them through. That is a trie over their hashes,
// five bits a level, in which a key that is alone in its slot comes before the slots that several share.
func scalaOrder(keys []string, shift int) (ordered []string) {
	const slotBits, hashBits, seed = 5, 32, 42
	if shift == 0 && len(keys) <= smallMap || shift >= hashBits {
		return keys
	}
	var slots [1 << slotBits][]string
	for _, key := range keys {
		hash := value.Murmur([]byte(key), seed)
		hash += ^(hash << 9)
		hash ^= hash >> 14
		hash += hash << 4
		slot := (hash ^ hash>>10) >> shift % (1 << slotBits)
		slots[slot] = append(slots[slot], key)
	}
	var shared []string
	for _, slot := range slots {
		if len(slot) > 1 {
			shared = append(shared, scalaOrder(slot, shift+slotBits)...)
		} else {
			ordered = append(ordered, slot...)
		}
	}
	return slices.Concat(ordered, shared)
}
