sources += files(
  'api.c',
  'artifacts.c',
  'attempts.c',
  'backup.c',
  'draft.c',
  'fetch.c',
  'folder.c',
  'http.c',
  'logs.c',
  'privacy.c',
  'pulls.c',
  'release.c',
)
