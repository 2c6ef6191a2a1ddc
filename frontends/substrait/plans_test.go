package substrait_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// These helpers spell plans in JSON. A function is written by its name, and planOf gives it an anchor.

const (
	i32     = `{"i32": {}}`
	i64     = `{"i64": {}}`
	fp64    = `{"fp64": {}}`
	str     = `{"string": {}}`
	boolean = `{"bool": {}}`
	null    = `{"literal": {"null": {"i32": {}}}}`
)

// tables are what the plans read: t(a, b) and u(c).
const tables = `CREATE TEMP VIEW t(a, b) AS VALUES (1, 'x'), (2, 'x'), (2, 'y'), (NULL, 'z');
CREATE TEMP VIEW u(c) AS VALUES (2), (3), (NULL)`

func readT(more string) string {
	return `{"read": {"namedTable": {"names": ["t"]},
		"baseSchema": {"names": ["a", "b"], "struct": {"types": [` + i32 + `,` + str + `]}}` + more + `}}`
}

const readU = `{"read": {"namedTable": {"names": ["u"]},
	"baseSchema": {"names": ["c"], "struct": {"types": [` + i32 + `]}}}}`

func list(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

func literal(kind string, v any) string { return fmt.Sprintf(`{"literal": {%q: %#v}}`, kind, v) }

func number(n int) string { return literal("i32", n) }

func text(s string) string { return literal("string", s) }

func field(i int) string {
	return fmt.Sprintf(`{"selection": {"directReference": {"structField": {"field": %d}}, "rootReference": {}}}`, i)
}

// invoke spells a function's message. The words of head are FILE.NAME, then OPTION=VALUE[,VALUE...] and enum arguments.
func invoke(head, result string, args ...string) string {
	words := strings.Fields(head)
	var options, arguments []string
	for _, word := range words[1:] {
		if name, values, ok := strings.Cut(word, "="); ok {
			values = strings.ReplaceAll(values, ",", `","`)
			options = append(options, fmt.Sprintf(`{"name": %q, "preference": ["%s"]}`, name, values))
		} else {
			arguments = append(arguments, fmt.Sprintf(`{"enum": %q}`, word))
		}
	}
	for _, arg := range args {
		arguments = append(arguments, `{"value": `+arg+`}`)
	}
	return fmt.Sprintf(`"functionReference": @%s@, "options": %s, "arguments": %s, "outputType": %s`,
		words[0], list(options...), list(arguments...), result)
}

func call(head, result string, args ...string) string {
	return `{"scalarFunction": {` + invoke(head, result, args...) + `}}`
}

func measure(head, result string, args ...string) string {
	return `{"measure": {` + invoke(head, result, args...) + `}}`
}

func equal(a, b string) string { return call("comparison.equal", boolean, a, b) }

// numbers is a virtual table of one column.
func numbers(all ...int) string {
	var rows []string
	for _, n := range all {
		rows = append(rows, `{"fields": [`+number(n)+`]}`)
	}
	return `{"read": {"baseSchema": {"names": ["n"], "struct": {"types": [` + i32 + `]}},
		"virtualTable": {"expressions": ` + list(rows...) + `}}}`
}

// selecting computes values from an input of a width, and keeps only them.
func selecting(input string, width int, values ...string) string {
	var mapping []string
	for i := range values {
		mapping = append(mapping, fmt.Sprint(width+i))
	}
	return fmt.Sprintf(`{"project": {"common": {"emit": {"outputMapping": %s}}, "input": %s, "expressions": %s}}`,
		list(mapping...), input, list(values...))
}

func valueOf(e string) string { return selecting(numbers(0), 1, e) }

// planOf names the root's fields with as many letters as it has. Subtrees come before the root.
func planOf(width int, root string, subtrees ...string) string {
	var trees, functions, urns, declarations []string
	for _, tree := range subtrees {
		trees = append(trees, `{"rel": `+tree+`}`)
	}
	names := strings.Split(`"p" "q" "r" "s" "v"`, " ")[:width]
	trees = append(trees, `{"root": {"names": `+list(names...)+`, "input": `+root+`}}`)
	relations := regexp.MustCompile(`@[\w.]+@`).ReplaceAllStringFunc(list(trees...), func(name string) string {
		if !slices.Contains(functions, name) {
			functions = append(functions, name)
		}
		return fmt.Sprint(slices.Index(functions, name) + 1)
	})
	for i, function := range functions {
		file, name, _ := strings.Cut(strings.Trim(function, "@"), ".")
		urn := "extension:io.substrait:functions_" + file
		if file == "spark" {
			urn = "extension:io.incql:functions_spark"
		}
		urns = append(urns, fmt.Sprintf(`{"extensionUrnAnchor": %d, "urn": %q}`, i+1, urn))
		declarations = append(declarations, fmt.Sprintf(
			`{"extensionFunction": {"extensionUrnReference": %d, "functionAnchor": %[1]d, "name": %q}}`, i+1, name))
	}
	return fmt.Sprintf(`{"extensionUrns": %s, "extensions": %s, "relations": %s}`,
		list(urns...), list(declarations...), relations)
}
