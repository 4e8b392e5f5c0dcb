sources += files(
  'checkout.c',
  'git.c',
)
