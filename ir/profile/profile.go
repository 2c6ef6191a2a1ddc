// Package profile holds the semantic profiles, and the config keys that adjust them.
package profile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/incql/incql/ir/diag"
)

const (
	// Default names the profile of SQL and of Spark Connect.
	Default = "spark-4"
	// Baseline names the profile of the native surfaces, which others are assessed against.
	Baseline = "incql"
	// WarehouseKey names the folder of a session's tables.
	WarehouseKey = "spark.sql.warehouse.dir"

	catalogPrefix = "spark.sql.catalog."
)

type preset struct {
	name     string
	settings map[string]string
}

// Profile is a named preset and the config keys that were set on top of it. It is immutable.
type Profile struct {
	Rules
	Name string

	preset   map[string]string
	settings map[string]string
}

// Names lists the profiles.
func Names() []string {
	names := make([]string, len(presets))
	for i, p := range presets {
		names[i] = p.name
	}
	return names
}

// Named returns the profile with that name.
func Named(name string) (*Profile, error) {
	for _, p := range presets {
		if p.name == name {
			return (&Profile{Name: name, preset: p.settings}).with(map[string]string{}), nil
		}
	}
	return nil, diag.New(diag.IncqlUnknown, "there is no profile `%s`", name).
		WithHint("the profiles are %s", strings.Join(Names(), ", "))
}

// DefaultRules returns those of the default profile. Callers must not change them.
func DefaultRules() *Rules { return defaultRules() }

var defaultRules = sync.OnceValue(func() *Rules { return &diag.Must(Named(Default)).Rules })

// Get returns a key's value: the one that was set, the preset's, or its default.
func (p *Profile) Get(name string) (string, bool) {
	if text, ok := p.setting(name); ok {
		return text, true
	}
	if text, ok := p.preset[name]; ok {
		return text, true
	}
	key := Lookup(name)
	return key.Default, key.HasDefault
}

// Int returns the value of a key of the type int.
func (p *Profile) Int(name string) int64 {
	text, _ := p.Get(name)
	n, _ := strconv.ParseInt(text, 10, 64) // Set has checked it
	return n
}

// IsSet reports whether the key was set on top of the preset.
func (p *Profile) IsSet(name string) bool {
	_, ok := p.setting(name)
	return ok
}

func (p *Profile) setting(name string) (text string, isSet bool) {
	text, isSet = p.settings[name]
	if key := keysByName()[name]; !isSet && key != nil && key.Former != "" {
		text, isSet = p.settings[key.Former]
	}
	return text, isSet
}

// HasPlugIn reports whether a key names a class for the catalog.
func (p *Profile) HasPlugIn(catalog string) bool {
	for name := range p.settings {
		if own, isCatalog := strings.CutPrefix(name, catalogPrefix); isCatalog && p.SameName(own, catalog) {
			return true
		}
	}
	return false
}

// CheckFiles refuses a "read" or a "write" of a format under a key that would change it and is not modelled.
func (p *Profile) CheckFiles(action, format string) error {
	for _, name := range slices.Sorted(maps.Keys(p.settings)) {
		key, text := Lookup(name), p.settings[name]
		applies := slices.Contains(key.On, action) && (key.Formats == nil || slices.Contains(key.Formats, format))
		if applies && !key.changesNothing(text) {
			return diag.Unsupported("a %s of %s with %s set to %q", action, format, name, Redact(name, text)).
				WithHint("leave that key unset")
		}
	}
	return nil
}

// CheckClause refuses a "subquery" or a "with" under a key that would change it and is not modelled.
func (p *Profile) CheckClause(clause, described string) error {
	for _, name := range slices.Sorted(maps.Keys(p.settings)) {
		key, text := keysByName()[name], p.settings[name]
		if key != nil && slices.Contains(key.On, clause) && !key.changesNothing(text) {
			return diag.Unsupported("%s with %s set to %q", described, name, text).WithHint("leave that key unset")
		}
	}
	return nil
}

// Settings returns the keys that were set on top of the preset.
func (p *Profile) Settings() map[string]string { return maps.Clone(p.settings) }

// RuleSettings returns the value of each key that sets a rule, but for rare ones at their defaults.
func (p *Profile) RuleSettings() map[string]string {
	settings := map[string]string{}
	for _, key := range RuleKeys() {
		if text, ok := p.Get(key.Name); ok && (!key.IsRare || text != key.Default) {
			settings[key.Name] = text
		}
	}
	return settings
}

// WithRules returns the profile with the rules that RuleSettings once gave. Nil leaves it as it is.
func (p *Profile) WithRules(settings map[string]string) (_ *Profile, err error) {
	for _, key := range RuleKeys() {
		text, isGiven := settings[key.Name]
		if !isGiven && key.IsRare && settings != nil {
			text, isGiven = key.Default, true
		}
		if current, _ := p.Get(key.Name); isGiven && current != text {
			if p, err = p.Set(key.Name, text); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// Set returns the profile with a key set. It refuses a key that could change results and is not modelled.
func (p *Profile) Set(name, text string) (*Profile, error) {
	text, err := Lookup(name).accept(text)
	if err != nil {
		return nil, err
	}
	settings := p.Settings()
	settings[name] = text
	return p.with(settings), nil
}

// WithDefault returns the profile with another value in its preset, which must be one that the key accepts.
func (p *Profile) WithDefault(name, text string) *Profile {
	preset := map[string]string{}
	maps.Copy(preset, p.preset)
	preset[name] = text
	return (&Profile{Name: p.Name, preset: preset}).with(p.settings)
}

// SetAtStart is Set for a session that has not begun, and so can still choose its warehouse.
func (p *Profile) SetAtStart(name, text string) (*Profile, error) {
	if name != WarehouseKey {
		return p.Set(name, text)
	}
	settings := p.Settings()
	settings[name] = text
	return p.with(settings), nil
}

// Unset returns the profile with a key back at the preset's value.
func (p *Profile) Unset(name string) *Profile {
	settings := p.Settings()
	delete(settings, name)
	return p.with(settings)
}

func (p *Profile) with(settings map[string]string) *Profile {
	next := &Profile{Name: p.Name, preset: p.preset, settings: settings}
	for _, key := range RuleKeys() {
		text, _ := next.Get(key.Name)
		next.set(key.Name, text)
	}
	return next
}

// SameName reports whether two identifiers match under the rules.
func (r *Rules) SameName(a, b string) bool {
	return a == b || !r.CaseSensitive && strings.EqualFold(a, b)
}

// FoldName returns the form of an identifier under which matching names are equal, for use as a map key.
func (r *Rules) FoldName(name string) string {
	if r.CaseSensitive {
		return name
	}
	return strings.ToLower(name)
}

// WallTimestamps reports whether TIMESTAMP means TIMESTAMP_NTZ.
func (r *Rules) WallTimestamps() bool { return r.TimestampType == "TIMESTAMP_NTZ" }
