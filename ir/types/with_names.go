package types

import "slices"

// WithNames names all the fields within a type, depth first. It returns the names that are left, and whether there
// were enough.
func (t *Type) WithNames(names []string) (named *Type, rest []string, enough bool) {
	if t == nil || !t.IsNested() {
		return t, names, true
	}
	named = new(*t)
	named.Fields = slices.Clone(t.Fields)
	for i := range named.Fields {
		if len(names) == 0 {
			return nil, nil, false
		}
		f := &named.Fields[i]
		f.Name = names[0]
		if f.Type, names, enough = f.Type.WithNames(names[1:]); !enough {
			return nil, nil, false
		}
	}
	if named.Key, names, enough = t.Key.WithNames(names); enough {
		named.Element, names, enough = t.Element.WithNames(names)
	}
	return named, names, enough
}
