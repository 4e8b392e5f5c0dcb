foreach name : ['descriptions', 'fields', 'output', 'readers', 'redact', 'templates']
  if get_option('fuzz')
    executable(name, name + '.c', dependencies: core, link_args: '-fsanitize=fuzzer')
  else
    # Only compiled, so that any build notices a change that breaks it.
    static_library(name, name + '.c', dependencies: core)
  endif
endforeach
