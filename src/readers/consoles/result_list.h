/* The results of one invocation of a runner, which can be found again by name. */
#pragma once

#include "model/document.h"
#include "readers/consoles/scan.h"

typedef struct {
    GArray *items;     /* Result; one whose name is NULL has been withdrawn */
    GHashTable *index; /* made on demand, since most output never names a test twice */
    guint indexed;
} ResultList;

void result_list_init(ResultList *list);
void result_list_clear(ResultList *list);
void result_list_empty(ResultList *list);

static inline guint result_list_length(const ResultList *list)
{
    return list->items->len;
}

/* Pointers to results hold until the next is added; positions hold for good. */
static inline Result *result_list_at(const ResultList *list, guint position)
{
    return &g_array_index(list->items, Result, position);
}

static inline guint result_list_position(const ResultList *list, const Result *result)
{
    return (guint)(result - result_list_at(list, 0));
}

/* NULL if the list is empty. */
static inline Result *result_list_last(const ResultList *list)
{
    return list->items->len ? result_list_at(list, list->items->len - 1) : NULL;
}

Result *result_list_add(ResultList *list, Result result);

/* The latest result of this name, or NULL. */
Result *result_list_find(ResultList *list, Span suite, Span name);

/* The result that has the suite and name of `other`, or NULL. */
Result *result_list_find_same(ResultList *list, const Result *other);

TestCounts result_list_counts(const ResultList *list);

/* Moves all results that were not withdrawn to the end of `set`. */
void result_list_move_to(ResultList *list, ResultSet *set);

static inline gboolean result_failed(const Result *result)
{
    return result_verdict(result->status) == VERDICT_FAIL;
}

/* Records in `later` that it is the retry of `failed`. */
void result_follow(Result *later, const Result *failed);
