sources += files(
  'document.c',
  'facts.c',
  'redact.c',
  'secret_shapes.c',
  'secret_values.c',
)
