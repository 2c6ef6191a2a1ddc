package client

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/session"
)

func (r *Request) setConfig(c *ingress.SetConfig) *Table {
	output, current := newTable(text("key"), text("value")), r.Unit.Session.Profile
	switch {
	case c.MachineZone:
		c = &ingress.SetConfig{Key: c.Key, Value: new(diag.Must(machineZone()))}
	case c.Key == "":
		settings := current.Settings()
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			output.with(key, profile.Redact(key, settings[key]))
		}
		return output
	case c.Value == nil:
		setting, ok := current.Get(c.Key)
		if !ok {
			return output.with(c.Key, "<undefined>")
		}
		return output.with(c.Key, profile.Redact(c.Key, setting))
	}
	name := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(c.Key), "system."), "session.")
	if c.Statement && r.Unit.Session.Variables[name] != nil {
		panic(diag.New(diag.UnsupportedFeatureSetVariableUsingSet, "%s is a variable, and SET takes a config key", c.Key).
			WithHint("use SET VAR"))
	}
	key, isVariable := strings.CutPrefix(c.Key, "hivevar:")
	r.commit(func(next *session.Snapshot) { next.Profile = diag.Must(next.Profile.Set(key, *c.Value)) }, "config:"+key)
	if !current.IsSet(key) && !isVariable {
		r.warn(profile.Warning(c.Key))
	}
	return output.with(c.Key, *c.Value)
}

// warn tells the evidence, the frontend and the workspace's owner of a warning, unless it is nil.
func (r *Request) warn(warning *diag.Diagnostic) {
	if warning == nil {
		return
	}
	r.note(warning)
	r.Warning = warning
	if tell := r.session.workspace.options.Warn; tell != nil {
		tell(warning)
	}
}

func (r *Request) resetConfig(c *ingress.ResetConfig) {
	initial := r.session.workspace.options.Profile
	if key := profile.Lookup(c.Key); key.Effect == profile.EffectStatic && key.Choices == nil {
		panic(diag.New(diag.CannotModifyStaticConfig, "the config key %s cannot be changed in a session", c.Key))
	}
	r.commit(func(next *session.Snapshot) {
		switch setting, _ := initial.Get(c.Key); {
		case c.Key == "":
			folder, isChosen := next.Profile.Get(profile.WarehouseKey)
			if next.Profile = initial; isChosen {
				next.Profile = diag.Must(initial.SetAtStart(profile.WarehouseKey, folder))
			}
		case initial.IsSet(c.Key):
			next.Profile = diag.Must(next.Profile.Set(c.Key, setting))
		default:
			next.Profile = next.Profile.Unset(c.Key)
		}
	}, "config:"+cmp.Or(c.Key, "*"))
}
