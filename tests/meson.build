foreach name : [
  'attachments',
  'changes',
  'kept_log',
  'keywords',
  'line_filter',
  'mustache',
  'pack',
  'parse',
  'redact',
  'required_words',
]
  test(name, executable('test-' + name, 'unit' / name + '.c', dependencies: core), protocol: 'tap')
endforeach

reader_versions = executable('test-reader-versions', 'unit/reader_versions.c', dependencies: core)
fixtures = meson.current_source_dir() / 'fixtures'
test('reader-versions', reader_versions, args: fixtures)
run_target('record-reader-versions', command: [reader_versions, fixtures, '--record'])

subdir('fuzz')
subdir('runners')
