sources += files(
  'attendance.c',
  'branch.c',
  'job.c', 'run.c',
)
