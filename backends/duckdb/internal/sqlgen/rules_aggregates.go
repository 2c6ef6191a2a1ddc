package sqlgen

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/kernel"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// safeToSum is the most digits of decimals whose sum no number of rows in reach takes past 128 bits.
const safeToSum = 28

func count(c *call) string {
	c.exact = true
	switch {
	case len(c.Args) == 1 && !c.gathering.distinct && c.constant(0) != nil:
		return "@count()"
	case len(c.Args) == 1:
		return "@count({#0})"
	}
	return "@count(" + packStruct(c.all()) + " WHERE " + strings.Join(c.all(), " IS NOT NULL AND ") + " IS NOT NULL)"
}

// term returns the placeholder of what is summed. It may bet that each term has no more than 18 digits.
func (c *call) term() (placeholder string, bet bool) {
	if x := c.operands[0]; c.g.mayBet && x.narrow != "" && x.of.Precision > narrowDigits {
		c.g.bet, x.sql = true, x.narrow
		return c.add(x), true
	}
	return "{x}", false
}

// finish returns a template that hands the sum of a group that has values to a kernel, and its count if that is wanted.
func (c *call) finish(counted bool, f kernel.Func, try kernel.Shortcut) string {
	term, _ := c.term()
	count := "0"
	if counted {
		count = "@count(" + term + ")"
	}
	c.exact = true
	params := []*types.Type{types.Decimal(types.MaxPrecision, c.Params[0].Scale), types.Long}
	finisher := kernel.Shortened(f, try)
	finisher.Quiet = c.Mode.Errors == plan.Try || c.Mode.Errors == plan.Legacy && c.Result.Kind == types.KindDecimal
	return c.invokeVector(c.Params[0].String(), params, []string{"@sum(" + term + ")", count}, c.Result, finisher)
}

func fitInterval(n *big.Int, t *types.Type) (value.Value, error) {
	if !n.IsInt64() || value.Wrap(n.Int64(), value.Bits(t)) != n.Int64() {
		return nil, diag.New(diag.IntervalArithmeticOverflowWithSuggestion, "the sum does not fit in %s", t.SQL())
	}
	return n.Int64(), nil
}

func sum(c *call) string {
	t, result := c.Params[0], c.Result
	switch {
	case t.IsInterval():
		return c.finish(false, func(args []value.Value) (value.Value, error) {
			return fitInterval(args[0].(*big.Int), result)
		}, nil)
	case t.Kind == types.KindLong && c.Mode.Errors == plan.Legacy:
		return "((@sum({x}) + 9223372036854775808) & 18446744073709551615) - 9223372036854775808"
	case t.Kind == types.KindLong && c.Mode.Errors == plan.Try:
		return "TRY_CAST(@sum({x}) AS BIGINT)"
	}
	switch term, bet := c.term(); {
	case bet || t.Precision <= safeToSum:
		return "@sum(" + term + ")"
	case c.Mode.Errors == plan.ANSI:
		return c.finish(false, func(args []value.Value) (value.Value, error) {
			return value.FitDecimal(args[0].(*big.Int), t.Scale, result)
		}, kernel.Fitting(t.Scale, result))
	}
	return ""
}

func average(c *call) string {
	t := c.Params[0]
	switch {
	case t.IsFloating():
		return "@avg({x})"
	case t.Precision > safeToSum && c.Mode.Errors != plan.ANSI:
		return ""
	case t.IsInterval():
		return c.finish(true, func(args []value.Value) (value.Value, error) {
			sum := args[0].(*big.Int)
			_, err := fitInterval(sum, t)
			return value.Divide(sum, big.NewInt(args[1].(int64)), value.HalfUp).Int64(), err
		}, nil)
	}
	mean, try := kernel.Mean(t.Scale, c.Result)
	return c.finish(true, mean, try)
}

// losesZeroSign reports whether DuckDB's aggregates that pick a row turn a -0.0 in a value of the type into 0.0.
func losesZeroSign(t *types.Type) bool {
	return t.Kind != types.KindDouble && t.Contains((*types.Type).IsFloating)
}

func valueAtExtreme(c *call) string {
	if losesZeroSign(c.Result) {
		return ""
	}
	return "@arg_" + strings.TrimSuffix(c.Function(), "_by") + "_null({x}, {key:key} WHERE {key} IS NOT NULL)"
}

func minOrMax(c *call) string {
	switch {
	case !c.Result.IsNested():
		return "@{name}({x})"
	case losesZeroSign(c.Result):
		return ""
	}
	return "@arg_{name}({x}, {x:key})"
}

func distinctValues(c *call) string {
	if c.gathering.distinct = false; c.Result.Contains((*types.Type).IsFloating) {
		return ""
	}
	return "coalesce(list_sort(@list(DISTINCT {x} WHERE {x} IS NOT NULL)), [])"
}

// distinctEstimate gathers the marks that values leave in a sketch, which are few however many values there are.
func distinctEstimate(c *call) string {
	sketch := kernel.SketchOf(c.Call)
	key := fmt.Sprint(sketch.Precision, c.Params[0])
	mark := c.invokeVector(key, c.Params[:1], []string{"{x}"}, types.Long, &kernel.Vector{Run: sketch.Mark})
	marks := "@list(DISTINCT " + mark + " WHERE {x} IS NOT NULL)"
	return c.invoke("estimate "+key, []*types.Type{types.Array(types.Long, false)}, []string{marks}, types.Long,
		func(args []value.Value) (value.Value, error) {
			marks, _ := args[0].([]value.Value)
			return sketch.Estimate(marks), nil
		})
}

func firstOrLast(c *call) string {
	name, end := c.Function(), "1"
	if name == "last" {
		end = "-1"
	}
	c.gathering.ignoreNulls = c.gathering.ignoreNulls || c.constant(1) == true
	switch {
	case c.gathering.over != "":
		return "@" + name + "_value({x}{nulls})"
	case losesZeroSign(c.Result) && c.gathering.ignoreNulls:
		return "list_extract(@list({x} WHERE {x} IS NOT NULL), " + end + ")"
	case losesZeroSign(c.Result):
		return "list_extract(@list({x}), " + end + ")"
	case c.gathering.ignoreNulls:
		return "@" + name + "({x} WHERE {x} IS NOT NULL)"
	}
	return "@" + name + "({x})"
}

// offsetRow lowers lag, lead and nth_value.
func offsetRow(c *call) string {
	skips := c.Signature.ParamIndex("ignore_nulls")
	c.gathering.ignoreNulls = c.gathering.ignoreNulls || c.constant(skips) == true
	switch offset := c.constant(1); {
	case c.Function() == "nth_value":
		return "@nth_value({x}, {offset}{nulls})"
	case offset == int64(0) && c.gathering.ignoreNulls:
		return "{x}"
	}
	return "@{name}({x}, {offset}, {fallback}{nulls})"
}

// continuousPercentile leaves frequencies and intervals to the kernel.
func continuousPercentile(c *call) string {
	x, fraction := c.Signature.ParamIndex("x"), c.Signature.ParamIndex("fraction")
	p, single := c.constant(fraction).(float64)
	if !single || !c.Params[x].IsFloating() || c.Arg("frequency") != nil && c.constant(2) != int64(1) ||
		c.constant(2) == true {
		return ""
	}
	// DuckDB interpolates between equal neighbours too, which may change the last digit.
	// The discrete percentile is one of the two.
	at := literalSQL(p, types.Double)
	between, neighbour, share := "@quantile_cont({x}, "+at+")", "@quantile_disc({x}, "+at+")",
		"((@count({x}) - 1) * "+at+" % 1)"
	return fmt.Sprintf("CASE WHEN %[1]s = %[2]s * (1 - %[3]s) + %[2]s * %[3]s THEN %[2]s ELSE %[1]s END",
		between, neighbour, share)
}

// countedMode spares the list of all rows where there may be many.
// Their order, which it loses, decides only ties whose hashes collide.
func countedMode(c *call) string {
	if c.g.query.Inline || c.constant(1) == true || Storage(c.Result).IsNested() || c.Result.IsFloating() {
		return ""
	}
	counts, of := types.Map(c.Result, types.Long, false), c.Result
	return c.invoke("mode", []*types.Type{counts}, []string{"@histogram({x})"}, of,
		func(args []value.Value) (value.Value, error) {
			counted, _ := args[0].(value.Map)
			return kernel.ModeOfCounts(counted, of), nil
		})
}

// listing sorts distinct values that have no order, so that each run gives the same text.
func listing(c *call) string {
	if how := c.gathering; how.distinct && len(how.order) == 0 && how.over == "" {
		return "@string_agg({x}, coalesce({delimiter}, '') ORDER BY {x})"
	}
	return "@string_agg({x}, coalesce({delimiter}, ''))"
}
