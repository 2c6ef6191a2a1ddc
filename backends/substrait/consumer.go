package substrait

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/incql/incql/backends/substrait/internal/simplify"
	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/types"
)

const (
	// standardConsumer runs all that the specification defines. The others take some of its functions.
	standardConsumer = "standard"
	// mostRelations bounds a plan in which each use of a shared relation is written out.
	mostRelations = 50_000
	// deepestMessage is where protobuf's libraries stop decoding.
	deepestMessage = 100
)

// Targets returns the names of the consumers.
func Targets() []string {
	return xslices.Map(function.Consumers(), func(c *function.Consumer) string { return c.Name })
}

func consumerNamed(name string) *function.Consumer {
	return function.Consumers()[slices.Index(Targets(), name)]
}

// LowerFor is Lower for one of Targets. It writes only what that consumer runs, and notes where it may differ.
func LowerFor(target string, rewritten *plan.Plan) (*Plan, error) {
	consumer := consumerNamed(target)
	l := newLowering()
	l.consumer, l.standard = consumer, consumerNamed(standardConsumer)
	return l.lower(simplify.For(consumer, rewritten))
}

func (l *lowering) reads(form function.Form) bool {
	return l.consumer == nil || slices.Contains(l.consumer.Reads, form)
}

// need refuses the node in hand unless the consumer reads a form.
func (l *lowering) need(form function.Form) {
	if !l.reads(form) {
		panic(l.unread("%s", form))
	}
}

func (l *lowering) unread(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.IncqlUncovered, "%s cannot run %s as Spark does", l.consumer.Title, fmt.Sprintf(format, args...)).
		At(l.place).WithHint("without --target, a plan uses IncQL's own extension")
}

// enter makes a node the one in hand, until the result is called.
func (l *lowering) enter(node plan.Node) (leave func()) {
	place, within := l.place, l.within
	if origin := node.Info().Origin(); origin.Source != nil {
		l.place = origin
	}
	if _, isRelation := node.(plan.Relation); isRelation && node.Info().ID != 0 {
		l.within = node.Info().ID
	}
	return func() { l.place, l.within = place, within }
}

// differs notes an edge at which the node in hand is not Spark's.
func (l *lowering) differs(subject, how string) {
	difference := plan.Difference{Origin: l.place, Within: l.within, Subject: subject, How: how}
	if how != "" && !l.noted[difference] {
		l.noted[difference], l.differences = true, append(l.differences, difference)
	}
}

// lowerings returns the spellings of a call, in the order in which to try them.
func (l *lowering) lowerings(n *plan.Call) []function.Lowering {
	if l.consumer == nil {
		return n.Lowerings("substrait")
	}
	var found []function.Lowering
	if l.consumer.Name != standardConsumer {
		found = n.Lowerings(l.consumer.Target)
	}
	if l.consumer.Name == standardConsumer || slices.Contains(l.consumer.Takes, n.Function()) {
		found = slices.Concat(found, n.Lowerings("substrait"), n.Lowerings(l.standard.Target))
	}
	return found
}

// checkKey is for a value that is grouped, partitioned or sorted by.
func (l *lowering) checkKey(subject string, t *types.Type) {
	switch {
	case l.consumer == nil:
	case t.IsNested():
		panic(l.unread("%s by a value of the type %s", subject, t.SQL()))
	case t.IsFloating():
		l.differs(subject, "NaN and negative zero may fall elsewhere")
	}
}

func (l *lowering) checkType(t *types.Type) {
	switch {
	case l.consumer == nil:
	case t.Contains(func(part *types.Type) bool { return part.Kind == types.KindVariant }):
		panic(l.unread("a value of the type %s", t.SQL()))
	case t.IsNested() || t.IsInterval() || t.Kind == types.KindCalendarInterval || t.Kind == types.KindTime:
		l.need(function.ReadsEveryType)
	}
}

// checkCast refuses a cast that the consumer does not declare.
func (l *lowering) checkCast(n *plan.Cast) {
	from := n.Input.Type()
	if from.Equal(n.To) || widens(from, n.To) {
		return
	}
	i := slices.IndexFunc(l.consumer.Casts, func(c function.Conversion) bool {
		return slices.Contains(c.From, from.Kind) && slices.Contains(c.To, n.To.Kind)
	})
	mayFail := plan.MayFail(&plan.Cast{Input: &plan.Literal{Of: from}, To: n.To, Mode: n.Mode.With(plan.ANSI)})
	// Without ANSI mode an integer wraps around, text is read more loosely, and a small decimal prints as 1E-7.
	isLoose := n.Mode.Errors == plan.Legacy && mayFail && n.To.Kind != types.KindDecimal
	hasExponent := n.Mode.Errors != plan.ANSI && n.To.Kind == types.KindString && from.Scale > 6
	if i < 0 || isLoose || hasExponent {
		panic(l.unread("the cast from %s to %s", from.SQL(), n.To.SQL()))
	}
	if mayFail && n.Mode.Errors != plan.ANSI {
		l.need(function.ReadsTryCasts)
	}
	l.differs("the cast to "+n.To.SQL(), l.consumer.Casts[i].Differs)
}

var wholeDigits = map[types.Kind]int{types.KindByte: 3, types.KindShort: 5, types.KindInt: 10, types.KindLong: 19}

// widens reports whether every value of one type is exactly a value of another.
func widens(from, to *types.Type) bool {
	if from.IsIntegral() && to.Kind == types.KindDecimal {
		from = types.Decimal(wholeDigits[from.Kind], 0)
	}
	switch {
	case from.Kind == types.KindDecimal && to.Kind == types.KindDecimal:
		return from.Scale <= to.Scale && from.Precision-from.Scale <= to.Precision-to.Scale
	case from.IsIntegral() && to.IsIntegral():
		return from.Kind < to.Kind
	}
	return to.Kind == types.KindDouble && (from.Kind == types.KindFloat || from.IsIntegral() && from.Kind != types.KindLong)
}

// nests reports whether a message has more levels than some.
func nests(m protoreflect.Message, levels int) (isDeeper bool) {
	m.Range(func(f protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case f.Message() == nil:
		case levels == 1:
			isDeeper = true
		case f.IsList():
			for i := 0; i < v.List().Len() && !isDeeper; i++ {
				isDeeper = nests(v.List().Get(i).Message(), levels-1)
			}
		default:
			isDeeper = nests(v.Message(), levels-1)
		}
		return !isDeeper
	})
	return isDeeper
}

// Differences returns the edges at which the consumer is not Spark.
func (p *Plan) Differences() []plan.Difference { return p.differences }

// Caveat says in one line where the consumer may differ from Spark. It is empty if nowhere.
func (p *Plan) Caveat() string {
	var edges []string
	places := map[string][]string{}
	for _, d := range p.differences {
		edge := d.Subject + ", " + d.How
		if places[edge] == nil {
			edges = append(edges, edge)
		}
		if place := d.Origin.String(); !slices.Contains(places[edge], place) {
			places[edge] = append(places[edge], place)
		}
	}
	return strings.Join(xslices.Map(edges, func(edge string) string {
		return "in " + edge + " (" + strings.Join(places[edge], ", ") + ")"
	}), "; ")
}

// needOwnExtension refuses, for any consumer, what only IncQL's extension has.
func (l *lowering) needOwnExtension(format string, args ...any) {
	if l.consumer != nil {
		panic(l.unread(format, args...))
	}
}

// resultNames numbers those that are taken, unless the consumer lets columns share a name.
func (l *lowering) resultNames(schema *types.Type) []string {
	if schema.Contains(func(t *types.Type) bool { return t.Kind == types.KindVoid }) {
		l.needOwnExtension("a result of the type VOID")
	}
	names := fieldNames(schema, nil)
	if l.reads(function.ReadsRepeatedNames) {
		return names
	}
	isTaken, uses := map[string]bool{}, map[string]int{}
	for _, name := range names {
		isTaken[name] = true
	}
	for i, name := range names {
		if uses[name]++; uses[name] == 1 {
			continue
		}
		for ; isTaken[names[i]]; uses[name]++ {
			names[i] = fmt.Sprint(name, "_", uses[name])
		}
		isTaken[names[i]] = true
		uses[name]--
		l.differs("the result", "a repeated name gets a number")
	}
	return names
}
