// Package display writes an expression as Spark does in the name of a column that has no alias.
package display

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// Namer knows what the columns of a query stand for.
type Namer struct {
	Zone *time.Location
	// Variables are the lambda parameters, and Spelled the expressions that the analyzer made up in place of what was
	// written.
	Variables map[plan.ColumnID]bool
	Spelled   map[plan.Expr]func() string
	// Aliases are those that arguments were given.
	Aliases map[plan.Expr]string
	// QuotesText writes a string as SQL does, for a reader. Spark's names have it bare.
	QuotesText bool
}

// A rule writes a call whose name no template can give.
type rule func(w *writer, call *plan.Call)

type writer struct {
	strings.Builder
	*Namer
	distinct bool // of the aggregate that is being written
	within   []*plan.SortKey
}

// Name returns the generated name of an expression.
func (n *Namer) Name(e plan.Expr) string {
	w := writer{Namer: n}
	w.expr(e)
	return w.String()
}

// write writes each part: a text, an expression, or a list of expressions.
func (w *writer) write(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			w.WriteString(part)
		case plan.Expr:
			w.expr(part)
		case []plan.Expr:
			for i, e := range part {
				w.separate(i)
				w.expr(e)
			}
		}
	}
}

func (w *writer) separate(i int) {
	if i > 0 {
		w.WriteString(", ")
	}
}

func (w *writer) expr(e plan.Expr) {
	w.unaliased(e)
	if alias, ok := w.Aliases[e]; ok {
		w.write(" AS ", types.QuoteName(alias))
	}
}

func (w *writer) unaliased(e plan.Expr) {
	if spell, ok := w.Spelled[e]; ok {
		w.write(spell())
		return
	}
	switch e := e.(type) {
	case *plan.Literal:
		w.literal(e)
	case *plan.ColumnRef:
		if w.Variables[e.Column.ID] {
			w.write("namedlambdavariable()")
		} else {
			w.write(e.Column.Name)
		}
	case *plan.Cast:
		w.cast(e)
	case *plan.GetField:
		w.write(e.Input, ".", e.Name)
	case *plan.Member:
		if ref, ok := e.Input.(*plan.ColumnRef); !ok || !types.IsRest(ref.Column.Name) {
			w.write(e.Input, ".")
		}
		w.write(e.Name)
	case *plan.Either:
		w.write(cmp.Or(e.Name, "?"))
	case *plan.FileFact:
		w.write(string(e.Fact), "()")
	case *plan.Collected:
		w.write("collected(", e.Columns[0].Name, ")")
	case *plan.Lambda:
		w.write("lambdafunction(", e.Body, strings.Repeat(", namedlambdavariable()", len(e.Params)), ")")
	case *plan.Let:
		w.expr(e.Body)
	case *plan.Call:
		w.call(e)
	case *plan.AggregateCall:
		w.aggregate(e)
	case *plan.WindowCall:
		w.window(e)
	case *plan.Subquery:
		w.subquery(e)
	}
}

func (w *writer) literal(l *plan.Literal) {
	switch v := l.Value.(type) {
	case nil:
		w.write("NULL")
		return
	case string:
		if l.Of.Collation != "" && v != profile.Redacted {
			w.write("'", stringEscapes.Replace(v), "' collate ", l.Of.Collation)
			return
		}
		if w.QuotesText && v != profile.Redacted {
			w.write("'", stringEscapes.Replace(v), "'")
			return
		}
	case []byte:
		fmt.Fprintf(w, "X'%X'", v)
		return
	case *big.Int:
		w.write(value.ScientificDecimal(v, l.Of.Scale))
		return
	case []value.Value:
		if l.Of.Kind == types.KindArray {
			w.write("ARRAY(")
			for i, item := range v {
				w.separate(i)
				w.literal(&plan.Literal{Of: l.Of.Element, Value: item})
			}
			w.write(")")
			return
		}
	}
	switch text := value.Text(l.Value, l.Of, w.Zone); {
	case l.Of.IsDateTime() || l.Of.Kind == types.KindTime || l.Of.Kind == types.KindCalendarInterval:
		w.write(strings.ToUpper(l.Of.Kind.String()), " '", text, "'")
	default:
		w.write(text)
	}
}

func (w *writer) cast(c *plan.Cast) {
	switch {
	case c.Implicit || c.To.IsNested():
		w.expr(c.Input)
	case c.Mode.Errors == plan.Try:
		w.write("TRY_CAST(", c.Input, " AS ", c.To.SQL(), ")")
	default:
		w.write("CAST(", c.Input, " AS ", c.To.SQL(), ")")
	}
}

func (w *writer) call(call *plan.Call) {
	switch s := call.Signature; {
	case s.DisplayRule != "":
		rules(s.DisplayRule)(w, call)
	case s.Display != "":
		w.template(s.Display, call)
	default:
		w.template("{name}({distinct}{args})", call)
	}
}

// template writes a call by a display template, which may name its parameters, {name}, {args}, {distinct} and {order}.
func (w *writer) template(text string, call *plan.Call) {
	distinct, within := w.distinct, w.within
	w.distinct, w.within = false, nil
	for text != "" {
		before, rest, _ := strings.Cut(text, "{")
		word, after, _ := strings.Cut(rest, "}")
		w.write(before)
		text = after
		switch i := call.Signature.ParamIndex(word); {
		case i >= len(call.Args):
		case i >= 0 && call.Signature.Params[i].Variadic:
			w.write(call.Args[i:])
		case i >= 0:
			w.expr(call.Args[i])
		case word == "name":
			w.write(call.Name)
		case word == "args":
			w.write(call.Args)
		case word == "distinct" && distinct:
			w.write("DISTINCT ")
		case word == "order" && within != nil:
			w.write(" WITHIN GROUP (ORDER BY ")
			w.keys(within)
			w.write(")")
		}
	}
}

func (w *writer) aggregate(a *plan.AggregateCall) {
	w.distinct = a.Distinct
	if a.Call.Signature.Is(function.WithinGroup) {
		w.within = a.Order
	}
	w.call(a.Call)
	if a.IgnoreNulls && a.Call.Function() == "nth_value" {
		w.write(" ignore nulls")
	}
	if a.Filter != nil {
		w.write(" FILTER (WHERE ", a.Filter, ")")
	}
}

func (w *writer) subquery(s *plan.Subquery) {
	outer := outerReads(s.Query, s.Outer, nil)
	for _, column := range s.Outer { // a common table that nothing uses is not in the plan
		if !slices.ContainsFunc(outer, func(e plan.Expr) bool { return e.(*plan.ColumnRef).Column.ID == column.ID }) {
			outer = append(outer, column.Ref())
		}
	}
	switch {
	case s.Kind == plan.SubqueryScalar:
		w.write("scalarsubquery(", outer, ")")
	case s.Kind == plan.SubqueryExists:
		w.write("exists(", outer, ")")
	case len(s.Operands) == 1:
		w.write("(", s.Operands, " IN (listquery(", outer, ")))")
	default:
		w.write("(named_struct(")
		for i, operand := range s.Operands {
			w.separate(i)
			w.write("'", operand, "', ", operand)
		}
		w.write(") IN (listquery(", outer, ")))")
	}
}

// outerReads appends each use of an outer column, in Spark's order: those of an operator before those of its inputs.
func outerReads(rel plan.Relation, outer []*plan.Column, reads []plan.Expr) []plan.Expr {
	if len(outer) == 0 {
		return nil
	}
	rel.EachChild(func(child plan.Node) {
		plan.Walk(child, func(node plan.Node) bool {
			ref, ok := node.(*plan.ColumnRef)
			if ok && slices.ContainsFunc(outer, func(c *plan.Column) bool { return c.ID == ref.Column.ID }) {
				reads = append(reads, ref.Column.Ref())
			}
			_, isRelation := node.(plan.Relation)
			return !isRelation
		})
	})
	for _, input := range plan.Inputs(rel) {
		reads = outerReads(input, outer, reads)
	}
	return reads
}
