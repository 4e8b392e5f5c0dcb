/* The files in which reports say that tests are defined. */
#pragma once

#include "model/history.h"

/* A new array, by index into History.tests, of each test's file as its latest report spells it.
 * NULL where none does. The text belongs to the history. */
const char **history_read_test_files(const History *history);
