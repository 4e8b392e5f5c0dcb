sources += files('description.c', 'formats.c', 'required_words.c')
