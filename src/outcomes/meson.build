sources += files(
  'attendance.c',
  'branch.c',
  'run.c',
)
