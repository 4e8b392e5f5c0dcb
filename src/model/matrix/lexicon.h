/* What the words of job names commonly mean. */
#pragma once

#include <glib.h>

/* The kinds from KIND_OS on say for certain what an axis is about. */
typedef enum {
    KIND_NONE,
    KIND_STEM, /* unknown letters with a version, such as CTK12.4 */
    KIND_SWITCH,
    KIND_NUMBER,
    KIND_VERSION,
    KIND_PYTHON,
    KIND_OS,
    KIND_COMPILER,
    KIND_BUILD,
    KIND_ARCH,
    KIND_TARGET,
    KIND_STD,
    KIND_SANITIZER,
    KIND_BACKEND,
    KIND_BROWSER,
    KIND_DATABASE,
    KIND_JAVA,
    KIND_NODE,
    KIND_SHARD,
    KIND_FLAGS,
    KIND_COUNT,
} AxisKind;

/* The kind of the value that `text` starts with, and that value's length. */
AxisKind lexicon_match(const char *text, gsize *length);

/* What an axis of such values is called; NULL where the kind does not tell. */
const char *kind_axis_name(AxisKind kind);

static inline gboolean kind_is_certain(AxisKind kind)
{
    return kind >= KIND_OS;
}

/* 8, 3.10, nightly and pypy3.9 are often values of one axis. */
static inline gboolean kind_is_release(AxisKind kind)
{
    return kind == KIND_NUMBER || kind == KIND_VERSION || kind == KIND_PYTHON;
}

gboolean word_is_connector(const char *word);  /* on, and, with */
gboolean word_is_introducer(const char *word); /* a connector that a value follows */
gboolean word_is_label(const char *word);      /* os, mode, backend */
gboolean word_is_task(const char *word);       /* test, build, unit-tests: never a value or label */
