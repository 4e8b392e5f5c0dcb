embedded += files('schema.sql')
embedded += files('trends.sql')

sources += files(
  'save_trends.c',
  'scope_json.c',
)
