package types

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/incql/incql/ir/diag"
)

// The collations that are no locale's. Each may also have the suffix RTrim.
const (
	BinaryCollation = "UTF8_BINARY"
	LowerCollation  = "UTF8_LCASE"
	RootCollation   = "UNICODE"
	RTrim           = "_RTRIM"
)

// BinaryString equals String. It is STRING COLLATE UTF8_BINARY as written, which no default collation replaces.
var BinaryString = &Type{Kind: KindString}

// Collated returns the string type with a collation, whose name is in the form that ParseCollation gives.
func Collated(collation string) *Type {
	if collation == "" || collation == BinaryCollation {
		return BinaryString
	}
	return &Type{Kind: KindString, Collation: collation}
}

var collationName = regexp.MustCompile(
	`^(?:(UTF8_BINARY|UTF8_LCASE)|([A-Z]+(?:_[A-Z]{3,4})*)((?:_C[IS]|_A[IS]){0,2}))(_RTRIM)?$`)

// collationBases are the names that Spark's collations have before their modifiers.
const collationBases = `UTF8_BINARY UTF8_LCASE UNICODE
af am ar ar_SAU as az be bg bn bo br bs bs_Cyrl ca ceb chr cs cy da de de_AUT dsb dz ee el en en_USA eo es et fa
fa_AFG ff ff_Adlm fi fil fo fr fr_CAN fy ga gl gu ha haw he he_ISR hi hr hsb hu hy id id_IDN ig is it ja ka kk kl km
kn ko kok ku ky lb lij lkt ln lo lt lv mk ml mn mr ms mt my nb nb_NOR ne nl nn no nso om or pa pa_Guru pa_Guru_IND
pl ps pt ro ru sa se si sk sl smn sq sr sr_Cyrl sr_Cyrl_BIH sr_Cyrl_MNE sr_Cyrl_SRB sr_Latn sr_Latn_BIH sr_Latn_SRB
st sv sw ta te th tk tn to tr ug uk ur uz vi wae wo xh yi yo zh zh_Hans zh_Hans_CHN zh_Hans_SGP zh_Hant zh_Hant_HKG
zh_Hant_MAC zh_Hant_TWN zu`

// ParseCollation returns a collation's name as Spark spells it, such as "en_USA_CI_AI".
func ParseCollation(written string) (string, error) {
	parts := collationName.FindStringSubmatch(strings.ToUpper(written))
	for name := range strings.FieldsSeq(collationBases) {
		if parts == nil || !strings.EqualFold(name, parts[1]+parts[2]) {
			continue
		}
		modifiers := parts[3]
		if strings.Count(modifiers, "_C") > 1 || strings.Count(modifiers, "_A") > 1 {
			break
		}
		for _, modifier := range []string{"_CI", "_AI"} {
			if strings.Contains(modifiers, modifier) {
				name += modifier
			}
		}
		return name + parts[4], nil
	}
	return "", diag.New(diag.CollationInvalidName, "there is no collation %s", written).
		WithHint("try UTF8_BINARY, UTF8_LCASE, UNICODE or UNICODE_CI")
}

// HasCollation reports whether t is, or holds, a string that does not compare by its bytes.
func (t *Type) HasCollation() bool {
	return t.Collation != "" || t.IsNested() && t.Contains(func(t *Type) bool { return t.Collation != "" })
}

// Collations returns that of each string within t, in order. It is empty for one that compares by its bytes.
func (t *Type) Collations() (all []string) {
	t.Contains(func(t *Type) bool {
		if t.Kind == KindString {
			all = append(all, t.Collation)
		}
		return false
	})
	return all
}

// WithCollation returns t with a collation for every string within it.
func (t *Type) WithCollation(collation string) *Type {
	return t.rebuild(func(leaf *Type) *Type {
		if leaf.Kind != KindString || leaf.Collation == collation {
			return leaf
		}
		return Collated(collation)
	}, false)
}

// Uncollated returns t with every string comparing by its bytes.
func (t *Type) Uncollated() *Type { return t.WithCollation("") }

// WithDefaultCollation is WithCollation for the strings that were written without one.
func (t *Type) WithDefaultCollation(collation string) *Type {
	if Collated(collation) == BinaryString {
		return t
	}
	return t.rebuild(func(leaf *Type) *Type {
		if leaf.Length > 0 {
			panic(diag.Unsupported("a collation for CHAR or VARCHAR").WithHint("use STRING"))
		}
		if leaf == String {
			return Collated(collation)
		}
		return leaf
	}, false)
}

// CheckMapKeys refuses a type that holds a map whose keys have a collation.
func (t *Type) CheckMapKeys() error {
	if t.Contains(func(t *Type) bool { return t.Key != nil && t.Key.HasCollation() }) {
		return diag.Unsupported("a map whose keys have a collation").WithHint("give the keys COLLATE UTF8_BINARY")
	}
	return nil
}

// collationsKey is where Spark's JSON notes a field's collations, by the path to each string.
const collationsKey = "__COLLATIONS"

// mapOwnStrings replaces the strings of a field's type that belong to no inner field.
func mapOwnStrings(t *Type, path string, replace func(path string, t *Type) *Type) *Type {
	switch t.Kind {
	case KindString:
		return replace(path, t)
	case KindArray:
		return Array(mapOwnStrings(t.Element, path+".element", replace), t.ContainsNull)
	case KindMap:
		return Map(mapOwnStrings(t.Key, path+".key", replace), mapOwnStrings(t.Element, path+".value", replace), t.ContainsNull)
	}
	return t
}

// collationsToMetadata returns the field as JSON has it.
func collationsToMetadata(f Field) Field {
	if !f.Type.HasCollation() {
		return f
	}
	noted := map[string]string{}
	f.Type = mapOwnStrings(f.Type, f.Name, func(path string, t *Type) *Type {
		switch {
		case t.Collation == "":
			return t
		case strings.HasPrefix(t.Collation, "UTF8_"):
			noted[path] = "spark." + t.Collation
		default:
			noted[path] = "icu." + t.Collation
		}
		return String
	})
	if len(noted) > 0 {
		entries := map[string]json.RawMessage{}
		_ = json.Unmarshal([]byte(f.Metadata), &entries) // there may be none
		entries[collationsKey] = diag.Must(json.Marshal(noted))
		f.Metadata = string(diag.Must(json.Marshal(entries)))
	}
	return f
}

// collationsFromMetadata undoes collationsToMetadata.
func collationsFromMetadata(f Field) Field {
	var entries map[string]json.RawMessage
	if !strings.Contains(f.Metadata, collationsKey) || json.Unmarshal([]byte(f.Metadata), &entries) != nil {
		return f
	}
	var noted map[string]string
	if json.Unmarshal(entries[collationsKey], &noted) != nil {
		return f
	}
	f.Type = mapOwnStrings(f.Type, f.Name, func(path string, t *Type) *Type {
		if _, name, isNoted := strings.Cut(noted[path], "."); isNoted {
			return Collated(diag.Must(ParseCollation(name)))
		}
		return t
	})
	diag.Check(f.Type.CheckMapKeys())
	delete(entries, collationsKey)
	f.Metadata = metadataFromJSON(diag.Must(json.Marshal(entries)))
	return f
}
