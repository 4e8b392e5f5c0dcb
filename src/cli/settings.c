#include "cli/settings.h"

#include "base/decode.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/pattern.h"
#include "base/text.h"
#include "readers/formats/description.h"
#include "readers/formats/formats.h"

#define MAIN_SECTION "cidash"

typedef enum { KEY_TEXT, KEY_DAYS, KEY_BOOLEAN, KEY_ZONE } KeyType;

typedef struct {
    const char *name;
    KeyType type;
    gsize offset;
    const char *fallback;
} SettingKey;

/* clang-format off */
#define KEY(name, type, fallback) {#name, type, offsetof(Settings, name), fallback}
static const SettingKey keys[] = {
    KEY(logs, KEY_TEXT, "logs"),
    KEY(notes, KEY_TEXT, "notes"),
    KEY(layout, KEY_TEXT, NULL),
    KEY(project, KEY_TEXT, NULL),
    KEY(default_branch, KEY_TEXT, NULL),
    KEY(branches, KEY_TEXT, NULL),
    KEY(timezone, KEY_ZONE, "UTC"),
    KEY(window, KEY_DAYS, "90"),
    KEY(keep_logs, KEY_BOOLEAN, "true"),
    KEY(repository, KEY_TEXT, NULL),
    KEY(repository_url, KEY_TEXT, NULL),
    KEY(title, KEY_TEXT, NULL),
    KEY(intro, KEY_TEXT, NULL),
    KEY(url, KEY_TEXT, NULL),
    KEY(attachments, KEY_BOOLEAN, "false"),
    KEY(publish_private, KEY_BOOLEAN, "false"),
    KEY(replace_site, KEY_BOOLEAN, "false"),
};
/* clang-format on */

static gboolean set_value(Settings *settings, const SettingKey *key, const char *value,
                          GError **error)
{
    enum { MOST_DAYS = 100 * 365 };
    static const char *const truths[] = {"true", "yes", "on", "1", NULL};
    static const char *const falsehoods[] = {"false", "no", "off", "0", NULL};
    void *member = (char *)settings + key->offset;
    gint64 days = 0;
    switch (key->type) {
    case KEY_DAYS:
        if (!g_ascii_string_to_signed(value, 10, 1, MOST_DAYS, &days, NULL))
            return error_fail(error, "%s must be a whole number of days, not \"%s\".", key->name,
                              value);
        *(int *)member = (int)days;
        return TRUE;
    case KEY_BOOLEAN:
        *(gboolean *)member = g_strv_contains(truths, value);
        return *(gboolean *)member || g_strv_contains(falsehoods, value) ||
               error_fail(error, "%s must be true or false, not \"%s\".", key->name, value);
    case KEY_ZONE:
        *(GTimeZone **)member = g_time_zone_new_identifier(value);
        return *(GTimeZone **)member ||
               error_fail(error,
                          "\"%s\" is no time zone. Give one such as Europe/Berlin or +05:30.",
                          value);
    default:
        *(char **)member = g_strdup(value);
        return TRUE;
    }
}

static gboolean check_keys(GKeyFile *file, GError **error)
{
    g_auto(GStrv) given = g_key_file_get_keys(file, MAIN_SECTION, NULL, NULL);
    for (char **name = given; *name; name++) {
        g_autoptr(GString) known = g_string_new(NULL);
        gboolean found = FALSE;
        for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
            found |= g_str_equal(keys[i].name, *name);
            g_string_append_printf(known, "%s%s", i ? ", " : "", keys[i].name);
        }
        if (!found)
            return error_fail(error, "unknown key \"%s\". The keys are %s.", *name, known->str);
    }
    return TRUE;
}

/* People paste the address from which they clone. That may hold a password, which links to commits
 * would publish. */
static gboolean tidy_repository_url(char *url, GError **error)
{
    static Pattern *form;
    Match match;
    pattern_once(&form, "^(https?://[^/@\\s]+/[^\\s?#]*?)(?:\\.git)?/*$");
    if (!pattern_find(form, url, strlen(url), 0, &match))
        return error_fail(error, "repository_url must be the repository's web page, such as "
                                 "https://github.com/acme/rocket, with no user or password.");
    url[match.groups[1].length] = '\0';
    return TRUE;
}

static gboolean read_keys(GKeyFile *file, Settings *settings, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *text = g_key_file_get_value(file, MAIN_SECTION, keys[i].name, NULL);
        g_autoptr(GString) given = g_string_new(text ? g_strstrip(text) : NULL);
        if (keys[i].offset == offsetof(Settings, intro))
            g_string_replace(given, "\\n", "\n", 0);
        const char *value = given->len ? given->str : keys[i].fallback;
        if (value && !set_value(settings, &keys[i], value, error))
            return FALSE;
    }
    if (settings->url && !text_is_web_url(settings->url))
        return error_fail(error, "url must start with https:// or http://.");
    return !settings->repository_url || tidy_repository_url(settings->repository_url, error);
}

/* Values are taken as written, so that a pattern's backslashes need no doubling. */
static GStrv read_section(GKeyFile *file, const char *section)
{
    g_auto(GStrv) names = g_key_file_get_keys(file, section, NULL, NULL);
    GPtrArray *pairs = g_ptr_array_new();
    for (char **name = names; name && *name; name++) {
        g_ptr_array_add(pairs, g_strdup(*name));
        g_ptr_array_add(pairs, g_strstrip(g_key_file_get_value(file, section, *name, NULL)));
    }
    g_ptr_array_add(pairs, NULL);
    return (GStrv)g_ptr_array_free(pairs, FALSE);
}

static gboolean read_sections(GKeyFile *file, Settings *settings, GError **error)
{
    static const char *const known[] = {MAIN_SECTION, "axes", "redact", "prices", "aliases", NULL};
    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    for (char **section = sections; *section; section++)
        if (!g_strv_contains(known, *section))
            return error_fail(error,
                              "unknown section [%s]. The sections are [cidash], [axes], "
                              "[redact], [prices], [aliases] and [format NAME].",
                              *section);
    settings->axes = read_section(file, "axes");
    settings->redact = read_section(file, "redact");
    settings->prices = read_section(file, "prices");
    settings->aliases = read_section(file, "aliases");
    for (char **pair = settings->prices; *pair; pair += 2)
        if (!(number_parse(pair[1], strlen(pair[1])) >= 0))
            return error_fail(error, "the price of %s must be a number such as 0.008, not \"%s\".",
                              pair[0], pair[1]);
    return TRUE;
}

/* GKeyFile lets a later line replace an earlier one, which would silently drop a secret's pattern.
 */
static gboolean check_repeats(const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *section = "";
    for (char **line = lines; *line; line++) {
        char *equals = strchr(g_strstrip(*line), '=');
        section = **line == '[' ? *line : section;
        if (!equals || **line == '#')
            continue;
        *equals = '\0';
        if (!g_hash_table_add(seen, g_strconcat(section, g_strchomp(*line), NULL)))
            return error_fail(error, "\"%s\" stands twice in %s. Give each line a name of its own.",
                              *line, section);
    }
    return TRUE;
}

Settings *settings_parse(const char *name, const char *text, GError **error)
{
    /* Keys before any section are the main one's. A format's keys repeat and have an order, which
     * GKeyFile cannot keep, so it gets only the other sections. */
    g_autoptr(GString) whole = g_string_new("[" MAIN_SECTION "]\n");
    g_autoptr(GPtrArray) descriptions = descriptions_parse(name, text, whole, error);
    if (!descriptions)
        return NULL;
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    settings->fingerprint = (gint64)(hash_text(0, text) | 1);
    if (!g_key_file_load_from_data(file, whole->str, whole->len, G_KEY_FILE_NONE, error) ||
        !check_repeats(whole->str, error) || !check_keys(file, error) ||
        !read_keys(file, settings, error) || !read_sections(file, settings, error)) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    if (descriptions->len && !(settings->formats = formats_new(descriptions, error)))
        return NULL;
    return g_steal_pointer(&settings);
}

Settings *settings_load(const char *path, GError **error)
{
    if (!path && !g_file_test("cidash.ini", G_FILE_TEST_EXISTS))
        return settings_parse("", "", error);
    path = path ? path : "cidash.ini";
    g_autofree char *text = decode_file(path, error);
    Settings *settings = text ? settings_parse(path, text, error) : NULL;
    if (settings)
        settings->from_file = TRUE;
    return settings;
}

void settings_free(Settings *settings)
{
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].type == KEY_TEXT)
            g_free(G_STRUCT_MEMBER(char *, settings, keys[i].offset));
    g_clear_pointer(&settings->timezone, g_time_zone_unref);
    g_strfreev(settings->axes);
    g_strfreev(settings->redact);
    g_strfreev(settings->prices);
    g_strfreev(settings->aliases);
    g_clear_pointer(&settings->formats, formats_free);
    g_free(settings);
}
