/* What the words in the name of a file or folder say about it. */
#pragma once

#include <glib.h>

typedef enum {
    WORD_GENERIC = 1 << 0, /* only says what kind of files these are: results, junit */
    WORD_RUN = 1 << 1,     /* a run's number follows it: build, pipeline */
    WORD_RETRY = 1 << 2,   /* another try of the same tests: rerun, attempt */
    WORD_VIEW = 1 << 3,    /* another view of the same results: suite, merged */
    WORD_NEWEST = 1 << 4,  /* stands for whichever run is the newest: latest */
    WORD_CLUTTER = 1 << 5, /* never holds results: screenshots, server */
    WORD_TRUNK = 1 << 6,   /* a branch that others merge into: main */
    WORD_OUTCOME = 1 << 7, /* how a run went: passed */
    WORD_SHELF = 1 << 8,   /* where older runs are put away: archive */
    WORD_FILING = 1 << 9,  /* may hold one kind of file of each run: builds, coverage */
    WORD_PULL = 1 << 10,   /* holds pull requests: prs */
} WordKind;

/* The words of a name in lower case. A version such as 3.11 is one word, and so is c++. */
GStrv name_words(const char *name);

/* A number at the word's end is ignored, so "attempt2" is a WORD_RETRY. */
WordKind word_kinds(const char *word);

/* Whether any of the name's words is of one of these kinds, and whether all are. */
gboolean name_has(const char *name, WordKind kinds);
gboolean name_is_all(const char *name, WordKind kinds);

/* Whether it says nothing about a job, as "test-results" does not. */
gboolean name_is_generic(const char *name);

/* Continues a hash with the words that tell one job from another. "junit-linux" and
 * "linux-rerun-2" give the same, and "results" leaves `seed` as it is. */
guint64 name_hash_telling(guint64 seed, const char *name);

/* A pattern for "pr-123" among the words of a name, with the number as its group. */
#define PULL_REQUEST_WORD "(?:pr|pull|mr)[-_]?(\\d{1,7})(?![^-_ /])"

/* "backend" for "backend-pr-123". The result lies in `text`. */
const char *name_without_pull_request(const char *name, GStringChunk *text);

/* The length of the operating system, compiler or the like that `text` starts with, or 0. */
gsize platform_length(const char *text);
gboolean name_has_platform(const char *name);
