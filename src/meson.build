subdir('base')
subdir('model')
subdir('readers')
subdir('archive')
subdir('repository')
subdir('placing')
subdir('store')
subdir('outcomes')
subdir('findings')
subdir('runners')
subdir('site')
subdir('remote')
subdir('cli')

embedded_c = custom_target('embedded files',
  input: embedded,
  output: 'embedded_files.c',
  depfile: 'embedded_files.d',
  command: [
    python, files('base/embed.py'), meson.project_source_root(), '@OUTPUT@', '@DEPFILE@', '@INPUT@',
  ],
)

program_c = custom_target('fingerprint of the program',
  input: sources + embedded,
  output: 'program_fingerprint.c',
  depfile: 'program_fingerprint.d',
  command: [python, files('store/program.py'), '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
)

core = declare_dependency(
  link_whole: static_library('cidash-core', sources, embedded_c, program_c, own_source_c,
    dependencies: libraries),
  include_directories: include_directories('.'),
  dependencies: libraries,
)
