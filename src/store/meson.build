embedded += files('schema.sql')
embedded += files('findings.sql')
embedded += files('trends.sql')

sources += files(
  'save_findings.c',
  'save_trends.c',
  'scope_json.c',
)
