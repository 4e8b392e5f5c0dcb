/* Filters that make a test runner leave tests out. */
#pragma once

#include "model/history.h"

typedef struct {
    const GArray *known; /* Test: all that the history has */
    GPtrArray *tests;    /* Test: those to leave out, in the same order */
    GPtrArray *refused;  /* Test: filled with those that the runner cannot single out */
    GString *text;       /* filled with the filter, which excludes nothing if there are no tests */
} Filter;

void filter_for_ctest(Filter *filter);
void filter_for_gtest(Filter *filter);
void filter_for_lit(Filter *filter);
void filter_for_go(Filter *filter);
void filter_for_pytest(Filter *filter);
