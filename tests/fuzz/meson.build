foreach name : ['fields', 'output', 'readers', 'redact', 'templates']
  executable(name, name + '.c', dependencies: core, link_args: '-fsanitize=fuzzer')
endforeach
