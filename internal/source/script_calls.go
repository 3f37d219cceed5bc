package source

// longestRun bounds a look ahead over tokens that no bracket encloses, which keeps the time linear.
const longestRun = 500

// afterTypeArguments gives the index after the "<...>" at an index, or that index if there is none.
func (t tokens) afterTypeArguments(start int) int {
	if t.text(start) != "<" {
		return start
	}
	depth := 0
	for i, steps := start, 0; i < len(t) && steps < longestRun; i, steps = t.next(i), steps+1 {
		switch t.text(i) {
		case "<":
			depth++
		case "<<":
			depth += 2
		case ">":
			depth--
		case ";", ")", "]", "}", "&&", "||", "+", "==", "===":
			return start
		}
		if depth == 0 {
			return i + 1
		}
	}
	return start
}

// nextTyped is next, for places where "<" can only start type arguments.
func (t tokens) nextTyped(i int) int { return max(t.afterTypeArguments(i), t.next(i)) }

// nextInExpression is next, for places where "<" may also compare: no value can follow type arguments.
func (t tokens) nextInExpression(i int) int {
	if after := t.afterTypeArguments(i); after > i && t.at(after).kind == markToken {
		return after
	}
	return t.next(i)
}

// callAt counts the arguments that start at an index. It is nil where there is no call, or one with a spread.
func (t tokens) callAt(i int) *Call {
	i = t.afterTypeArguments(i)
	if t.text(i) != "(" {
		return nil
	}
	arguments := t.split(t.inside(i), t.nextInExpression)
	for _, argument := range arguments {
		if t.text(argument.from) == "..." {
			return nil
		}
	}
	return &Call{Arguments: len(arguments)}
}

// signatureAt reads the TypeScript parameters that start at an index, with any type parameters. It is nil where there are none.
func (t tokens) signatureAt(i int) *Signature {
	i = t.afterTypeArguments(i)
	if t.text(i) != "(" {
		return nil
	}
	signature := &Signature{}
	for _, parameter := range t.split(t.inside(i), t.nextTyped) {
		if t.text(parameter.from) == "this" {
			continue
		}
		if t.text(parameter.from) == "..." {
			signature.Most = Unlimited
			break
		}
		signature.Most++
		if !t.isOptional(parameter) {
			signature.Least = signature.Most
		}
	}
	return signature
}

func (t tokens) isOptional(parameter stretch) bool {
	colon := t.find(parameter, ":")
	acceptsVoid := t.are(colon, ":", "void") || t.are(parameter.to-2, "|", "void")
	for i := parameter.from; i < parameter.to; i = t.nextTyped(i) {
		if t.text(i) == "=" {
			return true
		}
	}
	return t.text(colon-1) == "?" || acceptsVoid
}

// afterParameters finds what follows a function's parameters and return type: "=>" or the "{" of its body. It is -1 for neither.
func (t tokens) afterParameters(opening int) int {
	i := t.next(opening)
	if t.isAny(i, "=>", "{") {
		return i
	}
	if t.text(i) != ":" {
		return -1
	}
	for steps := 0; i < len(t) && steps < longestRun; i, steps = t.nextTyped(i), steps+1 {
		switch {
		case t.text(i) == "=>", t.text(i) == "{" && !t.isAny(i-1, ":", "|", "&", "is"):
			return i
		case t.isAny(i, ";", ",", "=", ")", "]", "}") || t.startsStatement(i):
			return -1
		}
	}
	return -1
}

// startsStatement reports whether a token begins a statement that no semicolon precedes.
func (t tokens) startsStatement(i int) bool {
	if !t.at(i).startsLine || !t.isWord(i) || t.isAny(i, "as", "in", "instanceof", "satisfies", "extends") {
		return false
	}
	return t.endsValue(i-1) || t.isAny(i-1, ">", "void") || t.isAny(i, "export", "const", "declare")
}

// endOfExpression gives the index after the expression, or the declarator, that starts at an index.
func (t tokens) endOfExpression(start int) int {
	i := start
	for steps := 0; i < len(t) && steps < longestRun; i, steps = t.nextInExpression(i), steps+1 {
		if t.isAny(i, ";", ",", ")", "]", "}") || i > start && t.startsStatement(i) {
			break
		}
	}
	return i
}

// declarators splits what follows `const`, `let` or `var`. Each starts with its name or pattern.
func (t tokens) declarators(keyword int) (all []stretch) {
	for from := keyword + 1; t.isWord(from) || t.isAny(from, "{", "["); {
		to := t.next(from)
		// A type may hold commas between angle brackets.
		for steps := 0; t.text(t.next(from)) == ":" && steps < longestRun && to < len(t); steps++ {
			if t.isAny(to, "=", ";", ",", ")", "}") || t.startsStatement(to) {
				break
			}
			to = t.nextTyped(to)
		}
		if t.text(to) == "=" {
			to = t.endOfExpression(to)
		}
		all = append(all, stretch{from, to})
		if t.text(to) != "," {
			break
		}
		from = to + 1
	}
	return all
}

// patternNames lists the indexes of the names that a name or a destructuring pattern declares.
func (t tokens) patternNames(at int) (names []int) {
	for t.isAny(at, "...", "public", "private", "protected", "readonly") && !t.isAny(at+1, ",", ":", ")", "=", "}") {
		at++
	}
	if t.isWord(at) {
		return []int{at}
	}
	if !t.isAny(at, "{", "[") {
		return nil
	}
	for _, part := range t.split(t.inside(at), t.next) {
		if afterKey := t.next(part.from); t.text(at) == "{" && t.text(afterKey) == ":" {
			part.from = afterKey + 1
		}
		names = append(names, t.patternNames(part.from)...)
	}
	return names
}
