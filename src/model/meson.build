sources += files(
  'document.c',
  'facts.c',
)
