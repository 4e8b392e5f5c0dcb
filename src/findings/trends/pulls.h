/* Finds the pull request that disabled a test. */
#pragma once

#include "model/trends.h"

/* NULL if none fits, or if several fit equally. */
const PullRequest *pulls_find_disabling(const History *history, const DisabledTest *entry);
