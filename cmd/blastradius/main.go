// Command blastradius tells people and their coding agents what a change will break, before it happens.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/blastradius/blastradius/cmd/internal/cli"
)

func main() {
	delayFirstCollection()
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now,
	}))
}

// delayFirstCollection lets the heap reach 32 MB, which most runs never do, and then gives back the usual pace.
func delayFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*int), func(usual int) { debug.SetGCPercent(usual) }, usual)
}
