package kernel

import (
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/text/jsontext"
	"github.com/incql/incql/ir/value"
)

var jsonAtPath = preparedRows(1, func(_ *plan.Call, text string) (RowFunc, error) {
	path, valid := jsontext.ParsePath(text)
	return func(r *Row) error {
		if found, ok := path.In(r.Text(0)); ok && valid {
			r.Out.Text(found)
		} else {
			r.Out.Null()
		}
		return nil
	}, nil
})

var jsonMember = pure2(func(text, key string) value.Value { return orNull(jsontext.Member(text, key)) })

var jsonArrayLength = pure1(func(text string) value.Value {
	root, ok := jsontext.Parse(text)
	return orNull(int64(len(root.Items)), ok && root.Kind == jsontext.Array)
})

var jsonObjectKeys = pure1(func(text string) value.Value {
	root, ok := jsontext.Parse(text)
	keys := make(list, len(root.Items))
	for i, item := range root.Items {
		keys[i] = item.Key
	}
	return orNull(keys, ok && root.Kind == jsontext.Object)
})
