sources += files(
  'fetch.c',
  'init.c',
  'may_publish.c',
  'remote.c',
  'restore.c',
  'save.c',
)
