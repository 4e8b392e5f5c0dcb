# `cidash init` writes these, and the program's own source, into the user's repository.
embedded += files('../action.yml', 'comment', 'common.bash', 'install', 'update')

own_source_c = custom_target('archive of the source',
  output: 'own_source.c',
  depfile: 'own_source.d',
  command: [python, files('pack_source.py'), meson.project_source_root(), '@OUTPUT@', '@DEPFILE@'],
)
