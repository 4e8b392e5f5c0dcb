sources += files(
  'digest.c',
  'digest/json.c',
  'digest/prose.c',
  'fetch.c',
  'init.c',
  'may_publish.c',
  'quarantine.c',
  'quarantine/filters.c',
  'quarantine/pytest.c',
  'remote.c',
  'restore.c',
  'save.c',
)
