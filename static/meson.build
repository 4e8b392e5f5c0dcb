embedded += files(
  'compare.js',
  'fill.js',
  'icon.svg',
  'search.js',
  'site.css',
  'site.js',
  'tables.js',
  'test.js',
)
