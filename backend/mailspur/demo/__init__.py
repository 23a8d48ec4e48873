"""Made-up mail in Mail's real layout, for `mailspur demo`, the tests and the benchmarks."""
