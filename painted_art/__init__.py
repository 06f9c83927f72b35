"""Paints the pictures of `starter/` and `examples/moon/`. `make paintings` runs it."""
