// Sorts the list of tests that Go generates, before the first of them runs.

package order_test

import (
	mcpQaSort "sort"
	mcpQaTesting "testing"
	_ "unsafe" // For go:linkname.
)

//go:linkname mcpQaTests main.tests
var mcpQaTests []mcpQaTesting.InternalTest

func init() {
	places := map[string]int{}
	for place, name := range []string{"TestsInTheirOrder"} {
		places[name] = place
	}
	mcpQaSort.SliceStable(mcpQaTests, func(one, other int) bool {
		return places[mcpQaTests[one].Name] < places[mcpQaTests[other].Name]
	})
}
