package profile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/value"
)

// Effect is what setting a config key does. docs/reference/configuration.md explains each.
type Effect string

// The effects.
const (
	EffectRule   Effect = "rule"
	EffectEdge   Effect = "edge"
	EffectTuning Effect = "tuning"
	EffectFixed  Effect = "fixed"
	EffectStatic Effect = "static"
	EffectUnused Effect = "unused"
)

// Key is a config key. In the spec, a name that ends in "*" stands for every key with that prefix.
type Key struct {
	Name       string
	Type       string
	Default    string
	HasDefault bool
	Effect     Effect
	Dimension  string
	// IsRare marks a rule that evidence and views name only where it is not at its default.
	IsRare bool
	// Choices are the values that it takes. A fixed or a static key takes lists of them too.
	Choices []string
	// Refused are values that Spark takes and we do not.
	Refused []string
	// Former is an earlier name, whose value counts unless the key itself is set.
	Former string
	// On, if set, puts the refusal of a fixed key off until a "subquery", a "with", or a "read" or a "write" of one of
	// Formats if there are any.
	On, Formats []string
}

// RuleKeys returns the keys that set a rule of analysis. Callers must not change the slice.
func RuleKeys() []Key { return ruleKeys() }

var ruleKeys = sync.OnceValue(func() []Key {
	return slices.DeleteFunc(slices.Clone(keys), func(k Key) bool { return k.Effect != EffectRule })
})

var keysByName = sync.OnceValue(func() map[string]*Key {
	index := make(map[string]*Key, len(keys))
	for i := range keys {
		index[keys[i].Name] = &keys[i]
		if former := keys[i]; former.Former != "" {
			former.Name, former.Former = former.Former, ""
			index[former.Name] = &former
		}
	}
	return index
})

// FixedKeys returns the keys whose defaults a lowered plan relies on. Prism refuses other values, or spells them out.
func FixedKeys() []Key {
	return slices.DeleteFunc(slices.Clone(keys), func(k Key) bool {
		isSpelledOut := k.IsRare && k.Name != KeyTimeParser
		return k.Effect != EffectFixed && !isSpelledOut || !k.HasDefault
	})
}

// Lookup classifies any key.
func Lookup(name string) Key {
	if key := keysByName()[name]; key != nil {
		return *key
	}
	if own, isHadoops := strings.CutPrefix(name, "spark.hadoop."); isHadoops && !strings.HasPrefix(own, "spark.") {
		if key := keysByName()[own]; key != nil {
			found := *key
			found.Name = name
			return found
		}
	}
	found := Key{Name: name, Effect: EffectUnused}
	for _, key := range keys {
		if prefix, ok := strings.CutSuffix(key.Name, "*"); ok && strings.HasPrefix(name, prefix) {
			found.Effect = key.Effect
		}
	}
	return found
}

// Warning returns what to tell a user who sets a key that nothing reads, and else nil.
func Warning(name string) *diag.Diagnostic {
	var d *diag.Diagnostic
	catalog, isCatalog := strings.CutPrefix(name, catalogPrefix)
	switch effect := Lookup(name).Effect; {
	case effect == EffectUnused:
		d = diag.New(diag.ConfigKeyUnused, "Spark has no config key %s, so it is only stored", name)
		if nearest := diag.Nearest(name, exactNames()); len(nearest) > 0 {
			d = d.WithHint("did you mean `%s`?", nearest[0])
		}
	case isCatalog && effect == EffectEdge && !strings.Contains(catalog, "."):
		d = diag.New(diag.ConfigKeyUnused, "the plug-in that %s names is not loaded", name).
			WithHint("a query can use the catalog %s only if --catalog declares its tables", catalog)
	default:
		return nil
	}
	d.Severity = diag.SeverityWarning
	return d
}

var exactNames = sync.OnceValue(func() []string {
	isPattern := func(name string) bool { return strings.HasSuffix(name, "*") }
	return slices.DeleteFunc(slices.Collect(maps.Keys(keysByName())), isPattern)
})

// accept returns text in its normal form, if the key may be set to it.
func (k Key) accept(text string) (string, error) {
	switch {
	case k.Effect == EffectStatic && !k.listsChoices(text):
		return "", diag.New(diag.CannotModifyStaticConfig, "the config key %s cannot be changed in a session", k.Name)
	case indexFold(k.Refused, text) >= 0:
		return "", k.refusal(text)
	}
	text, err := k.normalize(text)
	if err == nil && k.Effect == EffectFixed && k.On == nil && !k.changesNothing(text) {
		return "", k.refusal(text)
	}
	return text, err
}

func (k Key) refusal(text string) *diag.Diagnostic {
	return diag.Unsupported("setting %s to %q", k.Name, Redact(k.Name, text))
}

// changesNothing reports whether a fixed key may have a value.
func (k Key) changesNothing(text string) bool {
	return k.HasDefault && strings.EqualFold(text, k.Default) || k.listsChoices(text)
}

func (k Key) listsChoices(text string) bool {
	isOther := func(part string) bool { return indexFold(k.Choices, part) < 0 }
	return !slices.ContainsFunc(strings.Split(text, ","), isOther)
}

func indexFold(words []string, text string) int {
	return slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, strings.TrimSpace(text)) })
}

func (k Key) normalize(text string) (string, error) {
	valid, trimmed := true, strings.TrimSpace(text)
	switch k.Type {
	case "bool":
		text = strings.ToLower(trimmed)
		valid = text == "true" || text == "false"
	case "int", "count":
		n, err := strconv.ParseInt(trimmed, 10, 64)
		if err == nil && k.Type == "count" && n <= 0 {
			return "", diag.New(diag.InvalidConfValueRequirement, "%s must be positive, and is %d", k.Name, n)
		}
		text, valid = trimmed, err == nil
	case "zone":
		if _, ok := value.Zone(text); !ok {
			return "", diag.New(diag.InvalidConfValueTimeZone, "%q in %s is no time zone", text, k.Name)
		}
	}
	if !valid {
		return "", diag.New(diag.InvalidConfValueTypeMismatch, "%s takes a value of type %s, not %q", k.Name, k.Type, text)
	}
	if k.Choices == nil || k.Effect == EffectFixed || k.Effect == EffectStatic {
		return text, nil
	}
	if i := indexFold(k.Choices, text); i >= 0 {
		return k.Choices[i], nil
	}
	return "", diag.New(diag.InvalidConfValueOutOfRangeOfOptions, "%s takes one of %s, not %q",
		k.Name, strings.Join(k.Choices, ", "), text)
}
