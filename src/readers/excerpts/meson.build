sources += files(
  'excerpter.c',
)
