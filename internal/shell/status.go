package shell

// Status is how a command ends.
type Status uint8

// The statuses. Maybe is that of a program whose outcome cannot be known.
const (
	Success Status = iota
	Failure
	Maybe
)

// StatusOf is Success or Failure.
func StatusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}

// Not is the status of "! command".
func Not(status Status) Status { return [...]Status{Failure, Success, Maybe}[status] }

// And is the status of two commands that must both succeed.
func And(a, b Status) Status {
	if a == Failure || b == Failure {
		return Failure
	}
	return max(a, b)
}

func or(a, b Status) Status { return Not(And(Not(a), Not(b))) }
