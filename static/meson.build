embedded += files(
  'cards.css',
  'charts.css',
  'compare.js',
  'figures.css',
  'fill.js',
  'icon.svg',
  'search.js',
  'site.css',
  'site.js',
  'tables.js',
  'test.js',
  'theme.css',
)
