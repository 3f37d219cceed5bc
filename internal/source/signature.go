package source

import "slices"

// Unlimited is the Most of a function that takes any number of arguments.
const Unlimited = -1

// Signature is the arguments that a function accepts, without their types.
type Signature struct {
	// Least and Most count the positional parameters.
	Least, Most int
	// The rest is for Python. Positional names those parameters, with "" for one that cannot be passed by name.
	Positional []string
	// Keywords can only be passed by name, and those in RequiredKeywords must be.
	Keywords, RequiredKeywords []string
	AnyKeyword                 bool
}

// Call is the arguments of one call, as a count and names. It holds no value.
type Call struct {
	Arguments int      `cbor:"1,keyasint,omitempty"`
	Keywords  []string `cbor:"2,keyasint,omitempty"`
	// Spreads marks a Go call whose last argument has "...".
	Spreads bool `cbor:"3,keyasint,omitempty"`
	// MayExpand marks a Go call whose only argument is another call, which may give several values.
	MayExpand bool `cbor:"4,keyasint,omitempty"`
}

// Accepts reports whether a call fits.
func (s *Signature) Accepts(call Call) bool {
	switch {
	case call.Spreads:
		return s.Most == Unlimited && call.Arguments == s.Least+1
	case call.MayExpand:
		return s.Most != 0
	case s.Most != Unlimited && call.Arguments > s.Most:
		return false
	}
	required := call.Arguments
	for _, keyword := range call.Keywords {
		switch at := slices.Index(s.Positional, keyword); {
		case at < 0 && !s.AnyKeyword && !slices.Contains(s.Keywords, keyword), at >= 0 && at < call.Arguments:
			return false
		case at >= 0 && at < s.Least:
			required++
		}
	}
	isMissing := func(keyword string) bool { return !slices.Contains(call.Keywords, keyword) }
	return required >= s.Least && !slices.ContainsFunc(s.RequiredKeywords, isMissing)
}

// StopsFitting reports whether a call does not fit, though it fitted the earlier signature or that is unknown.
func (s *Signature) StopsFitting(call Call, earlier *Signature) bool {
	if earlier == nil {
		return !s.Accepts(call)
	}
	if call.MayExpand && earlier.Least == earlier.Most {
		// The earlier signature shows how many values the inner call gives.
		call = Call{Arguments: max(earlier.Least, 1)}
	}
	return earlier.Accepts(call) && !s.Accepts(call)
}

// Narrows reports whether some call that the earlier signature accepts no longer fits. It is false where either is unknown.
func (s *Signature) Narrows(earlier *Signature) bool {
	if s == nil || earlier == nil {
		return false
	}
	takesFewer := s.Most != Unlimited && (earlier.Most == Unlimited || s.Most < earlier.Most)
	return takesFewer || s.Least > earlier.Least || earlier.AnyKeyword && !s.AnyKeyword ||
		len(s.LostKeywords(earlier))+len(s.NewlyRequired(earlier)) > 0 || s.Reorders(earlier)
}

// Reorders reports whether a parameter has moved forward, so that a call which names it may now pass it twice.
func (s *Signature) Reorders(earlier *Signature) bool {
	for at, name := range s.Positional {
		if name != "" && slices.Index(earlier.Positional, name) > at {
			return true
		}
	}
	return false
}

// LostKeywords lists the names by which an argument could be passed, and no longer can.
func (s *Signature) LostKeywords(earlier *Signature) []string {
	return slices.DeleteFunc(slices.Concat(earlier.Positional, earlier.Keywords), func(name string) bool {
		return name == "" || s.AnyKeyword || slices.Contains(s.Positional, name) || slices.Contains(s.Keywords, name)
	})
}

// NewlyRequired lists the arguments that must now be passed by name.
func (s *Signature) NewlyRequired(earlier *Signature) []string {
	return slices.DeleteFunc(slices.Clone(s.RequiredKeywords), func(name string) bool { return slices.Contains(earlier.RequiredKeywords, name) })
}

// Either gives a signature that accepts the counts of both, as for overloads. It is nil if one is unknown.
func Either(a, b *Signature) *Signature {
	if a == nil || b == nil {
		return nil
	}
	either := &Signature{Least: min(a.Least, b.Least), Most: max(a.Most, b.Most)}
	if a.Most == Unlimited || b.Most == Unlimited {
		either.Most = Unlimited
	}
	return either
}
