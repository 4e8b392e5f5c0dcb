"""Writes the CI archive of an imaginary project, for sample-logs/ and for benchmarks."""
