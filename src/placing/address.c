#include "placing/address.h"

#include "archive/names.h"
#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/facts.h"

static gpointer allocate(AddressBook *book, gsize size)
{
    g_ptr_array_add(book->blocks, g_malloc0(size));
    return book->blocks->pdata[book->blocks->len - 1];
}

static Address *split_path(AddressBook *book, const char *path)
{
    g_auto(GStrv) names = g_strsplit(*path ? path : "logs", "/", -1);
    Address *address =
        allocate(book, sizeof(Address) + (g_strv_length(names) + 1) * sizeof(char *));
    address->parts = address->below = (const char **)(address + 1);
    address->label = address->given_label = NO_LABEL;
    const char *archive = NULL;
    for (char **name = names; *name; name++) {
        gsize length = strlen(*name);
        if (name[1])
            (*name)[name_length_unpacked(*name)] = '\0';
        else
            name_remove_extensions(*name);
        const char *part = g_string_chunk_insert_const(book->text, *name);
        /* An archive often holds a folder of its own name. */
        if (!archive || part != archive || !name[1])
            address->parts[address->part_count++] = part;
        archive = strlen(part) < length ? part : NULL;
    }
    return address;
}

void address_set_below(AddressBook *book, Address *address, const char *folder,
                       const char *const *parts, guint count, const char *file)
{
    const char **below = address->below = allocate(book, (count + 3) * sizeof(char *));
    below[0] = folder;
    below[folder != NULL] = file && *file ? file : "results";
    for (guint i = 0; i < count; i++)
        below[(folder != NULL) + i] = parts[i];
}

static const char *find_field(AddressBook *book, const Match *match, const char *name)
{
    for (guint i = 1; i < MATCH_GROUPS; i++)
        if (g_strcmp0(pattern_group_name(book->layout, i), name) == 0)
            return g_string_chunk_insert_len(book->text, match->groups[i].text,
                                             (gssize)match->groups[i].length);
    return NULL;
}

static LabelledName read_label(AddressBook *book, const char *name)
{
    return label_find(name, book->settings->timezone, book->text);
}

static gboolean read_layout_from(AddressBook *book, Address *address, guint first,
                                 gboolean needs_label)
{
    g_autofree char *path = g_strjoinv("/", (char **)address->parts + first);
    Match match;
    if (!pattern_find(book->layout, path, strlen(path), 0, &match))
        return FALSE;
    const char *commit = find_field(book, &match, "commit");
    const char *run = find_field(book, &match, "run");
    if (needs_label && !((run || commit) && read_label(book, run ? run : commit).is_whole))
        return FALSE;
    address->given =
        (PlaceOptions){find_field(book, &match, "workflow"), run, find_field(book, &match, "job"),
                       commit, find_field(book, &match, "branch")};
    address->given_project = find_field(book, &match, "project");
    guint depth = first + 1;
    for (gsize i = 0; i < match.groups[0].length; i++)
        depth += path[i] == '/';
    address->layout_depth = depth;
    address_set_below(book, address, NULL, address->parts + depth, address->part_count - depth,
                      address->given.job);
    return TRUE;
}

/* Outside the logs folder a layout may or may not count the INPUT's own name: take the reading
 * whose run looks like one. */
static gboolean read_layout(AddressBook *book, Address *address, gboolean in_logs)
{
    return read_layout_from(book, address, 0, TRUE) ||
           (!in_logs && read_layout_from(book, address, 1, TRUE)) ||
           read_layout_from(book, address, 0, FALSE) ||
           (!in_logs && read_layout_from(book, address, 1, FALSE));
}

/* Folders that only sort runs by the calendar become one, or go: "2024/05/01" is "2024-05-01", and
 * "2024/05/build-7" is "build-7". */
static void join_calendar_folders(AddressBook *book, Address *address)
{
    static Pattern *calendar;
    g_autofree char *path = g_strjoinv("/", (char **)address->parts);
    Match match;
    pattern_once(&calendar, "(?<![^/])(?:((?:19|20)\\d\\d)[-/](0?[1-9]|1[0-2])/"
                            "(?:([0-3]?\\d)(?![\\d.])|(?=(?:[^/]*[-_])?\\d+(?![\\d.])))"
                            "|((?:19|20)\\d\\d)/(?=.*\\4[-_.]?[01]\\d[-_.]?[0-3]\\d))");
    if (!pattern_find(calendar, path, strlen(path), 0, &match))
        return;
    const Span *groups = match.groups;
    g_autoptr(GString) joined = g_string_new_len(path, groups[0].text - path);
    if (groups[3].text)
        g_string_append_printf(joined, "%.4s-%02d-%02d", groups[1].text,
                               (int)g_ascii_strtoll(groups[2].text, NULL, 10),
                               (int)g_ascii_strtoll(groups[3].text, NULL, 10));
    g_auto(GStrv) parts = g_strsplit(g_string_append(joined, span_end(groups[0]))->str, "/", -1);
    for (address->part_count = 0; parts[address->part_count]; address->part_count++)
        address->parts[address->part_count] =
            g_string_chunk_insert_const(book->text, parts[address->part_count]);
    address->parts[address->part_count] = NULL;
}

Address *address_book_find(AddressBook *book, const Source *source)
{
    Address *address = split_path(book, source->path);
    if (!book->layout || !read_layout(book, address, source->origin == 0))
        join_calendar_folders(book, address);
    PlaceOptions *given = &address->given;
    const PlaceOptions *options = &source->options;
    given->workflow = options->workflow ? options->workflow : given->workflow;
    given->run = options->run ? options->run : given->run;
    given->job = options->job ? options->job : given->job;
    given->commit = options->commit ? options->commit : given->commit;
    given->branch = options->branch ? options->branch : given->branch;
    given->branch = given->branch ? branch_of_ref(given->branch) : NULL;
    if (given->run) {
        LabelledName found = read_label(book, given->run);
        address->given_label = found.label;
        if (!found.is_whole)
            address->given_label = (RunLabel){.text = given->run,
                                              .sequence = found.label.sequence,
                                              .commit = found.label.commit,
                                              .date = found.label.date};
    }
    return address;
}

static Pattern *compile_layout(const char *layout, GError **error)
{
    static const char *const fields[] = {"{project}", "{workflow}", "{run}", "{job}",
                                         "{commit}",  "{branch}",   NULL};
    static Pattern *sign;
    g_autoptr(GString) pattern = g_string_new("\\A");
    for (const char *at = layout; *at;) {
        gsize length = *at == '{'   ? strcspn(at, "}") + (strchr(at, '}') != NULL)
                       : *at == '*' ? 1
                                    : strcspn(at, "{*");
        g_autofree char *piece = g_strndup(at, length);
        g_autofree char *literal =
            pattern_replace(pattern_once(&sign, "[[:punct:]]"), piece, "\\$0");
        if (*at == '{' && (!g_strv_contains(fields, piece) || strstr(at + length, piece))) {
            error_fail(error,
                       "layout: %s is unknown or stands twice. The fields are {project}, "
                       "{workflow}, {run}, {job}, {commit} and {branch}; * skips a name.",
                       piece);
            return NULL;
        }
        if (*at == '{')
            g_string_append_printf(pattern, "(?<%.*s>[^/]+?)", (int)length - 2, at + 1);
        else
            g_string_append(pattern, *at == '*' ? "[^/]*?" : literal);
        at += length;
    }
    if (g_str_has_suffix(pattern->str, "/"))
        g_string_truncate(pattern, pattern->len - 1);
    return pattern_new(g_string_append(pattern, "(?=/|\\z)")->str, error);
}

AddressBook *address_book_new(const Settings *settings, GError **error)
{
    Pattern *layout = settings->layout ? compile_layout(settings->layout, error) : NULL;
    if (settings->layout && !layout)
        return NULL;
    AddressBook *book = g_new(AddressBook, 1);
    *book = (AddressBook){settings, g_string_chunk_new(64 * 1024), layout,
                          g_ptr_array_new_with_free_func(g_free)};
    return book;
}

void address_book_free(AddressBook *book)
{
    g_clear_pointer(&book->layout, pattern_free);
    g_string_chunk_free(book->text);
    g_ptr_array_unref(book->blocks);
    g_free(book);
}
