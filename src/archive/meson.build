sources += files(
  'intake.c',
  'interpret.c',
  'names.c',
  'stream.c',
  'unpack.c',
  'walk.c',
)
