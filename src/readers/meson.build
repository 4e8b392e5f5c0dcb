sources += files(
  'identity.c',
  'input.c',
  'json.c',
  'lines.c',
  'message.c',
  'table.c',
  'versions.c',
  'xml.c',
  'xml_scrub.c',
)
subdir('consoles')
subdir('excerpts')
subdir('figures')
subdir('formats')
subdir('reports')
subdir('services')
