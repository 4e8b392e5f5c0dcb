sources += files(
  'dates.c',
  'decode.c',
  'embedded.c',
  'error.c',
  'keywords.c',
  'long_text.c',
  'mojibake.c',
  'numbers.c',
  'pairs.c',
  'pattern.c',
  'text.c',
)
