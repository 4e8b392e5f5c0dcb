foreach name : [
  'keywords',
  'parse',
  'redact',
]
  test(name, executable('test-' + name, 'unit' / name + '.c', dependencies: core), protocol: 'tap')
endforeach

if get_option('fuzz')
  subdir('fuzz')
endif
