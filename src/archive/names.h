/* What the names of files and folders are made of. */
#pragma once

#include <glib.h>

/* The length of `path` without ".gz" and its kin. */
gsize name_length_uncompressed(const char *path);

/* The length of a folder's name without ".zip", ".tar.gz" and their kin. */
gsize name_length_unpacked(const char *name);

/* The length of a file's name without its extensions. The ".04" of "ubuntu-22.04" is none. */
gsize name_length_of_stem(const char *name);

gboolean name_has_extension(const char *path, const char *extension);

/* Whether it is named like a report, a log or an archive, so that failing to read it is an error.
 */
gboolean name_promises_results(const char *path);

/* The words of a name in lower case. A version such as 3.11 is one word, and so is c++. */
GStrv name_words(const char *name);

/* Whether a word, or every word of a name, says only what kind of files these are: "test-results".
 */
gboolean name_word_is_generic(const char *word);
gboolean name_is_generic(const char *name);
