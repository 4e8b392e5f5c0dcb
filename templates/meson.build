embedded += files(
)
