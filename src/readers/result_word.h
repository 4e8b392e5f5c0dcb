/* A format's or a runner's word for an outcome. */
#pragma once

#include "model/facts.h"

/* A table of them ends in a NULL word. */
typedef struct {
    const char *word;
    ResultStatus status;
} ResultWord;
