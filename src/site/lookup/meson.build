sources += files(
  'compare.c',
  'data_file.c',
  'lookup.c',
  'packing.c',
  'paged_list.c',
  'run_list.c',
  'script_templates.c',
  'search.c',
  'test_list.c',
  'test_viewer.c',
)
