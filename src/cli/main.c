#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.h"
#include "cli/command.h"
#include "store/store.h"

/* clang-format off */
#define COMMANDS(X) \
    X(build) \
    X(ingest) \
    X(explain) \
    X(query) \
    X(digest) \
    X(quarantine) \
    X(split) \
    X(fetch) \
    X(init) \
    X(prune) \
    X(restore) \
    X(save) \
    X(may_publish) \
    X(comment) \
    /* end */
/* clang-format on */

#define DECLARE(name) extern const Command name##_command;
#define ADDRESS(name) &name##_command,

COMMANDS(DECLARE)

static const Command *const commands[] = {COMMANDS(ADDRESS) NULL};

static void print_help(FILE *out)
{
    fputs("Usage: cidash COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Turns archived CI logs and test reports into a static dashboard.\n\nCommands:\n",
          out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    fputs(
        "\nExamples:\n"
        "  cidash build site/ logs/          read logs/ and write the dashboard to site/\n"
        "  cidash digest                     what changed in the latest run\n"
        "  cidash query 'SELECT * FROM flaky_tests'\n\n"
        "`cidash COMMAND --help` gives a command's options, and `cidash --version` the version.\n",
        out);
}

static gboolean run(Invocation *invocation, char **arguments, GError **error)
{
    gboolean asks_help = g_str_equal(*arguments, "help") || g_str_equal(*arguments, "--help") ||
                         g_str_equal(*arguments, "-h");
    if (asks_help && !arguments[1]) {
        print_help(stdout);
        return TRUE;
    }
    if (g_str_equal(*arguments, "--version"))
        return puts("cidash " CIDASH_VERSION) >= 0;

    /* The common options may also come before the command. */
    char **name = arguments + asks_help;
    while (*name && **name == '-')
        name += 1 + ((g_str_equal(*name, "--db") || g_str_equal(*name, "--config")) && name[1]);
    for (const Command *const *command = commands; *command; command++)
        if (g_strcmp0((*command)->name, *name) == 0)
            invocation->command = *command;
    if (!invocation->command)
        return error_raise(error, ERROR_USAGE, "\"%s\" is no command. `cidash --help` lists them.",
                           *name ? *name : *arguments);
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    g_strv_builder_add(rest, "cidash");
    for (char **argument = arguments; *argument; argument++)
        if (argument != name)
            g_strv_builder_add(rest, asks_help && argument == arguments ? "--help" : *argument);
    invocation->arguments = g_strv_builder_end(rest);
    return invocation->command->run(invocation, error);
}

int main(int argc, char **argv)
{
    /* Text is UTF-8 whatever the user's locale, so that the output does not depend on it. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* A limit on file sizes should fail a write, as a full disk does, and not kill the program. */
    signal(SIGXFSZ, SIG_IGN);
#ifdef M_MXFAST
    /* Freeing a tree of JSON or HTML fills glibc's fast bins, which it then takes long to merge. */
    mallopt(M_MXFAST, 0);
#endif
    store_init();
    if (argc < 2) {
        print_help(stderr);
        return ERROR_USAGE;
    }

    g_autoptr(GError) error = NULL;
    g_auto(Invocation) invocation = {0};
    run(&invocation, argv + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error)
        error_fail(&error, "could not write the output: %s", g_strerror(errno));
    if (!error)
        return 0;
    invocation_warn(&invocation, "%s", error->message);
    return error->domain == CIDASH_ERROR ? error->code : ERROR_FAILED;
}
