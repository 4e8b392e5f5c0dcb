sources += files(
  'compare.c',
  'run_list.c',
  'search.c',
  'test_list.c',
  'test_viewer.c',
)
