/* Prefers, among a failed job's excerpts, one whose line the last passing log lacked. */
#pragma once

#include "model/history.h"

/* A new array by job index, whose texts belong to the history. An entry is NULL where the job's
 * first excerpt is its best, or it has none. */
const char **excerpts_choose(const History *history);
