"""From what was typed to an answer: parse, resolve, compile, rank."""
