package store

import (
	"database/sql/driver"
	"sync"

	"modernc.org/sqlite"

	"github.com/blastradius/blastradius/internal/positional"
)

// registerKeyedCBOR gives migration 006 its SQL function, keyed_cbor(KIND, BLOB).
// The driver keeps one list of functions for all connections, so this runs before the first is opened.
var registerKeyedCBOR = sync.OnceFunc(func() {
	migrations := sync.OnceValue(func() map[driver.Value]positional.Migration {
		return map[driver.Value]positional.Migration{"facts": positional.Facts(), "reference": positional.Reference(), "advisory": positional.Advisory()}
	})
	sqlite.MustRegisterDeterministicScalarFunction("keyed_cbor", 2, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		stored, _ := args[1].([]byte)
		if keyed, err := migrations()[args[0]](stored); err == nil {
			return keyed, nil
		}
		// One damaged row must not lock the user out. It is reported when it is read.
		return args[1], nil
	})
})
