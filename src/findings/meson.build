sources += files(
  'trends.c',
)
