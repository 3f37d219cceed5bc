package recognise

import "strings"

// closing finds the bracket that matches the one at start; -1 for none.
func closing(source string, start int) int {
	for depth, i := 0, start; i < len(source); i++ {
		if strings.IndexByte("([{", source[i]) >= 0 {
			depth++
		} else if strings.IndexByte(")]}", source[i]) >= 0 {
			depth--
		}
		if depth <= 0 && i == start {
			break
		} else if depth == 0 {
			return i
		}
	}
	return -1
}

// splitOutside splits at a separator that is in no brackets.
func splitOutside(source string, separator byte) (parts []string) {
	start := 0
	for i := 0; i < len(source); i++ {
		if source[i] == separator {
			parts, start = append(parts, source[start:i]), i+1
		} else {
			i = max(i, closing(source, i))
		}
	}
	return append(parts, source[start:])
}
