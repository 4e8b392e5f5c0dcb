/* An id is a test's name as a runner's filter sees it, with marks between its parts. It selects
 * every test whose id starts with it: "Io" FILE selects a class, and "Io" FILE "copy" END one test.
 * The history holds no control characters, so a name cannot imitate a mark. */
#pragma once

#include <glib.h>
#include <string.h>

#define ID_PART "\x1d" /* between parts, such as a describe block and a title */
#define ID_FILE "\x1e" /* after the file, class or suite */
#define ID_END "\x1f"  /* after the name; a subtest or a project may follow */
#define ID_MARKS ID_PART ID_FILE ID_END

#define WORD_BYTES G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static inline gboolean consists_of(const char *text, const char *bytes)
{
    return *text && !text[strspn(text, bytes)];
}

/* How a filter spells each mark, and what follows an id that has no ID_END. NULL is nothing. */
typedef struct {
    const char *part, *file, *end, *open;
    const char *escaped; /* the bytes that get a backslash */
} Spelling;

/* These need one in the regular expressions of every runner. */
#define REGEX_BYTES "\\^$.|?*+()[]{}"

void id_spell(GString *text, const char *id, const Spelling *spelling);

/* Spells each id, with `separator` between them, and `before` and `after` around the whole. */
char *ids_join(const GPtrArray *ids, const Spelling *spelling, const char *before,
               const char *separator, const char *after);

/* Whether `start` selects any of these texts, which are in the order of strcmp. */
gboolean any_starts_with(const GPtrArray *sorted, const char *start);

/* A `blur` for runners that ignore case. */
void id_fold_case(char *id);

/* Appends a blank if need be, `option` as it is, and `value` as one word for a POSIX shell. */
void shell_add(GString *line, const char *option, const char *value);

/* Likewise, and frees `value`. */
void shell_take(GString *line, const char *option, char *value);

/* Adds a path so that no program takes it for an option. */
void shell_add_path(GString *line, const char *path);
