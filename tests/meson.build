foreach name : [
  'kept_log',
  'keywords',
  'mustache',
  'pack',
  'parse',
  'redact',
]
  test(name, executable('test-' + name, 'unit' / name + '.c', dependencies: core), protocol: 'tap')
endforeach

subdir('fuzz')
