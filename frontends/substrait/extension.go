package substrait

import (
	"maps"
	"slices"
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/types"
)

type extensionRel interface {
	proto.Message
	GetDetail() *anypb.Any
}

// extension is one of the incql.* relations, with the fields of its detail that have not been read yet.
type extension struct {
	*decoder
	rel    extensionRel
	meta   ingress.Meta
	fields map[string]any
	inputs []*pb.Rel
	outer  *scope
}

func (d *decoder) extension(rel extensionRel, inputs []*pb.Rel, outer *scope) table {
	detail := &structpb.Struct{}
	if rel.GetDetail().UnmarshalTo(detail) != nil || len(detail.ProtoReflect().GetUnknown()) > 0 {
		panic(d.unsupported(rel, "an extension relation of the type %q", rel.GetDetail().GetTypeUrl()))
	}
	x := &extension{d, rel, d.meta(rel), detail.AsMap(), inputs, outer}
	name := take[string](x, "relation")
	if version := take[float64](x, "version"); version != 1 {
		panic(d.unsupported(rel, "version %v of %s", version, name))
	}
	var decode func() table
	var count int
	switch name {
	case "incql.range":
		decode = x.numbers
	case "incql.last_round":
		decode = x.lastRound
	case "incql.unnest":
		decode, count = x.unnest, 1
	case "incql.sample":
		decode, count = x.sample, 1
	case "incql.tail":
		decode, count = x.tail, 1
	case "incql.lateral_join":
		decode, count = x.lateralJoin, 2
	case "incql.recursion":
		decode, count = x.recursion, 2
	default:
		panic(d.unsupported(rel, "the extension relation %s", name))
	}
	if len(inputs) != count {
		panic(d.invalid(rel, "%s takes %d inputs, not %d", name, count, len(inputs)))
	}
	t := decode()
	if len(x.fields) > 0 {
		panic(d.unsupported(rel, "the field %s of %s", slices.Min(slices.Collect(maps.Keys(x.fields))), name))
	}
	return t
}

func take[T any](x *extension, name string) T {
	v, ok := x.fields[name].(T)
	if !ok {
		panic(x.invalid(x.rel, "the field %s of an extension relation is missing, or has another type", name))
	}
	delete(x.fields, name)
	return v
}

// integer reads a number, which is a string if it may need 64 bits.
func (x *extension) integer(name string) int64 {
	if number, ok := x.fields[name].(float64); ok {
		x.fields[name] = strconv.FormatFloat(number, 'f', -1, 64)
	}
	n, err := strconv.ParseInt(take[string](x, name), 10, 64)
	if err != nil {
		panic(x.invalid(x.rel, "the field %s of an extension relation is no integer", name))
	}
	return n
}

func (x *extension) input(i int) table { return x.relation(x.rel, x.inputs[i], x.outer) }

func (x *extension) numbers() table {
	call := &ingress.TableFunction{Meta: x.meta, Name: ingress.Path{"range"}}
	for _, name := range []string{"start", "end", "step"} {
		call.Args = append(call.Args, constant(x.meta, types.Long, x.integer(name)))
	}
	return table{call, 1}
}

func (x *extension) tail() table {
	t := x.input(0)
	return table{&ingress.Tail{Meta: x.meta, Input: t.rel, Count: x.integer("count")}, t.width}
}

func (x *extension) sample() table {
	t := x.input(0)
	sample := &ingress.Sample{
		Meta: x.meta, Input: t.rel, Lower: take[float64](x, "lower"), Upper: take[float64](x, "upper"),
		Replacement: take[bool](x, "replacement"),
	}
	if x.fields["seed"] != nil {
		sample.Seed = new(x.integer("seed"))
	}
	return table{sample, t.width}
}

func (x *extension) unnest() table {
	t := x.input(0)
	if t.width == 0 {
		panic(x.invalid(x.rel, "incql.unnest has no list"))
	}
	list := &ingress.InputColumn{Meta: x.meta, Index: t.width - 1}
	view := &ingress.LateralView{
		Meta: x.meta, Input: t.rel, Generator: ingress.Builtin(x.meta.Origin, "explode", list),
		Outer: take[bool](x, "outer"), Columns: []string{x.newName("$f")},
	}
	added := columns(x.meta, t.width, t.width+1)
	if take[bool](x, "position") { // which posexplode puts before the element
		view.Generator.Name, view.Columns = ingress.Path{"posexplode"}, append(view.Columns, x.newName("$f"))
		added = append(columns(x.meta, t.width+1, t.width+2), added...)
	}
	return x.project(x.meta, table{rel: view}, append(columns(x.meta, 0, t.width-1), added...))
}

func (x *extension) lateralJoin() table {
	left := x.input(0)
	right := x.relation(x.rel, x.inputs[1], left.scope(x.outer))
	switch kind := ingress.JoinKind(take[string](x, "type")); kind {
	case ingress.JoinSemi:
		return left.filter(exists(right))
	case ingress.JoinAnti:
		return left.filter(not(exists(right)))
	case ingress.JoinInner, ingress.JoinLeft:
		t := joined(x.meta, kind, left, right, nil)
		t.rel.(*ingress.Join).Lateral = true
		return t
	default:
		panic(x.unsupported(x.rel, "a lateral join of the type %s", kind))
	}
}

func (x *extension) recursion() table {
	id, anchor, name := x.integer("name"), x.input(0), x.newName("$recursion")
	self, around := &table{&ingress.Table{Name: ingress.Path{name}}, anchor.width}, x.rounds[id]
	x.rounds[id] = self
	step := x.input(1)
	x.rounds[id] = around
	definition := &ingress.Definition{
		Meta: x.meta, Name: name, MaxRecursion: new(x.integer("max_rounds")),
		Query: combine(x.meta, ingress.SetUnion, true, anchor.rel, step.rel),
	}
	with := &ingress.With{
		Meta: x.meta, Definitions: []*ingress.Definition{definition}, Recursive: true, Body: self.usedAt(x.meta).rel,
	}
	return table{with, anchor.width}
}

func (x *extension) lastRound() table {
	self := x.rounds[x.integer("name")]
	if self == nil {
		panic(x.invalid(x.rel, "incql.last_round lies outside the step of its recursion"))
	}
	return self.usedAt(x.meta)
}
