#include "cli/command.h"

#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/settings.h"
#include "model/clean.h"

#define ERASE_LINE "\r\033[K"

gboolean invocation_misused(const Invocation *invocation, const char *problem, GError **error)
{
    const Command *command = invocation->command;
    return error_raise(error, ERROR_USAGE,
                       "%s\nUsage: cidash %s [OPTION...] %s\n"
                       "`cidash %s --help` says more.",
                       problem, command->name, command->usage, command->name);
}

static void drop_argument(GStrv arguments, guint index)
{
    g_free(arguments[index]);
    memmove(arguments + index, arguments + index + 1,
            g_strv_length(arguments + index + 1) * sizeof(char *) + sizeof(char *));
}

/* GLib takes "-j 4", but not the "-j4" that make has taught everyone. */
static void separate_thread_count(GStrv *arguments)
{
    g_autoptr(GStrvBuilder) separated = g_strv_builder_new();
    gboolean in_options = TRUE;
    for (char **argument = *arguments; *argument; argument++) {
        in_options = in_options && !g_str_equal(*argument, "--");
        const char *count = in_options ? text_after(*argument, "-j") : NULL;
        if (count && g_ascii_isdigit(*count))
            g_strv_builder_add_many(separated, "-j", count, NULL);
        else
            g_strv_builder_add(separated, *argument);
    }
    g_strfreev(*arguments);
    *arguments = g_strv_builder_end(separated);
}

gboolean invocation_parse(Invocation *invocation, const GOptionEntry *options,
                          const GOptionEntry *more, GError **error)
{
    const Command *command = invocation->command;
    gboolean help = FALSE;
    const GOptionEntry common[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &invocation->database,
         "The history (default: cidash.db)", "FILE"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &invocation->config,
         "The settings (default: cidash.ini, if it exists)", "FILE"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &invocation->quiet, "Print only results and problems",
         NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        {0}};
    g_autofree char *name = g_strconcat("cidash ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    const GOptionEntry *lists[] = {options, more, common};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists[i])
            g_option_context_add_main_entries(context, lists[i], NULL);

    separate_thread_count(&invocation->arguments);
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(context, &invocation->arguments, &problem))
        return invocation_misused(invocation, problem->message, error);
    if (help) {
        g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
        fputs(text, stdout);
        return FALSE;
    }
    drop_argument(invocation->arguments, 0);
    /* GLib leaves "--" in where an argument after it starts with a dash. */
    for (guint i = 0; invocation->arguments[i]; i++) {
        if (g_str_equal(invocation->arguments[i], "--")) {
            drop_argument(invocation->arguments, i);
            break;
        }
    }
    if (!invocation->database)
        invocation->database = g_strdup("cidash.db");
    invocation->settings = settings_load(invocation->config, error);
    invocation->redactor = invocation->settings ? redactor_new(invocation->settings, error) : NULL;
    return invocation->redactor != NULL;
}

void invocation_clear(Invocation *invocation)
{
    g_strfreev(invocation->arguments);
    g_free(invocation->database);
    g_free(invocation->config);
    g_clear_pointer(&invocation->redactor, redactor_free);
    g_clear_pointer(&invocation->settings, settings_free);
}

G_GNUC_PRINTF(5, 0)
static void print_line(const Invocation *invocation, FILE *out, const char *before,
                       const char *after, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    text_strip_controls(text, strlen(text));
    g_autofree char *clean =
        invocation->redactor ? clean_text(invocation->redactor, text, NAME_LIMIT) : NULL;
    g_autoptr(GString) line = g_string_new(clean ? clean : text);
    g_strdelimit(line->str, out == stdout ? "\n" : "", ' ');
    /* In a workflow's log, these would be commands to the runner. */
    g_string_replace(line, "##[", "## [", 0);
    fprintf(out, "%s%s%s%s", isatty(fileno(out)) ? ERASE_LINE : "", before, line->str, after);
}

void invocation_say(const Invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!invocation->quiet)
        print_line(invocation, stderr, "", "\n", format, arguments);
    va_end(arguments);
}

void invocation_warn(const Invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(invocation, stderr, "cidash: ", "\n", format, arguments);
    va_end(arguments);
}

void invocation_print(const Invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(invocation, stdout, "", "\n", format, arguments);
    va_end(arguments);
}

void invocation_progress(const Invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!invocation->quiet && isatty(STDERR_FILENO))
        print_line(invocation, stderr, "", "", format, arguments);
    va_end(arguments);
}
