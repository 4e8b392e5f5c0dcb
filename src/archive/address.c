#include "archive/address.h"

#include <math.h>

#include "archive/names.h"
#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"

#define DIGITS "0123456789"

enum { SHORTEST_COMMIT = 7, FULL_COMMIT = 40, SHORTEST_RUN_ID = 6, LONGEST_NUMBER = 18 };

struct AddressBook {
    const Settings *settings;
    GRegex *layout;
    GStringChunk *text;
    GPtrArray *blocks;
};

static const char *keep(AddressBook *book, const char *text)
{
    return text && *text ? g_string_chunk_insert_const(book->text, text) : NULL;
}

/* '9' in the shape stands for a digit and '-' for any separator. */
static gboolean has_shape(const char *text, const char *shape)
{
    for (; *shape; shape++, text++)
        if (*shape == '9' ? !g_ascii_isdigit(*text) : !*text || !strchr("-_./", *text))
            return FALSE;
    return !g_ascii_isdigit(*text);
}

/* The length of the time that follows a date, as in "T02-30-00Z" or "_0230". */
static gsize read_time(const char *text, GString *stamp)
{
    static const char *const shapes[] = {"99-99-99", "999999", "99-99", "9999"};
    if (!*text || !strchr("T_- ", *text))
        return 0;
    g_autofree char *plain = g_strdelimit(g_strndup(text + 1, 9), ":", '-');
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (!has_shape(plain, shapes[i]))
            continue;
        gsize length = strlen(shapes[i]);
        g_string_append_c(stamp, 'T');
        for (gsize j = 0; j < length; j++)
            if (g_ascii_isdigit(plain[j]))
                g_string_append_c(stamp, plain[j]);
        if (plain[length] == 'Z')
            g_string_append_c(stamp, plain[length++]);
        return length + 1;
    }
    return 0;
}

/* The length of the date, with any time, that `text` starts with. */
static gsize read_date(AddressBook *book, const char *text, RunLabel *label)
{
    gboolean year_last = has_shape(text, "99-99-9999");
    gsize length = year_last || has_shape(text, "9999-99-99")              ? 10
                   : text_after(text, "20") && has_shape(text, "99999999") ? 8
                                                                           : 0;
    if (!length)
        return 0;
    DateText day = date_format_day(date_parse(text, length, NULL));
    if (!*day.text && !year_last)
        return 0;
    /* 01-02-2024 names a run, though which day it is cannot be told. */
    g_autoptr(GString) stamp = *day.text ? g_string_new(day.text) : g_string_new_len(text, 10);
    gsize day_length = stamp->len;
    length += read_time(text + length, stamp);
    label->text = keep(book, stamp->str);
    label->date = date_parse(stamp->str, stamp->len, book->settings->timezone);
    if (isnan(label->date))
        label->date = date_parse(stamp->str, day_length, book->settings->timezone);
    return length;
}

static const char *skip_run_word(const char *text)
{
    static const char *const words[] = {"run", "build", "logs"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize length = strlen(words[i]);
        if (g_ascii_strncasecmp(text, words[i], length) == 0)
            return text + length + strspn(text + length, "-_.# ");
    }
    return text + (*text == '#');
}

/* Whether the whole of `text` is a date, a number or a commit. */
static gboolean read_label(AddressBook *book, const char *text, RunLabel *label)
{
    text = skip_run_word(text);
    gsize length = strlen(text);
    gsize digits = strspn(text, DIGITS);
    RunLabel found = {.date = NAN};
    gsize date_length = read_date(book, text, &found);
    const char *attempt = digits >= SHORTEST_RUN_ID && text[digits] == '-' ? text + digits + 1 : "";
    gboolean has_attempt = *attempt && strlen(attempt) <= 2 && !attempt[strspn(attempt, DIGITS)];
    if (date_length) {
        /* "2024-05-01-2" and "2024-05-01.2" are a second run of that day. */
        const char *rest = text + date_length;
        if (*rest && (!rest[1] || rest[1 + strspn(rest + 1, DIGITS)]))
            return FALSE;
        g_autofree char *whole = g_strconcat(found.text, rest, NULL);
        found.text = keep(book, whole);
    } else if (digits && digits <= LONGEST_NUMBER && (digits == length || has_attempt)) {
        found.number = g_ascii_strtoll(text, NULL, 10);
        found.attempt = g_ascii_strtoll(attempt, NULL, 10);
        g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, found.number);
        found.text = keep(book, number);
    } else if (length >= SHORTEST_COMMIT && strspn(text, DIGITS "abcdef") == length &&
               (strpbrk(text, DIGITS) || length == FULL_COMMIT)) {
        found.text = found.commit = keep(book, text);
    } else {
        return FALSE;
    }
    *label = found;
    return TRUE;
}

static gboolean is_scaffolding(const AddressBook *book, const char *part)
{
    static const char *const words[] = {"run", "runs", "build", "builds", "jobs", "logs", NULL};
    return g_strv_contains(words, part) || g_str_equal(part, book->settings->logs);
}

/* "build" may be a workflow's name, so such a word goes only where another is left. */
static const char *join_workflow(AddressBook *book, const Address *address, guint count)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        const char *part = address->parts[i];
        /* An archive often holds a folder of its own name. */
        if (!is_scaffolding(book, part) && (!i || !g_str_equal(part, address->parts[i - 1])))
            g_string_append(g_string_append(name, name->len ? "/" : ""), part);
    }
    gboolean just_build = !name->len && count && g_str_equal(address->parts[count - 1], "build");
    return keep(book, just_build ? "build" : name->str);
}

/* How many folders from `first` on name a run; 0 if they do not. */
static guint read_folders(AddressBook *book, Address *address, guint first)
{
    const char **parts = address->parts + first;
    guint folders = address->part_count - 1 - first;
    if (folders >= 3 && strlen(parts[0]) == 4) {
        g_autofree char *date = g_strjoin("-", parts[0], parts[1], parts[2], NULL);
        if (has_shape(date, "9999-99-99") && read_label(book, date, &address->label))
            return 3;
    }
    return read_label(book, parts[0], &address->label) ? 1 : 0;
}

/* Whether the folder only sorts dated folders or files by year. */
static gboolean is_year_folder(const Address *address, guint index)
{
    const char *part = address->parts[index];
    if (strlen(part) != 4 || !has_shape(part, "9999"))
        return FALSE;
    for (guint i = index + 1; i < address->part_count; i++) {
        const char *year = strstr(address->parts[i], part);
        if (year && has_shape(year, "9999-99-99"))
            return TRUE;
    }
    return FALSE;
}

/* A date inside a name gives the label, and the rest of the name is left to name the job. */
static gboolean read_date_within(AddressBook *book, Address *address, guint index)
{
    const char *part = address->parts[index];
    for (const char *at = part; (at = strpbrk(at, DIGITS)); at += strspn(at, DIGITS)) {
        gsize length = read_date(book, at, &address->label);
        if (!length)
            continue;
        const char *rest = at + length + strspn(at + length, "-_. ");
        while (!*rest && at > part && strchr("-_. ", at[-1]))
            at--;
        g_autofree char *name = g_strdup_printf("%.*s%s", (int)(at - part), part, rest);
        address->parts[index] = *name ? keep(book, name) : "results";
        return TRUE;
    }
    return FALSE;
}

static void read_path(AddressBook *book, Address *address)
{
    guint named = address->part_count;
    for (guint i = 0; i + 1 < address->part_count; i++) {
        if (is_year_folder(address, i)) {
            named = MIN(named, i);
            continue;
        }
        guint count = read_folders(book, address, i);
        if (count && named < i && isnan(address->label.date))
            address->label = (RunLabel){.date = NAN}; /* a month */
        else if (count) {
            address->workflow = join_workflow(book, address, MIN(named, i));
            address->depth = i + count;
            return;
        }
    }
    for (guint i = address->part_count; i-- > 0;) {
        if (read_date_within(book, address, i)) {
            address->workflow = join_workflow(book, address, MIN(named, i));
            address->depth = i;
            return;
        }
    }
}

static const char *fetch_group(AddressBook *book, GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return keep(book, text);
}

static gboolean read_layout_from(AddressBook *book, Address *address, guint first,
                                 gboolean needs_label)
{
    g_autofree char *path = g_strjoinv("/", (char **)address->parts + first);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(book->layout, path, 0, &match))
        return FALSE;
    const char *run = fetch_group(book, match, "run");
    RunLabel label;
    if (needs_label && !(run && read_label(book, run, &label)))
        return FALSE;
    address->given =
        (PlaceOptions){fetch_group(book, match, "workflow"), run, fetch_group(book, match, "job"),
                       fetch_group(book, match, "commit"), fetch_group(book, match, "branch")};
    address->given_project = fetch_group(book, match, "project");
    int end = 0;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    for (address->depth = first + 1; end-- > 0;)
        address->depth += path[end] == '/';
    address->depth = MIN(address->depth, address->part_count - 1);
    return TRUE;
}

/* Outside the logs folder a layout may or may not count the INPUT's own name: take the reading
 * whose run looks like one. */
static void read_layout(AddressBook *book, Address *address, gboolean in_logs)
{
    if (!read_layout_from(book, address, 0, TRUE) &&
        (in_logs || !read_layout_from(book, address, 1, TRUE)))
        read_layout_from(book, address, 0, FALSE);
}

static Address *split_path(AddressBook *book, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(*path ? path : "logs", "/", -1);
    guint count = g_strv_length(parts);
    Address *address = g_malloc0(sizeof(Address) + (count + 1) * sizeof(char *));
    g_ptr_array_add(book->blocks, address);
    address->parts = (const char **)(address + 1);
    address->part_count = count;
    address->label.date = address->given_label.date = NAN;
    for (guint i = 0; parts[i]; i++) {
        parts[i][parts[i + 1] ? name_length_unpacked(parts[i]) : name_length_of_stem(parts[i])] = 0;
        address->parts[i] = g_string_chunk_insert_const(book->text, parts[i]);
    }
    return address;
}

const Address *address_book_find(AddressBook *book, const Source *source)
{
    Address *address = split_path(book, source->path);
    if (book->layout)
        read_layout(book, address, source->origin == 0);
    PlaceOptions *given = &address->given;
    if (!given->run) {
        guint depth = address->depth;
        read_path(book, address);
        address->depth = MAX(address->depth, depth);
    }
    const PlaceOptions *options = &source->options;
    given->workflow = options->workflow ? options->workflow : given->workflow;
    given->run = options->run ? options->run : given->run;
    given->job = options->job ? options->job : given->job;
    given->commit = options->commit ? options->commit : given->commit;
    given->branch = options->branch ? options->branch : given->branch;
    if (given->run && !read_label(book, given->run, &address->given_label))
        address->given_label.text = given->run;
    return address;
}

static GRegex *compile_layout(const char *layout, GError **error)
{
    static const char *const fields[] = {"{project}", "{workflow}", "{run}", "{job}",
                                         "{commit}",  "{branch}",   NULL};
    g_autoptr(GString) pattern = g_string_new("^");
    for (const char *at = layout; *at;) {
        gsize length =
            *at == '{' ? strcspn(at, "}") + (strchr(at, '}') != NULL) : MAX(1, strcspn(at, "{*"));
        g_autofree char *piece = g_strndup(at, length);
        g_autofree char *literal = g_regex_escape_string(piece, -1);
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
    return g_regex_new(g_string_append(pattern, "(?=/|$)")->str, G_REGEX_OPTIMIZE, 0, error);
}

AddressBook *address_book_new(const Settings *settings, GError **error)
{
    GRegex *layout = settings->layout ? compile_layout(settings->layout, error) : NULL;
    if (settings->layout && !layout)
        return NULL;
    AddressBook *book = g_new(AddressBook, 1);
    *book = (AddressBook){settings, layout, g_string_chunk_new(64 * 1024),
                          g_ptr_array_new_with_free_func(g_free)};
    return book;
}

void address_book_free(AddressBook *book)
{
    g_clear_pointer(&book->layout, g_regex_unref);
    g_string_chunk_free(book->text);
    g_ptr_array_unref(book->blocks);
    g_free(book);
}
