sources += files(
  'excerpts.c',
  'trends.c',
)
