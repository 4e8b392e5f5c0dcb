embedded += files('schema.sql')

sources += files(
)
