sources += files(
  'junit.c',
  'report.c',
)
