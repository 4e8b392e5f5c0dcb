sources += files(
  'input.c',
  'json.c',
  'lines.c',
  'table.c',
)
subdir('consoles')
subdir('excerpts')
subdir('reports')
subdir('services')
