"""The query language: operators, parsing, values and word forms. Nothing here does any I/O."""
