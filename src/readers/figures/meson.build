sources += files(
  'benchmark_history.c',
  'coverage.c',
  'described_figures.c',
  'figures.c',
  'printed.c',
  'units.c',
)
embedded += files(
  'formats/benchmark-json.ini',
  'formats/benchmarkdotnet.ini',
  'formats/cobertura.ini',
  'formats/google-benchmark.ini',
  'formats/hyperfine.ini',
  'formats/jacoco.ini',
  'formats/jmh.ini',
  'formats/pytest-benchmark.ini',
)
