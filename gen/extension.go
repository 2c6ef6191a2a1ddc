package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
)

// substraitTypes gives the concrete types of the DSL as Substrait's YAML writes them.
// Any other pattern is declared as "any".
// The lowering derives each call's compound name by the same rule.
var substraitTypes = map[string]string{
	"boolean": "boolean", "tinyint": "i8", "smallint": "i16", "int": "i32", "bigint": "i64", "float": "fp32",
	"double": "fp64",
	"string": "string", "binary": "binary", "date": "date", "timestamp": "precision_timestamp_tz<6>",
	"timestamp_ntz": "precision_timestamp<6>",
}

var operatorWords = map[string]string{
	"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder", "&": "bitwise_and", "|": "bitwise_or",
	"^": "bitwise_xor",
	"~": "bitwise_not", "=": "equal", "<=>": "null_safe_equal", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte",
}

const extensionHead = `urn: extension:io.incql:functions_spark
types:
  - name: void
  - name: variant
    structure: {value: binary, metadata: binary}
scalar_functions:
  - name: spark_cast
    description: Converts a value to the call's output type, as Spark does.
    impls:
      - args: [{name: x, value: any}]
        nullability: DECLARED_OUTPUT
        return: any
        options: &settings
          errors: {description: "On overflow and bad input: raise, wrap around or give null, or always give null.", values: [ANSI, LEGACY, TRY]}
          time_zone: {description: "The session's zone, which may be any id that Spark knows. UTC if absent.", values: [UTC]}
          time_parser: {description: "Whose rules a pattern of dates follows. CORRECTED if absent.", values: [CORRECTED, LEGACY]}
          binary_style: {description: "How CSV and XML spell a binary. HEX_DISCRETE if absent.", values: [HEX_DISCRETE, HEX, BASE64, BASIC, UTF-8]}
          duplicate_keys: {description: "What a repeated map key does. EXCEPTION if absent.", values: [EXCEPTION, LAST_WIN]}
          case_sensitive: {description: "Whether field names keep their case. FALSE if absent.", values: ["FALSE", "TRUE"]}
          ignore_nulls: {description: "Whether rows with a null value are skipped. FALSE if absent.", values: ["FALSE", "TRUE"]}
          types: {description: "Spark's types of the call, where Substrait's lack field names or interval fields.", values: [IMPLIED]}
          range: {description: "A window's RANGE frame, where an offset is no integer. It replaces the call's bounds.", values: [IMPLIED]}`

// emitExtension declares every function that a rewritten plan can call, for Substrait's consumers.
func (g *generator) emitExtension() {
	var out page
	out.line("# %s\n%s", notice, extensionHead)
	functions := g.decls(func(d *decl) bool { return d.Function != nil && d.Function.refusal() == "" })
	for _, kind := range []string{"scalar", "aggregate", "window"} {
		if kind != "scalar" {
			out.line("%s_functions:", kind)
		}
		for _, d := range functions {
			if impls := implementations(d.Function); d.Function.Kind == kind && len(impls) > 0 {
				out.line("  - name: spark_%s\n    description: %q\n    impls:",
					cmp.Or(operatorWords[d.Function.Name], d.Function.Name), prose(d.Doc))
				for _, impl := range impls {
					out.line("      - %s", impl)
				}
			}
		}
	}
	g.output["backends/substrait/functions_spark_gen.yaml"] = out.Bytes()
}

// implementation is one form of a function, as Substrait tells forms apart: by the types of their arguments.
type implementation struct {
	names, types []string
	variadic     bool
	result       string
}

func substraitType(p *patternDecl) string { return cmp.Or(substraitTypes[p.Name], "any") }

func implementations(f *functionDecl) (impls []*implementation) {
	for _, s := range f.signatures() {
		if slices.ContainsFunc(s.Properties, func(p *propertyDecl) bool {
			return p.Expand != nil && p.Expand.Mode == "" && p.Expand.Rule == ""
		}) &&
			!slices.ContainsFunc(s.Head.Params, (*paramDecl).isOptional) {
			continue // the rewrite pass always replaces it
		}
		for count := range len(s.Head.Params) + 1 {
			given := s.Head.Params[:count]
			if count < len(s.Head.Params) && !s.Head.Params[count].isOptional() {
				continue
			}
			next := &implementation{
				names:    xslices.Map(given, func(p *paramDecl) string { return p.Name }),
				types:    xslices.Map(given, func(p *paramDecl) string { return substraitType(p.Type) }),
				variadic: count > 0 && given[count-1].Variadic,
				result:   substraitType(s.Head.Result),
			}
			if i := slices.IndexFunc(impls, func(other *implementation) bool {
				return slices.Equal(other.types, next.types)
			}); i < 0 {
				impls = append(impls, next)
			} else if impls[i].variadic = impls[i].variadic || next.variadic; impls[i].result != next.result {
				impls[i].result = "any"
			}
		}
	}
	return impls
}

func (i *implementation) String() string {
	args := make([]string, len(i.names))
	for n, name := range i.names {
		args[n] = fmt.Sprintf("{name: %q, value: %q}", name, i.types[n])
	}
	variadic := ""
	if i.variadic {
		variadic = " variadic: {min: 1, parameterConsistency: INCONSISTENT},"
	}
	return fmt.Sprintf("{args: [%s],%s nullability: DECLARED_OUTPUT, return: %q, options: *settings}",
		strings.Join(args, ", "), variadic, i.result)
}
