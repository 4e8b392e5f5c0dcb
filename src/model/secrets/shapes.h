/* Secrets that their own shape, or the text just before them, gives away. */
#pragma once

#include <glib.h>

typedef struct {
    const char *clues;   /* for keywords_add: a line without any of them cannot match */
    const char *pattern; /* its whole match is the secret; \K leaves out what leads up to it */
    gboolean spans_lines;
} SecretShape;

/* The first has no clue but an "@", which is too short for one. */
enum { SECRET_SHAPE_AT_SIGN, SECRET_SHAPE_COUNT = 26 };
extern const SecretShape secret_shapes[SECRET_SHAPE_COUNT];

/* The two among them whose secrets may turn up again with no shape to tell them by. */
extern const SecretShape secret_masked_value, secret_url_password;

/* The middle of a key block, with neither end in sight. It has no clue but its long lines. */
extern const char secret_key_lines[];
gboolean secret_may_hold_key_lines(const char *text, gsize length);
