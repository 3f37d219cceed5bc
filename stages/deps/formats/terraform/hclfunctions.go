package terraform

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// hclFunctions are those with which an address or a version is usually put together.
func hclFunctions() map[string]function.Function {
	return map[string]function.Function{
		"coalesce": stdlib.CoalesceFunc, "join": bounded(stdlib.JoinFunc), "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc,
		"merge": stdlib.MergeFunc, "format": bounded(stringsFunction(formatPlainly)), "trimprefix": stdlib.TrimPrefixFunc,
		"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
	}
}

// bounded forgets a long result, so that nested calls cannot multiply it.
func bounded(inner function.Function) function.Function {
	return anyFunction(func(args []cty.Value) (cty.Value, error) {
		value, err := inner.Call(args)
		if err != nil || isLongText(value) {
			return cty.DynamicVal, err
		}
		return value, nil
	})
}

// formatPlainly knows the verbs that have no width, which could ask for any amount of memory.
func formatPlainly(args []string) cty.Value {
	parts := strings.Split(strings.NewReplacer("%d", "%s", "%v", "%s").Replace(args[0]), "%s")
	if len(parts) != len(args) || strings.Contains(strings.Join(parts, ""), "%") {
		return cty.DynamicVal
	}
	for i := 1; i < len(parts); i++ {
		parts[i] = args[i] + parts[i]
	}
	return cty.StringVal(strings.Join(parts, ""))
}

// stringsFunction passes an argument that is no string as an empty one. cty turns a panic at a missing one into an error.
func stringsFunction(call func(args []string) cty.Value) function.Function {
	return anyFunction(func(values []cty.Value) (cty.Value, error) {
		args := make([]string, len(values))
		for i, value := range values {
			args[i], _ = ctyText(value)
		}
		return call(args), nil
	})
}

func anyFunction(call func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}
