#include "findings/triage/owners.h"

#include "base/hash.h"
#include "findings/failures/issues.h"
#include "findings/project_links.h"
#include "findings/triage/codeowners.h"
#include "findings/triage/mentions.h"
#include "store/test_files.h"

struct Ownership {
    const Findings *findings;
    const SourceTree *tree;
    const char *project;     /* that CODEOWNERS is of; NULL for the only one */
    CodeOwners *codeowners;  /* or NULL */
    const char **test_files; /* by test */
    GHashTable *by_name;     /* Owner, by name_key */
    GHashTable *by_file;     /* for each of test_files, the array of its Owner */
    GPtrArray *notes;        /* KnownIssue: those that name an owner */
    GPtrArray *in_use;       /* Owner: those with a test or trouble */
    Owner *unowned;
    GStringChunk *text;
};

static char *name_key(const char *name)
{
    return g_utf8_casefold(name + (*name == '@'), -1);
}

static Owner *owner_new(const char *name, const char *key)
{
    Owner *owner = g_new(Owner, 1);
    *owner = (Owner){hash_to_id(hash_text(hash_text(0, "owner"), key)),
                     name,
                     g_array_new(FALSE, FALSE, sizeof(guint32)),
                     g_ptr_array_new(),
                     g_ptr_array_new(),
                     g_ptr_array_new(),
                     g_ptr_array_new(),
                     g_ptr_array_new()};
    return owner;
}

static void owner_free(gpointer data)
{
    Owner *owner = data;
    g_array_unref(owner->tests);
    g_ptr_array_unref(owner->incidents);
    g_ptr_array_unref(owner->failures);
    g_ptr_array_unref(owner->flakes);
    g_ptr_array_unref(owner->disabled);
    g_ptr_array_unref(owner->slower);
    g_free(owner);
}

const Owner *ownership_find(const Ownership *ownership, const char *name)
{
    g_autofree char *key = name_key(name);
    return g_hash_table_lookup(ownership->by_name, key);
}

static void meet_owners(Ownership *ownership, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        if (ownership_find(ownership, names->pdata[i]))
            continue;
        char *key = name_key(names->pdata[i]);
        g_hash_table_insert(ownership->by_name, key, owner_new(names->pdata[i], key));
    }
}

static void add_once(GPtrArray *owners, gconstpointer owner)
{
    if (!g_ptr_array_find(owners, owner, NULL))
        g_ptr_array_add(owners, (gpointer)owner);
}

static void add_named(const Ownership *ownership, GPtrArray *owners, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++)
        add_once(owners, ownership_find(ownership, names->pdata[i]));
}

static void add_owners_of_file(const Ownership *ownership, GPtrArray *owners, const char *file)
{
    g_autoptr(GPtrArray) names = codeowners_find(ownership->codeowners, file);
    add_named(ownership, owners, names);
}

/* A file that the repository lacks stands as it is, unless it is a path of the CI machine. */
static const char *resolve_stated_file(Ownership *ownership, const char *stated)
{
    const char *known = source_tree_find(ownership->tree, stated);
    g_autofree char *tidy = known ? NULL : path_tidy(stated);
    if (known || *tidy == '/' || strchr(tidy, ':'))
        return known;
    return g_string_chunk_insert_const(ownership->text, tidy);
}

static void find_test_files(Ownership *ownership)
{
    const GArray *tests = ownership->findings->history->tests;
    const char **files = ownership->test_files =
        history_read_test_files(ownership->findings->history);
    const char *last_stated = NULL, *last_resolved = NULL;
    for (guint i = 0; i < tests->len; i++) {
        if (files[i] && files[i] != last_stated)
            last_resolved = resolve_stated_file(ownership, last_stated = files[i]);
        files[i] = files[i] ? last_resolved : NULL;
        if (!files[i])
            files[i] = source_tree_find_test(ownership->tree, &g_array_index(tests, Test, i));
        if (!files[i] || !ownership->codeowners ||
            g_hash_table_contains(ownership->by_file, files[i]))
            continue;
        GPtrArray *owners = g_ptr_array_new();
        add_owners_of_file(ownership, owners, files[i]);
        g_hash_table_insert(ownership->by_file, (char *)files[i], owners);
    }
}

static gboolean is_gitlab(const History *history, const Checkout *checkout)
{
    if (*checkout->codeowners_path == '.')
        return g_str_has_prefix(checkout->codeowners_path, ".gitlab");
    const Run *newest = history->runs->len ? history->runs->pdata[history->runs->len - 1] : NULL;
    return newest && project_is_on_gitlab(newest->workflow->project);
}

Ownership *ownership_new(const Findings *findings, const Checkout *checkout, const SourceTree *tree)
{
    Ownership *ownership = g_new(Ownership, 1);
    *ownership = (Ownership){
        findings,
        tree,
        checkout->project,
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, owner_free),
        .by_file = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .notes = g_ptr_array_new(),
        .in_use = g_ptr_array_new(),
        .unowned = owner_new(NULL, NULL),
        .text = g_string_chunk_new(4096)};
    if (checkout->codeowners && checkout->codeowners_path) {
        ownership->codeowners =
            codeowners_parse(checkout->codeowners, is_gitlab(findings->history, checkout));
        meet_owners(ownership, codeowners_names(ownership->codeowners));
    }
    for (guint i = 0; i < findings->issues->len; i++) {
        KnownIssue *issue = findings->issues->pdata[i];
        meet_owners(ownership, issue->owners);
        if (issue->owners->len)
            g_ptr_array_add(ownership->notes, issue);
    }
    find_test_files(ownership);
    return ownership;
}

void ownership_free(Ownership *ownership)
{
    g_clear_pointer(&ownership->codeowners, codeowners_free);
    g_free(ownership->test_files);
    g_hash_table_unref(ownership->by_name);
    g_hash_table_unref(ownership->by_file);
    g_ptr_array_unref(ownership->notes);
    g_ptr_array_unref(ownership->in_use);
    owner_free(ownership->unowned);
    g_string_chunk_free(ownership->text);
    g_free(ownership);
}

static const char *test_file(const Ownership *ownership, guint32 test)
{
    return test == NO_TEST ? NULL : ownership->test_files[test];
}

static gboolean codeowners_apply(const Ownership *ownership, const Project *project)
{
    return ownership->codeowners &&
           (!project || !ownership->project || g_strcmp0(ownership->project, project->name) == 0);
}

static GPtrArray *owners_of_test_file(const Ownership *ownership, const Project *project,
                                      guint32 test)
{
    GPtrArray *owners = codeowners_apply(ownership, project)
                            ? g_hash_table_lookup(ownership->by_file, test_file(ownership, test))
                            : NULL;
    return owners ? g_ptr_array_copy(owners, NULL, NULL) : g_ptr_array_new();
}

GPtrArray *owners_of_test(const Ownership *ownership, const Project *project, guint32 test)
{
    GPtrArray *owners = owners_of_test_file(ownership, project, test);
    for (guint i = 0; i < ownership->notes->len && test != NO_TEST; i++) {
        const KnownIssue *note = ownership->notes->pdata[i];
        if (issue_names_test(note, ownership->findings->history, test))
            add_named(ownership, owners, note->owners);
    }
    return owners;
}

/* A build that broke belongs to whoever owns the first of the repository's files that it names. */
static void add_owners_of_error(const Ownership *ownership, GPtrArray *owners,
                                const Failure *failure)
{
    g_autoptr(GArray) mentions = mentions_find(ownership->findings, ownership->tree, failure);
    for (guint i = 0; i < mentions->len && !owners->len; i++)
        if (g_array_index(mentions, Mention, i).is_known)
            add_owners_of_file(ownership, owners, g_array_index(mentions, Mention, i).path);
}

GPtrArray *owners_of_failure(const Ownership *ownership, const Failure *failure)
{
    const Project *project = failure->job->run->workflow->project;
    GPtrArray *owners = owners_of_test_file(ownership, project, failure->test);
    if (!test_file(ownership, failure->test) && codeowners_apply(ownership, project))
        add_owners_of_error(ownership, owners, failure);
    for (guint i = 0; i < ownership->notes->len; i++) {
        const KnownIssue *note = ownership->notes->pdata[i];
        if (issue_fits(note, ownership->findings->list, failure))
            add_named(ownership, owners, note->owners);
    }
    return owners;
}

GPtrArray *owners_of_note(const Ownership *ownership, const KnownIssue *note)
{
    GPtrArray *owners = g_ptr_array_new();
    add_named(ownership, owners, note->owners);
    return owners;
}

static GPtrArray *owners_of_latest(const Ownership *ownership, const GPtrArray *failures)
{
    return owners_of_failure(ownership, failures->pdata[failures->len - 1]);
}

/* While it is open, only what still fails counts. Sets `has_unowned` if some of that is nobody's.
 */
static GPtrArray *gather_owners(const Ownership *ownership, const Incident *incident,
                                gboolean *has_unowned)
{
    GPtrArray *all = g_ptr_array_new();
    guint count = incident->span.is_open ? incident->open_count : incident->breakages->len;
    for (guint i = 0; i < count && g_hash_table_size(ownership->by_name); i++) {
        const Breakage *breakage = incident->breakages->pdata[i];
        g_autoptr(GPtrArray) owners = owners_of_latest(ownership, breakage->failures);
        *has_unowned |= !owners->len;
        for (guint k = 0; k < owners->len; k++)
            add_once(all, owners->pdata[k]);
    }
    return all;
}

GPtrArray *owners_of_incident(const Ownership *ownership, const Incident *incident)
{
    gboolean has_unowned = FALSE;
    return gather_owners(ownership, incident, &has_unowned);
}

/* Adds the item to one list of each owner, and frees `owners`. */
static void hand_to(Ownership *ownership, GPtrArray *owners, gsize list, gconstpointer item)
{
    if (!owners->len)
        g_ptr_array_add(owners, ownership->unowned);
    for (guint i = 0; i < owners->len; i++)
        g_ptr_array_add(G_STRUCT_MEMBER(GPtrArray *, owners->pdata[i], list), (gpointer)item);
    g_ptr_array_unref(owners);
}

static void hand_out_failures(Ownership *ownership, const Findings *findings)
{
    for (guint i = 0; i < findings->incidents->len; i++) {
        gboolean has_unowned = FALSE;
        GPtrArray *owners = gather_owners(ownership, findings->incidents->pdata[i], &has_unowned);
        if (has_unowned)
            g_ptr_array_add(owners, ownership->unowned);
        hand_to(ownership, owners, offsetof(Owner, incidents), findings->incidents->pdata[i]);
    }
    for (guint i = 0; i < findings->open_failures->len; i++) {
        const Failure *failure = findings->open_failures->pdata[i];
        if (!failure->breakage || !failure->breakage->span.is_open)
            hand_to(ownership, owners_of_failure(ownership, failure), offsetof(Owner, failures),
                    failure);
    }
    for (guint i = 0; i < findings->flakes->len; i++) {
        const Flake *flake = findings->flakes->pdata[i];
        if (flake->trend != FLAKE_PROBABLY_FIXED)
            hand_to(ownership, owners_of_latest(ownership, flake->failures),
                    offsetof(Owner, flakes), flake);
    }
}

static void hand_out_trends(Ownership *ownership, const Trends *trends)
{
    for (guint i = 0; i < trends->disabled->len; i++) {
        const DisabledTest *disabled = &g_array_index(trends->disabled, DisabledTest, i);
        hand_to(ownership, owners_of_test(ownership, disabled->project, disabled->test),
                offsetof(Owner, disabled), disabled);
    }
    for (guint i = 0; i < trends->courses->len; i++) {
        const TimingCourse *course = &g_array_index(trends->courses, TimingCourse, i);
        const CellCourse *leader = course_leader(course);
        const TimingChange *change = leader->main->change;
        if (change->kind == TIMING_TEST && leader->after > leader->before)
            hand_to(ownership, owners_of_test(ownership, change->project, change->test),
                    offsetof(Owner, slower), course);
    }
}

static void hand_out_tests(Ownership *ownership)
{
    for (guint32 test = 0; test < ownership->findings->history->tests->len; test++) {
        g_autoptr(GPtrArray) owners = owners_of_test(ownership, NULL, test);
        if (!owners->len)
            g_array_append_val(ownership->unowned->tests, test);
        for (guint i = 0; i < owners->len; i++)
            g_array_append_val(((Owner *)owners->pdata[i])->tests, test);
    }
}

static int compare_owners(gconstpointer a, gconstpointer b)
{
    return g_ascii_strcasecmp((*(Owner *const *)a)->name, (*(Owner *const *)b)->name);
}

void ownership_hand_out(Ownership *ownership, Triage *triage)
{
    triage->test_files = ownership->test_files;
    triage->owners = ownership->in_use;
    triage->unowned = ownership->unowned;
    if (!g_hash_table_size(ownership->by_name))
        return;
    hand_out_tests(ownership);
    hand_out_failures(ownership, ownership->findings);
    if (ownership->findings->trends)
        hand_out_trends(ownership, ownership->findings->trends);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, ownership->by_name);
    for (Owner *owner; g_hash_table_iter_next(&iterator, NULL, (gpointer *)&owner);)
        if (owner->tests->len || owner->incidents->len || owner->failures->len ||
            owner->flakes->len)
            g_ptr_array_add(ownership->in_use, owner);
    g_ptr_array_sort(ownership->in_use, compare_owners);
}
