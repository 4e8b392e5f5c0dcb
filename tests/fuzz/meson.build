foreach name : ['fields', 'output', 'readers', 'redact']
  executable(name, name + '.c', dependencies: core, link_args: '-fsanitize=fuzzer')
endforeach
