#include "store/test_names.h"

#include "base/hash.h"
#include "store/blob.h"

/* A block is a row of strings, each with its NUL. One that starts with SUITE_MARK gives the suite
 * of the names after it; each other takes the next id. Clean text holds neither mark. */
enum { SUITE_MARK = 1, UNUSED_MARK = 2, BLOCK_SIZE = 256 * 1024 };

guint64 test_name_hash(TestName test)
{
    return hash_text(hash_text(0, test.suite), test.name);
}

static void read_block(TestNames *names, const char *at, const char *end)
{
    for (const char *suite = NULL; at < end; at += strlen(at) + 1) {
        TestName test = {suite, *at == UNUSED_MARK ? NULL : at};
        if (*at == SUITE_MARK)
            suite = at[1] ? at + 1 : NULL;
        else
            g_array_append_val(names->tests, test);
    }
}

TestNames *test_names_load(Store *store)
{
    TestNames *names = g_new(TestNames, 1);
    *names = (TestNames){g_array_new(FALSE, TRUE, sizeof(TestName)),
                         g_ptr_array_new_with_free_func(g_free)};
    g_array_set_size(names->tests, 1);
    sqlite3_stmt *query = sql_query(store, "SELECT packed FROM test_names ORDER BY position", "");
    gsize length = 0;
    for (const guint8 *stored; (stored = blob_next(store, query, &length));) {
        if (!length || stored[length - 1]) {
            sql_fail_damaged(store, "the names of tests are unreadable");
            continue;
        }
        char *block = g_memdup2(stored, length);
        g_ptr_array_add(names->blocks, block);
        read_block(names, block, block + length);
    }
    return names;
}

void test_names_free(TestNames *names)
{
    g_array_unref(names->tests);
    g_ptr_array_unref(names->blocks);
    g_free(names);
}

static void append_string(GByteArray *block, const char *text)
{
    g_byte_array_append(block, (const guint8 *)text, (guint)strlen(text) + 1);
}

void test_names_append(Store *store, const TestName *tests, guint count)
{
    g_autoptr(GByteArray) block = blob_new(0);
    const char *suite = NULL;
    for (guint i = 0; i < count; i++) {
        if (tests[i].name && tests[i].suite != suite && g_strcmp0(tests[i].suite, suite) != 0) {
            suite = tests[i].suite;
            g_byte_array_append(block, &(guint8){SUITE_MARK}, 1);
            append_string(block, suite ? suite : "");
        }
        append_string(block, tests[i].name ? tests[i].name : (char[]){UNUSED_MARK, 0});
        if (block->len >= BLOCK_SIZE || i + 1 == count) {
            sql_run(store, "INSERT INTO test_names (packed) VALUES (?)", "b", block);
            blob_end(block, blob_start(block));
            suite = NULL;
        }
    }
}

void test_names_replace(Store *store, const TestNames *names)
{
    sql_script(store, "DELETE FROM test_names");
    test_names_append(store, test_names_at(names, 0) + 1, names->tests->len - 1);
}
