package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// timing is the median run of a command, as a whole process.
type timing struct {
	wall time.Duration
	// cpu is the time in the process and the kernel, its children included.
	cpu time.Duration
	// memory is the peak resident size in bytes; 0 where the system does not say.
	memory int64
}

func (t timing) String() string {
	return fmt.Sprintf("%.1f ms, %.1f ms of CPU, %d MB", float64(t.wall.Microseconds())/1000, float64(t.cpu.Microseconds())/1000, t.memory>>20)
}

// measure runs fresh commands, and refuses a run that ends with a status above 1, which means findings.
// An incomplete answer has status 2 and nothing on stderr, and counts too.
func measure(runs int, command func() *exec.Cmd) (timing, error) {
	var timings []timing
	for range runs {
		var stderr bytes.Buffer
		cmd := command()
		cmd.Stderr = &stderr
		start := time.Now()
		err := cmd.Run()
		wall := time.Since(start)
		status := cmd.ProcessState.ExitCode()
		if err != nil && status != 1 && (status != 2 || stderr.Len() > 0) {
			return timing{}, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
		}
		timings = append(timings, timing{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMemory(cmd.ProcessState)})
	}
	return median(timings), nil
}

func median(timings []timing) timing {
	slices.SortFunc(timings, func(a, b timing) int { return int(a.wall - b.wall) })
	return timings[len(timings)/2]
}

// race reports how many times faster ours is than theirs.
func (g *grader) race(work string, ours timing, peer string, theirs timing, target float64) {
	ratio := float64(theirs.wall) / float64(ours.wall)
	var faults []string
	if ratio < target {
		faults = []string{"below the target"}
	}
	g.verdict(work, fmt.Sprintf("%s; %s %s: %.1f× (target %g×)", ours, peer, theirs, ratio, target), faults)
}

// raceCPU is race by the time on the processors.
func (g *grader) raceCPU(work string, ours timing, peer string, theirs timing, target float64) {
	ours.wall, theirs.wall = ours.cpu, theirs.cpu
	g.race(work+", CPU", ours, peer, theirs, target)
}

// alone reports a time that has no peer to be compared with.
func (g *grader) alone(work string, ours timing, peer string) {
	g.figure(work, fmt.Sprintf("%s; %s is not on PATH", ours, peer))
}

// figure reports something that has no target.
func (g *grader) figure(work, text string) { fmt.Fprintf(g.out, "%-4s  %-48s  %s\n", "-", work, text) }

// limit reports a value that may not pass a bound.
func (g *grader) limit(work string, value, most float64, unit string) {
	var faults []string
	if value > most {
		faults = []string{"over the limit"}
	}
	g.verdict(work, fmt.Sprintf("%.1f %s (at most %g)", value, unit, most), faults)
}
