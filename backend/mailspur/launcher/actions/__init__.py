"""Functions that answer a `Request` by acting, or with a text to read."""
