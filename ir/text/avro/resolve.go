package avro

import (
	"slices"

	"github.com/incql/incql/ir/diag"
)

// promotions has the other kinds that a value may be read as.
var promotions = map[string][]string{
	"int": {"long", "float", "double"}, "long": {"float", "double"}, "float": {"double"},
	"string": {"bytes"}, "bytes": {"string"},
}

// resolves reports whether one schema reads what another wrote, leaving their parts aside. Neither is a union.
// As in Java, the names of two records may differ.
func resolves(written, expected *Schema) bool {
	if written.kind != expected.kind {
		return slices.Contains(promotions[written.kind], expected.kind)
	}
	return written.kind == "record" || sameShortName(written, expected) && written.size == expected.size
}

func sameName(written, expected *Schema) bool {
	return written.name == expected.name || slices.Contains(expected.aliases, written.name)
}

func sameShortName(written, expected *Schema) bool {
	_, a := splitName(written.name)
	_, b := splitName(expected.name)
	return a == b || sameName(written, expected)
}

// branchFor returns the branch of a union that reads a value, or nil.
func branchFor(written, union *Schema) *Schema {
	isRecord := func(s *Schema) bool { return s.kind == "record" }
	for _, fits := range []func(*Schema) bool{
		func(s *Schema) bool { return s.kind == written.kind && sameName(written, s) },
		func(s *Schema) bool { return isRecord(s) && isRecord(written) && sameShortName(written, s) },
		func(s *Schema) bool { return slices.Contains(promotions[written.kind], s.kind) },
	} {
		if at := slices.IndexFunc(union.branches, fits); at >= 0 {
			return union.branches[at]
		}
	}
	at := slices.IndexFunc(union.branches, isRecord)
	if at < 0 || !isRecord(written) {
		return nil
	}
	if slices.ContainsFunc(union.branches[at+1:], isRecord) {
		panic(diag.Unsupported("reading the Avro record %s by a union of records with other names", written.name))
	}
	return union.branches[at]
}

// sourceFields returns the place in the written record of each expected field, or -1 for one that has its default.
func sourceFields(written, expected *Schema) []int {
	places := make(map[string]int, len(written.fields))
	for i, f := range written.fields {
		places[f.name] = i
	}
	takesAliases := written != expected && sameName(written, expected)
	sources := make([]int, len(expected.fields))
	for i, f := range expected.fields {
		sources[i] = -1
		for _, name := range append([]string{f.name}, f.aliases...) {
			if at, ok := places[name]; ok && (takesAliases || name == f.name) {
				sources[i] = at
			}
		}
		if sources[i] < 0 && f.encodeDefault == nil {
			panic(invalid("the data lacks the field %s of %s, and avroSchema gives it no default", f.name, expected.name))
		}
	}
	return sources
}
