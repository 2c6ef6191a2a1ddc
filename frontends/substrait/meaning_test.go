package substrait_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/substrait"
)

// example is a plan and its rows, sorted unless it sorts them. After a "!" stands a part of its error.
type example struct{ plan, want string }

func check(t *testing.T, session *client.Session, examples []example) {
	t.Helper()
	for i, e := range examples {
		got, err := session.Collect(t.Context(), substrait.Plan("plan", []byte(e.plan)))
		part, fails := strings.CutPrefix(e.want, "!")
		if err != nil {
			if !fails || !strings.Contains(err.Error(), part) {
				t.Errorf("example %d: want %s, got %v", i, e.want, err)
			}
			continue
		}
		if rows := strings.Join(shown(got.Rows, got, strings.Contains(e.plan, `"sort"`)), " "); rows != e.want {
			t.Errorf("example %d: want %s, got %s", i, e.want, rows)
		}
	}
}

func newSession(t *testing.T) *client.Session {
	session := newWorkspace(t, newEngine(t)).NewSession("")
	execute(t, session, tables)
	return session
}

func functionExamples() []example {
	of := func(e, want string) example { return example{planOf(1, valueOf(e)), want} }
	folded := func(m, want string, input ...int) example {
		return example{planOf(1, `{"aggregate": {"input": `+numbers(input...)+`, "measures": [`+m+`]}}`), want}
	}
	largest, smallest, date := number(1<<31-1), number(-1<<31), literal("date", 59)
	cast := func(to, behavior, e string) string {
		return `{"cast": {"type": ` + to + `, "failureBehavior": "FAILURE_BEHAVIOR_` + behavior + `", "input": ` + e + `}}`
	}
	decimal := func(precision, scale int) string {
		return fmt.Sprintf(`{"decimal": {"precision": %d, "scale": %d}}`, precision, scale)
	}
	wide := func(n int) string { return cast(decimal(38, 4), "THROW_EXCEPTION", number(n)) }
	return []example{
		of(call("arithmetic.divide", i32, number(-7), number(2)), "{-3}"),
		of(call("arithmetic.divide", i32, smallest, number(-1)), "!CAST_OVERFLOW"),
		of(call("arithmetic.divide", i32, number(1), field(0)), "!DIVIDE_BY_ZERO"),
		of(call("arithmetic.divide on_division_by_zero=NULL", i32, number(1), field(0)), "{NULL}"),
		of(call("arithmetic.divide on_division_by_zero=NULL overflow=ERROR", i32, number(1), field(0)), "!overflow = ERROR"),
		of(call("arithmetic.divide", fp64, literal("fp64", 7), literal("fp64", 2)), "{3.5}"),
		of(call("arithmetic.divide on_division_by_zero=IEEE", fp64, literal("fp64", 7), literal("fp64", 2)), "!IEEE"),
		of(call("arithmetic.divide", i32, literal("fp64", 7), literal("fp64", 2)), "!div"),
		of(call("arithmetic_decimal.divide", decimal(38, 10), wide(2), wide(3)), "{0.6666666667}"),
		of(call("arithmetic_decimal.divide", fp64, wide(2), wide(3)), "!divide with the result DOUBLE"),
		of(call("arithmetic.modulus", i32, number(-7), number(2)), "{-1}"),
		of(call("arithmetic.modulus division_type=FLOOR", i32, number(-7), number(2)), "!division_type = FLOOR"),
		of(call("arithmetic.add overflow=SILENT", i32, largest, number(1)), "{-2147483648}"),
		of(call("arithmetic.add Overflow=saturate,silent,error", i32, largest, number(1)), "{-2147483648}"),
		of(call("arithmetic.add overflow=ERROR", i32, largest, number(1)), "!ARITHMETIC_OVERFLOW"),
		of(call("arithmetic.add overflow=SATURATE", i32, largest, number(1)), "!add with overflow = SATURATE"),
		of(call("arithmetic.add speed=HIGH", i32, number(1), number(1)), "!add with the option speed"),
		of(call("arithmetic.add FAST", i32, number(1), number(1)), "!add with the argument FAST"),
		of(call("arithmetic.add", i32, number(1), text("2")), "!add with STRING as argument 2"),
		of(call("arithmetic.add", str, number(1), number(2)), "!add with the result STRING"),
		of(call("geometry.add", i32, number(1), number(1)), "!add of extension:io.substrait:functions_geometry"),
		of(call("arithmetic.sum", i64, field(0)), "!another kind of function"),
		of(call("rounding.round rounding=TIE_TO_EVEN", fp64, literal("fp64", 2.5), number(0)), "{2.0}"),
		of(equal(number(1), text("1")), "!equal with STRING"),
		of(call("comparison.is_not_true", boolean, equal(null, number(1))), "{true}"),
		of(call("comparison.is_distinct_from", boolean, null, number(1)), "{true}"),
		of(call("boolean.and", boolean), "{true}"),
		of(call("boolean.or", boolean, number(1)), "!or with the result BOOLEAN"),
		of(call("string.like", boolean, text(`a\b`), text(`a\_`)), "{true}"),
		of(call("string.like", boolean, text(`a\b`), call("string.lower", str, text(`A\_`))), "{true}"),
		of(call("string.like case_sensitivity=CASE_INSENSITIVE", boolean, text("Ab"), text("a%")), "{true}"),
		of(call("string.concat null_handling=IGNORE_NULLS", str, text("a"), `{"literal": {"null": `+str+`}}`), "{a}"),
		of(call("string.substring negative_start=WRAP_FROM_END", str, text("abc"), number(-2), number(1)), "{b}"),
		of(call("string.substring negative_start=LEFT_OF_BEGINNING", str, text("abc"), number(-2)), "!LEFT_OF_BEGINNING"),
		of(call("string.strpos", i64, text("abc"), text("c")), "{3}"),
		of(call("datetime.extract MONTH ZERO", i64, date), "{2}"),
		of(call("datetime.extract MONTH", i64, date), "!no indexing"),
		of(call("datetime.add", `{"precisionTimestamp": {"precision": 6}}`, date,
			`{"literal": {"intervalDayToSecond": {"seconds": 1, "subseconds": "5", "precision": 1}}}`),
			"{1970-03-01 00:00:01.5}"),
		of(`{"literal": {"precisionTimestamp": {"precision": 9, "value": "1"}}}`, "!fraction of a microsecond"),
		of(literal("i8", 128), "!out of the range"),
		of(cast(i32, "RETURN_NULL", text("x")), "{NULL}"),
		of(cast(i32, "THROW_EXCEPTION", text("x")), "!CAST_INVALID_INPUT"),
		of(cast(`{"varchar": {"length": 1}}`, "THROW_EXCEPTION", text("xy")), "!cut the value short"),
		of(cast(str, "THROW_EXCEPTION", literal("timestampTz", "0")), "{1970-01-01 00:00:00}"),
		of(`{"switchExpression": {"match": `+field(0)+`, "ifs": [{"if": {"i32": 0}, "then": `+text("zero")+`}]}}`, "{zero}"),
		of(`{"ifThen": {"ifs": [{"if": `+equal(null, null)+`, "then": `+number(1)+`}], "else": `+number(2)+`}}`, "{2}"),
		of(`{"singularOrList": {"value": `+field(0)+`, "options": `+list(number(1), null)+`}}`, "{NULL}"),
		of(`{"selection": {"directReference": {"structField": {"field": 1}},
			"expression": {"nested": {"struct": {"fields": `+list(number(5), number(6))+`}}}}}`, "{6}"),
		of(`{"lambdaInvocation": {"arguments": {"fields": [`+number(4)+`]}, "lambda": `+doubling+`}}`, "{8}"),
		of(call("spark.spark_transform", `{"list": {"type": `+i32+`}}`, `{"literal": {"list": {"values": [{"i32": 3}]}}}`,
			`{"lambda": `+doubling+`}`), "{[6]}"),
		of(call("spark.spark_hour time_zone=Asia/Tokyo", i32, literal("timestampTz", "0")), "{9}"),
		of(call("spark.spark_hour time_zone=Nowhere", i32, literal("timestampTz", "0")), "!time_zone = Nowhere"),
		of(call("spark.spark_nothing", i32), "!INCQL_UNKNOWN"),
		folded(measure("arithmetic.avg", i32, field(0)), "{-1}", -1, -2),
		folded(measure("arithmetic.avg", "null", field(0)), "!avg with INT", 1),
		folded(measure("arithmetic.sum", i64, field(0)), "{NULL}"),
		folded(measure("arithmetic.sum0", i64, field(0)), "{0}"),
		folded(measure("aggregate_generic.count", i64), "{2}", 1, 1),
		folded(measure("arithmetic.variance POPULATION", fp64, field(0)), "{1.0}", 1, 3),
		folded(`{"filter": `+equal(field(0), number(1))+`, "measure": {"invocation": "AGGREGATION_INVOCATION_DISTINCT", `+
			invoke("arithmetic.sum", i64, field(0))+`}}`, "{1}", 1, 1, 5),
		folded(`{"measure": {"phase": "AGGREGATION_PHASE_INITIAL_TO_INTERMEDIATE", `+
			invoke("arithmetic.sum", i64, field(0))+`}}`, "!INITIAL_TO_INTERMEDIATE"),
	}
}

var doubling = `{"parameters": {"types": [` + i32 + `]}, "body": ` + call("arithmetic.multiply", i32, number(2),
	`{"selection": {"directReference": {"structField": {}}, "lambdaParameterReference": {}}}`) + `}`

func TestFunctionsMeanWhatTheStandardSaysInAnySession(t *testing.T) {
	session := newSession(t)
	check(t, session, functionExamples())
	execute(t, session, "SET spark.sql.ansi.enabled = false;\nSET TIME ZONE 'America/Lima'")
	check(t, session, functionExamples())
}

func relationExamples() []example {
	join := func(kind, more string) string {
		return `{"join": {"type": "JOIN_TYPE_` + kind + `", "left": ` + readT("") + `, "right": ` + readU +
			`, "expression": ` + equal(field(0), field(2)) + more + `}}`
	}
	set := func(op string) string {
		return planOf(1, `{"set": {"op": "SET_OP_`+op+`", "inputs": `+
			list(numbers(1, 2, 2, 2, 3, 4, 4), numbers(1, 2, 2), numbers(2, 2, 3))+`}}`)
	}
	sorted := func(direction string) string {
		return `{"sort": {"input": ` + readU + `, "sorts": [{"expr": ` + field(0) + `, "direction": "SORT_DIRECTION_` +
			direction + `"}]}}`
	}
	fetch := func(fields string) string {
		return planOf(1, `{"fetch": {"input": `+sorted("ASC_NULLS_LAST")+fields+`}}`)
	}
	grouped := func(width int, input, fields string) string {
		return planOf(width, `{"aggregate": {"input": `+input+`, "measures": [`+measure("aggregate_generic.count", i64)+
			`], `+fields+`}}`)
	}
	const byKeyAndTotal = `"groupings": [{"expressionReferences": [0]}, {}], "groupingExpressions": `
	window := func(fields string) string {
		return planOf(1, selecting(numbers(1, 1, 2), 1, `{"windowFunction": {`+invoke("arithmetic.sum", i64, field(0))+
			`, "sorts": [{"expr": `+field(0)+`, "direction": 1}]`+fields+`}}`))
	}
	outer := func(steps int) string {
		return strings.Replace(field(0), `"rootReference": {}`, fmt.Sprintf(`"outerReference": {"stepsOut": %d}`, steps), 1)
	}
	where := func(input, condition string) string {
		return `{"filter": {"input": ` + input + `, "condition": ` + condition + `}}`
	}
	exists := func(rel string) string {
		return `{"subquery": {"setPredicate": {"predicateOp": "PREDICATE_OP_EXISTS", "tuples": ` + rel + `}}}`
	}
	const first = `{"reference": {}}`
	return []example{
		{planOf(1, readT(`, "filter": `+equal(field(0), number(2))+`, "bestEffortFilter": `+equal(field(1), text("y"))+
			`, "projection": {"select": {"structItems": [{"field": 1}]}}`)), "{y}"},
		{planOf(3, readT(`, "filter": `+equal(field(0), number(1))+`, "common": {"emit": {"outputMapping": [1, 0, 1]}}`)),
			"{x, 1, x}"},
		{planOf(2, `{"project": {"input": `+numbers(1)+`, "expressions": [`+number(7)+`]}}`), "{1, 7}"},
		{planOf(2, `{"project": {"common": {"emit": {"outputMapping": [1, 1]}}, "input": `+numbers(1)+
			`, "expressions": [`+number(7)+`]}}`), "{7, 7}"},
		{planOf(1, strings.Replace(numbers(), `"expressions": []`, `"values": [{"fields": [{"i32": 5}]}]`, 1)), "{5}"},
		{planOf(2, `{"cross": {"left": `+numbers(1, 2)+`, "right": `+numbers(3)+`}}`), "{1, 3} {2, 3}"},
		{planOf(3, join("INNER", "")), "{2, x, 2} {2, y, 2}"},
		{planOf(3, join("RIGHT", "")), "{2, x, 2} {2, y, 2} {NULL, NULL, 3} {NULL, NULL, NULL}"},
		{planOf(3, join("LEFT", `, "postJoinFilter": `+equal(field(1), text("x")))), "{1, x, NULL} {2, x, 2}"},
		{planOf(2, join("LEFT_ANTI", "")), "{1, x} {NULL, z}"},
		{planOf(1, join("RIGHT_SEMI", "")), "{2}"},
		{planOf(1, join("RIGHT_ANTI", "")), "{3} {NULL}"},
		{planOf(3, join("LEFT_MARK", "")), "{1, x, NULL} {2, x, true} {2, y, true} {NULL, z, NULL}"},
		{planOf(2, join("RIGHT_MARK", "")), "{2, true} {3, NULL} {NULL, NULL}"},
		{planOf(3, join("LEFT_SINGLE", "")), "!JOIN_TYPE_LEFT_SINGLE"},
		{set("MINUS_PRIMARY"), "{4}"},
		{set("MINUS_PRIMARY_ALL"), "{4} {4}"},
		{set("INTERSECTION_PRIMARY"), "{1} {2} {3}"},
		{set("INTERSECTION_MULTISET"), "{2}"},
		{set("INTERSECTION_MULTISET_ALL"), "{2} {2}"},
		{set("UNION_DISTINCT"), "{1} {2} {3} {4}"},
		{set("MINUS_MULTISET"), "!SET_OP_MINUS_MULTISET"},
		{planOf(1, sorted("ASC_NULLS_FIRST")), "{NULL} {2} {3}"},
		{planOf(1, sorted("DESC_NULLS_FIRST")), "{NULL} {3} {2}"},
		{planOf(1, sorted("DESC_NULLS_LAST")), "{3} {2} {NULL}"},
		{planOf(1, sorted("UNSPECIFIED")), "!no direction"},
		{fetch(`, "offset": "1", "count": "1"`), "{3}"},
		{fetch(`, "offset": "1", "count": "-1"`), "{3} {NULL}"},
		{fetch(`, "count": "0"`), ""},
		{fetch(`, "offsetExpr": ` + number(2) + `, "countExpr": ` + null), "{NULL}"},
		{fetch(`, "countExpr": ` + number(-1)), "!not negative"},
		{grouped(2, numbers(1, 1), `"groupings": [{"groupingExpressions": [`+field(0)+`]}]`), "{1, 2}"},
		{grouped(1, numbers(), `"groupings": [{}]`), "{0}"},
		{grouped(3, numbers(), byKeyAndTotal+list(field(0))), "{NULL, 0, 1}"},
		{grouped(3, numbers(1, 2), byKeyAndTotal+list(field(0))), "{1, 1, 0} {2, 1, 0} {NULL, 2, 1}"},
		{grouped(4, numbers(5), `"groupingExpressions": `+list(field(0), field(0))+`, "groupings": [
			{"expressionReferences": [1]}, {"expressionReferences": [0]}, {"expressionReferences": [1]}]`),
			"{5, NULL, 1, 1} {NULL, 5, 1, 0} {NULL, 5, 1, 2}"},
		{window(""), "{4} {4} {4}"},
		{window(`, "boundsType": "BOUNDS_TYPE_ROWS", "upperBound": {"currentRow": {}}`), "{1} {2} {4}"},
		{window(`, "boundsType": "BOUNDS_TYPE_RANGE", "upperBound": {"currentRow": {}}`), "{2} {2} {4}"},
		{window(`, "boundsType": "BOUNDS_TYPE_ROWS", "lowerBound": {"following": {"offset": "1"}}`), "{2} {3} {NULL}"},
		{window(`, "upperBound": {"currentRow": {}}`), "!no bounds_type"},
		{planOf(2, `{"window": {"input": `+numbers(7, 7)+`, "windowFunctions": [{`+
			invoke("arithmetic.row_number", i64)+`}]}}`), "{7, 1} {7, 2}"},
		{planOf(1, where(numbers(1, 2), exists(where(readU, equal(field(0), outer(1)))))), "{2}"},
		{planOf(1, where(readU, exists(where(readU, exists(where(readU, equal(field(0), outer(2)))))))), "!a reference past"},
		{planOf(2, `{"cross": {"left": `+first+`, "right": `+first+`}}`, numbers(1)), "{1, 1}"},
		{planOf(1, first, first), "!refers to itself"},
	}
}

func TestRelationsMeanWhatTheStandardSays(t *testing.T) { check(t, newSession(t), relationExamples()) }
