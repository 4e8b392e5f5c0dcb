/* The names of all tests, by their stored ids. They are kept in blocks, since a row and an index
 * entry for each would cost several times as much as parsing the report that brings them. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *suite; /* may be NULL; neighbours with one suite share the pointer */
    const char *name;  /* NULL for an id that is not in use */
} TestName;

typedef struct {
    GArray *tests; /* TestName, by id; 0 is no id */
    GPtrArray *blocks;
} TestNames;

TestNames *test_names_load(Store *store);
void test_names_free(TestNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestNames, test_names_free)

/* Stores clean names under the ids that follow all that are stored. */
void test_names_append(Store *store, const TestName *tests, guint count);

/* Stores `names`, which the caller has edited, in place of all others. */
void test_names_replace(Store *store, const TestNames *names);

static inline TestName *test_names_at(const TestNames *names, guint32 id)
{
    return &g_array_index(names->tests, TestName, id < names->tests->len ? id : 0);
}

/* A test's identity. */
guint64 test_name_hash(TestName test);
