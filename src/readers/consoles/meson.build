sources += files(
  'chapel_line.c',
  'consoles.c',
  'lit.c',
  'result_list.c',
  'run.c',
)
