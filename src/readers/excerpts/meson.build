sources += files(
  'backlog.c',
  'compose.c',
  'diagnostics.c',
  'evidence.c',
  'excerpter.c',
  'landmarks.c',
  'matching.c',
  'passage.c',
  'rules.c',
)
embedded += files(
  'rules/1-jobs.ini',
  'rules/2-tests.ini',
  'rules/3-crashes.ini',
  'rules/4-compilers.ini',
  'rules/5-tools.ini',
  'rules/6-linters.ini',
  'rules/7-general.ini',
)
