sources += files('description.c')
