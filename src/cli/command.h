/* What the commands share. Each command is one file that defines a Command, listed in main.c. */
#pragma once

#include "model/redact.h"
#include "model/settings.h"

typedef struct Command Command;

/* One call of the program. */
typedef struct {
    const Command *command;
    GStrv arguments; /* after invocation_parse: those that are no options; never NULL */
    char *database;  /* --db */
    char *config;    /* --config */
    gboolean quiet;
    Settings *settings;
    Redactor *redactor;
} Invocation;

struct Command {
    const char *name;
    const char *usage;   /* its arguments, such as "OUT [INPUT...]" */
    const char *summary; /* one line */
    const char *details; /* closes its --help, with examples */
    /* The error's code, an ErrorCode, is the exit status. */
    gboolean (*run)(Invocation *invocation, GError **error);
};

/* Parses the command's own options and the common ones, and loads the settings. `more` may be NULL.
 * After --help it returns FALSE with no error, which ends the program with status 0. */
gboolean invocation_parse(Invocation *invocation, const GOptionEntry *options,
                          const GOptionEntry *more, GError **error);

/* A line for the user on stderr, free of control characters and secrets. --quiet silences
 * invocation_say but not invocation_warn. */
void invocation_say(const Invocation *invocation, const char *format, ...) G_GNUC_PRINTF(2, 3);
void invocation_warn(const Invocation *invocation, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same on stdout, for a command's answer. */
void invocation_print(const Invocation *invocation, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line on a terminal that the next line replaces; nothing elsewhere. */
void invocation_progress(const Invocation *invocation, const char *format, ...) G_GNUC_PRINTF(2, 3);

void invocation_clear(Invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)

/* Fails as wrong usage, showing the command's. */
gboolean invocation_misused(const Invocation *invocation, const char *problem, GError **error);
