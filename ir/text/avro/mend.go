package avro

import (
	"encoding/json"
	"slices"
	"strings"

	library "github.com/twmb/avro"
)

// mended returns a schema without what Spark lets pass and the library does not: decimals that cannot be, and defaults
// of another type. Those are mostly nulls. With dropsAll, no field keeps its default.
func mended(text string, dropsAll bool) string {
	var tree any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&tree) != nil {
		return text
	}
	mend(tree, dropsAll)
	return jsonText(tree)
}

func jsonText(tree any) string {
	text, _ := json.Marshal(tree) // it came from JSON
	return string(text)
}

func mend(node any, dropsAll bool) {
	items, _ := node.([]any)
	for _, item := range items {
		mend(item, dropsAll)
	}
	object, _ := node.(map[string]any)
	for _, member := range object {
		mend(member, dropsAll)
	}
	kind := object["type"]
	branches, _ := kind.([]any)
	isStrayNull := object["default"] == nil && kind != "null" && !slices.Contains(branches, "null")
	if isStrayNull || dropsAll && kind != "enum" {
		delete(object, "default")
	}
	if object["logicalType"] == "decimal" && (kind == "bytes" || kind == "fixed") {
		alone := map[string]any{"name": "d"}
		for _, key := range []string{"type", "logicalType", "size", "precision", "scale"} {
			if setting, isGiven := object[key]; isGiven {
				alone[key] = setting
			}
		}
		if _, err := library.Parse(jsonText(alone)); err != nil {
			delete(object, "logicalType")
		}
	}
}
