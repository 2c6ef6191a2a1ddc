package parquet

import (
	"slices"
	"strings"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/types"
)

// Native returns how an engine reads the wanted columns by itself, or nil if only Read gives Spark's answer safely.
// The engine must not go by the statistics of floats. The error is the one that any read of these columns ends in.
func (f *Footer) Native(wanted *types.Type, o readOptions) (*plan.ParquetLayout, error) {
	if len(f.root.children) == 0 {
		return nil, diag.New(diag.FailedReadFileNoHint, "%s has no columns", f.name)
	}
	if f.Rows == 0 { // Spark checks the types only when it reads a row
		return nil, nil
	}
	root, err := f.bind(wanted, o)
	if err != nil || !f.ordinary || !(binder{f, o}).isNative(root) {
		return nil, err
	}
	return &plan.ParquetLayout{Key: f.layout, Names: f.names, Fields: describe(root).Parts}, nil
}

// isOrdinary reports whether the engines see the file's schema as Spark does. They look at unread columns too.
func isOrdinary(f *Footer, meta *metadata.FileMetaData) bool {
	isGeoParquet := meta.KeyValueMetadata().FindValue("geo") != nil // DuckDB turns its binary columns into shapes
	return !isGeoParquet && !meta.IsSetEncryptionAlgorithm() && f.Rows == meta.NumRows && hasOrdinaryFields(f.root)
}

// hasOrdinaryFields rules out names that DuckDB would change.
func hasOrdinaryFields(group *node) bool {
	seen := make(map[string]bool, len(group.children))
	for _, child := range group.children {
		key := strings.ToLower(child.name)
		if seen[key] || key == "" || strings.ContainsAny(key, "\x00\uFFFD") || !hasStandardLayout(child) {
			return false
		}
		seen[key] = true
	}
	return true
}

func hasStandardLayout(n *node) bool {
	if n.repeated {
		return false
	}
	switch n.shape() {
	case leafShape:
		return true
	case structShape:
		return hasOrdinaryFields(n)
	case listShape:
		return n.children[0].shape() == structShape && hasStandardLayout(n.element())
	case mapShape:
		return hasOrdinaryFields(n.children[0])
	}
	return false
}

func (b binder) isNative(bound *binding) bool {
	switch {
	case bound == nil:
		return true
	case bound.convert != nil:
		return b.isNativeLeaf(bound.node, bound.want)
	case bound.want.Kind == types.KindVariant:
		return false
	case bound.node != b.root && !hasSafeChunks(bound.node): // an engine may decode the fields that are not wanted
		return false
	}
	return !slices.ContainsFunc(bound.parts, func(part *binding) bool { return !b.isNative(part) })
}

func hasSafeChunks(n *node) bool {
	if n.isLeaf() {
		return n.chunks.safe
	}
	return !slices.ContainsFunc(n.children, func(child *node) bool { return !hasSafeChunks(child) })
}

func (b binder) isNativeLeaf(n *node, want *types.Type) bool {
	if _, isNull := n.logical.(schema.NullLogicalType); isNull {
		return n.chunks.safe
	}
	have := n.naturalType()
	if !n.chunks.safe || n.chunks.misleading || have == nil || !castKeeps(have, want) {
		return false
	}
	if have.Kind == types.KindDecimal {
		return n.physical != pq.Types.ByteArray // its values may be longer than the engines allow
	}
	if !have.IsDateTime() {
		return true
	}
	if n.chunks.endless {
		return false
	}
	needsNoRebase := b.mode(n, want) == rebase.Corrected
	switch n.physical {
	case pq.Types.Int32:
		return needsNoRebase || n.chunks.least >= rebase.FirstModernDate
	case pq.Types.Int64:
		return needsNoRebase || n.chunks.least >= rebase.FirstModernInstant/n.microsPerUnit()
	}
	return needsNoRebase
}

// castKeeps reports whether a cast does what Spark does, for two types of which Spark reads the one as the other.
func castKeeps(have, want *types.Type) bool {
	switch want.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		return have.IsIntegral() && have.Kind <= want.Kind
	case types.KindYearMonth:
		return have.Kind == types.KindInt
	case types.KindDayTime:
		return have.Kind == types.KindLong
	case types.KindDouble:
		return have.IsFloating() || have.IsIntegral() && have.Kind <= types.KindInt
	case types.KindString, types.KindBinary:
		return have.Kind == types.KindString || have.Kind == types.KindBinary
	case types.KindDate, types.KindTimestamp, types.KindTimestampNTZ:
		return have.IsDateTime()
	}
	return true
}

func describe(bound *binding) *plan.Stored {
	s := &plan.Stored{Name: bound.node.name, Ordinal: bound.node.ordinal, Parts: make([]*plan.Stored, len(bound.parts))}
	if bound.convert != nil {
		s.Int96 = bound.node.physical == pq.Types.Int96
		if s.Type = bound.node.naturalType(); s.Type == nil {
			s.Type = types.Void
		}
	}
	for i, part := range bound.parts {
		if part != nil {
			s.Parts[i] = describe(part)
		}
	}
	return s
}
