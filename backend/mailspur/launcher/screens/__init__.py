"""Functions that answer a `Request` with a `Screen`. They know no launcher."""
