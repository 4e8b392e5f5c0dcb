embedded += files(
)
subdir('init')
