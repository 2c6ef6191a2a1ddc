package project

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/incql/incql/ir/evidence"
)

// origin is the written column that a column of a read comes from.
type origin struct {
	field int    // of the write
	name  string // of the column, which for an undeclared one is not the field's
	part  string // the path within it
	// isExact is false if it is one of several that may be meant.
	isExact bool
}

func indexOf(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func option(d evidence.Dataset, names ...string) string {
	for key, value := range d.Options {
		if indexOf(names, key) >= 0 {
			return value
		}
	}
	return ""
}

// path is the written column, or the field of it. The part of a star is the name itself.
func (o origin) path() string {
	if o.part == "" || strings.HasPrefix(o.part+".", o.name+".") {
		return cmp.Or(o.part, o.name)
	}
	return o.name + "." + o.part
}

// origins returns where a column of a read lies in a piece. The column may be a dotted path.
func (m match) origins(read evidence.Dataset, column string) []origin {
	written := m.write.Dataset
	sameSeparator := option(read, "sep", "delimiter") == option(written, "sep", "delimiter")
	sameFormat := read.Format == written.Format || read.Format == "" || written.Format == ""
	switch {
	case indexOf(m.partitions, column) >= 0:
		return m.byName(column)
	case read.Format == "text": // a line holds the whole record
		return m.every(written.Format == "json" || written.Format == "csv" || written.Format == "text")
	case !sameFormat || read.Format == "csv" && !sameSeparator || mayRename(read, written):
		return m.every(false)
	case read.Format == "csv":
		return m.byPosition(read, column)
	}
	return m.byName(column)
}

// mayRename reports whether the options of Avro or XML can give a column another name than it was written with.
func mayRename(read, written evidence.Dataset) bool {
	isSet := func(d evidence.Dataset, name string) bool { return strings.EqualFold(option(d, name), "true") }
	differs := func(name string) bool { return option(read, name) != option(written, name) }
	switch read.Format {
	case "avro":
		return isSet(read, "positionalFieldMatching") || isSet(written, "positionalFieldMatching") ||
			strings.Contains(option(read, "avroSchema"), "aliases")
	case "xml":
		return differs("rowTag") || differs("attributePrefix") || differs("valueTag") || isSet(read, "ignoreNamespace")
	}
	return false
}

// stored returns the fields that lie in the files, and not in the names of folders.
func (m match) stored() (fields []int) {
	for i, name := range m.write.Columns {
		if indexOf(m.write.PartitionedBy, name) < 0 {
			fields = append(fields, i)
		}
	}
	return fields
}

func (m match) every(isExact bool) (origins []origin) {
	for _, i := range m.stored() {
		origins = append(origins, origin{field: i, name: m.write.Columns[i], isExact: isExact})
	}
	return origins
}

func (m match) byName(column string) []origin {
	for name, part := column, ""; ; {
		if i := indexOf(m.write.Columns, name); i >= 0 {
			return []origin{{field: i, name: m.write.Columns[i], part: part, isExact: true}}
		}
		at := strings.LastIndexByte(name, '.')
		if at >= 0 {
			name, part = column[:at], column[at+1:]
		} else if rest := slices.Index(m.write.Columns, "*"); rest >= 0 {
			return []origin{{field: rest, name: name, part: column, isExact: true}}
		} else {
			return nil
		}
	}
}

// byPosition follows CSV, whose header Spark skips without matching it.
func (m match) byPosition(read evidence.Dataset, column string) []origin {
	var names []string
	for _, field := range read.Fields {
		if indexOf(m.partitions, field.Name) < 0 {
			names = append(names, field.Name)
		}
	}
	at, stored := indexOf(names, column), m.stored()
	number, err := strconv.Atoi(strings.TrimPrefix(column, "_c"))
	isOpen, isNumbered := slices.Contains(names, "*"), err == nil && strings.HasPrefix(column, "_c")
	switch {
	case isOpen && !isNumbered: // the names are the header's
		return m.byName(column)
	case slices.Contains(m.write.Columns, "*"):
		return m.every(false)
	case isOpen:
		at = number
	}
	if at < 0 || at >= len(stored) {
		return nil
	}
	return []origin{{field: stored[at], name: m.write.Columns[stored[at]], isExact: true}}
}

// sources returns the dependencies of the written column, or of the part of it.
func (m match) sources(o origin) []evidence.Dependency {
	field := m.lineage.Fields[o.field]
	if o.part == "" || o.part == "*" {
		return field.Sources
	}
	var sources []evidence.Dependency
	for _, part := range field.Parts {
		if strings.HasPrefix(strings.ToLower(part.Path)+".", strings.ToLower(o.part)+".") {
			sources = append(sources, part.Sources...)
		}
	}
	if field.Parts != nil {
		return sources
	}
	for _, source := range field.Sources {
		switch {
		case source.Relationship != evidence.RelationshipValue:
		case source.Column == "*" && field.Name == "*":
			source.Column = o.part
		case source.Transformation == evidence.TransformationIdentity && source.Column != "*":
			source.Column += "." + o.part
		default:
			source.Confidence = evidence.ConfidenceConservative
		}
		sources = append(sources, source)
	}
	return sources
}
