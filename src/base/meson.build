sources += files(
  'dates.c',
  'embedded.c',
  'error.c',
  'numbers.c',
  'text.c',
)
