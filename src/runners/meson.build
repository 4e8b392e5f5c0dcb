sources += files(
  'filters.c',
  'pytest.c',
)
