/* The project that a command is about. */
#pragma once

#include "model/history.h"

#define PROJECT_OPTION(name) \
    { \
        "project", 0, 0, G_OPTION_ARG_FILENAME, name, "The project, if the history has several", \
            "OWNER/REPO" \
    }

/* `name` may be NULL if the history has only one. */
const Project *choose_project(const History *history, const char *name, GError **error);
