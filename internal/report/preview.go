package report

type Preview struct{ Report }

type Saves struct{ Gaps []Gap }

func (s Saves) Unexamined() []Gap { return s.Gaps }

func commandRules() []Rule { return nil }
