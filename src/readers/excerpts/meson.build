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
