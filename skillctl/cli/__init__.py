"""One module per command: parse, call, print. `main` dispatches to them, and `_shared` has their helpers."""
