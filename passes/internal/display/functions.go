package display

import (
	"strings"
	"time"

	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

// capitals writes a function's own name in capitals, and an alias as it is.
func capitals(w *writer, call *plan.Call) {
	name := call.Name
	if name == call.Function() {
		name = strings.ToUpper(name)
	}
	w.write(name, "(", call.Args, ")")
}

func like(w *writer, call *plan.Call) {
	w.write(call.Args[0], " LIKE ", call.Args[1])
	if escape := w.Name(call.Args[2]); escape != `\` {
		w.write(" ESCAPE '", escape, "'")
	}
}

func isTrue(e plan.Expr) bool {
	literal, ok := e.(*plan.Literal)
	return ok && literal.Value == true
}

func distribution(w *writer, call *plan.Call) {
	w.template("{name}({distinct}{fraction}) WITHIN GROUP (ORDER BY {x}"+
		choose(isTrue(call.Arg("descending")), " DESC)", ")"), call)
}

// mode states the opposite of its order, as Spark does.
func mode(w *writer, call *plan.Call) {
	if descending := call.Arg("descending"); descending != nil || isTrue(call.Arg("deterministic")) {
		w.template("mode() WITHIN GROUP (ORDER BY {x}"+choose(isTrue(descending), ")", " DESC)"), call)
	} else {
		w.template("mode({distinct}{x})", call)
	}
}

// Assertion returns the message of an assert_true that was given none.
func Assertion(call *plan.Call) string {
	variables := map[plan.ColumnID]bool{}
	plan.Walk(call.Args[0], func(node plan.Node) bool {
		if lambda, ok := node.(*plan.Lambda); ok {
			for _, param := range lambda.Params {
				variables[param.ID] = true
			}
		}
		return true
	})
	return "'" + (&Namer{Zone: time.UTC, Variables: variables}).Name(call.Args[0]) + "' is not true!"
}

func assertion(w *writer, call *plan.Call) {
	if w.write("assert_true(", call.Args); len(call.Args) == 1 {
		w.write(", '", call.Args[0], "' is not true!")
	}
	w.write(")")
}

// reduction shows the identity for a finish that was left out.
func reduction(w *writer, call *plan.Call) {
	w.write(call.Name, "(", call.Args,
		choose(len(call.Args) == 3, ", lambdafunction(namedlambdavariable(), namedlambdavariable()))", ")"))
}

// shouted writes whichever name the author used in capitals.
func shouted(w *writer, call *plan.Call) { w.write(strings.ToUpper(call.Name), "(", call.Args, ")") }

func zeroPadded(w *writer, call *plan.Call) {
	w.write(call.Name, "(", call.Args, choose(len(call.Args) == 2, ", X'00')", ")"))
}

func extraction(w *writer, call *plan.Call) {
	w.write(call.Name, "(", call.Args[0], choose(call.Name == "date_part", ", ", " FROM "), call.Args[1], ")")
}

func zeroSeconds(w *writer, call *plan.Call) {
	w.write(call.Name, "(", call.Args, choose(call.Arg("seconds") == nil, ", 0.000000)", ")"))
}

// listing loses its alias if it has an order.
func listing(w *writer, call *plan.Call) {
	w.template(choose(w.within == nil, "{name}", "listagg")+"({distinct}{args}){order}", call)
}

// sorting shows the comparator that Spark supplies for one that was left out.
func sorting(w *writer, call *plan.Call) {
	const standard = "lambdafunction((IF(((v IS NULL) AND (v IS NULL)), 0, (IF((v IS NULL), 1, (IF((v IS NULL), -1, " +
		"(IF((v < v), -1, (IF((v > v), 1, 0)))))))))), v, v)"
	w.write(call.Name, "(", call.Args,
		choose(len(call.Args) == 1, ", "+strings.ReplaceAll(standard, "v", "namedlambdavariable()")+")", ")"))
}

// parsedJSON has no more than a word for a map.
func parsedJSON(w *writer, call *plan.Call) {
	w.template(choose(call.Result.Kind == types.KindMap, "entries", "from_json({json})"), call)
}

// withoutCollations shows literals as they were before they took the call's collation.
func withoutCollations(w *writer, call *plan.Call) {
	w.write(call.Name, "(")
	for i, arg := range call.Args {
		if literal, ok := arg.(*plan.Literal); ok {
			arg = &plan.Literal{Meta: literal.Meta, Of: literal.Of.Uncollated(), Value: literal.Value}
		}
		w.separate(i)
		w.write(arg)
	}
	w.write(")")
}
