#include "placing/roles.h"

#include "archive/names.h"
#include "base/hash.h"
#include "placing/words.h"

/* What some run has shown. Each is kept under a hash. */
typedef enum {
    REPORT_AT_PATH,
    REPORT_OF_NAME,
    REPORT_IN_FOLDER,
    REPORT_BESIDE, /* in that folder of this very run */
    PASSING_LOG_AT_PATH,
    EVIDENCE_IN_WORKFLOW,
    EVIDENCE_ANYWHERE,
    NAMED_RUN_IN_INPUT,
} Precedent;

static guint64 precedent_key(Precedent precedent, const PlacedRun *run, const Claim *claim)
{
    guint64 key = hash_number(run->workflow, precedent);
    const char *const *part = claim->parts;
    switch (precedent) {
    case EVIDENCE_IN_WORKFLOW:
        return key;
    case EVIDENCE_ANYWHERE:
        return hash_number(0, precedent);
    case NAMED_RUN_IN_INPUT:
        return hash_text(hash_number(precedent, claim->source->origin),
                         claim->source->origin ? *claim->address->parts : NULL);
    default:
        for (; part[1]; part++)
            key = precedent == REPORT_OF_NAME ? key : hash_text(key, *part);
        if (precedent == REPORT_IN_FOLDER || precedent == REPORT_BESIDE)
            return hash_number(key, precedent == REPORT_BESIDE ? run->id : 0);
        return hash_text(hash_text(key, *part), name_extension(claim->source->path).text);
    }
}

typedef struct {
    Precedents *precedents;
    const PlacedRun *run;
    Claim *claim;
} RoleQuestion;

/* That a precedent was missing is one too, since a later run may supply it. */
enum { SHOWN = 1, MISSING };

static void note(const RoleQuestion *inquiry, Precedent precedent)
{
    precedents_set(inquiry->precedents, precedent_key(precedent, inquiry->run, inquiry->claim),
                   SHOWN);
}

static gboolean knows(const RoleQuestion *inquiry, Precedent precedent)
{
    guint64 key = precedent_key(precedent, inquiry->run, inquiry->claim);
    guint64 value = precedents_get(inquiry->precedents, key);
    if (!value)
        precedents_set(inquiry->precedents, key, MISSING);
    return value == SHOWN;
}

static void learn(const RoleQuestion *inquiry)
{
    const Claim *claim = inquiry->claim;
    if (!claim_speaks(claim) || claim->record.kind == RECORD_JOB)
        return;
    note(inquiry, EVIDENCE_IN_WORKFLOW);
    note(inquiry, EVIDENCE_ANYWHERE);
    if (claim->run_rule != RULE_ONE_COMMAND && claim->run_rule != RULE_GIVEN_RUN)
        note(inquiry, NAMED_RUN_IN_INPUT);
    if (claim->record.kind == RECORD_REPORT) {
        note(inquiry, REPORT_AT_PATH);
        note(inquiry, REPORT_OF_NAME);
        note(inquiry, REPORT_IN_FOLDER);
        note(inquiry, REPORT_BESIDE);
    } else if (claim->holds & HOLDS_RESULTS || claim->record.job.status == STATUS_SUCCESS ||
               claim->record.kind == RECORD_JOB_LOG) {
        note(inquiry, PASSING_LOG_AT_PATH);
    }
}

static gboolean has_clutter_in_path(const Claim *claim)
{
    for (const char *const *part = claim->parts; *part; part++)
        if (name_has(*part, WORD_CLUTTER))
            return TRUE;
    return FALSE;
}

static Role role_of_log(const RoleQuestion *inquiry)
{
    const Claim *claim = inquiry->claim;
    if (claim->usually_passes)
        return claim_speaks(claim) ? ROLE_EVIDENCE : ROLE_SILENT;
    if (!claim_speaks(claim))
        return has_clutter_in_path(claim) && !(claim->holds & HOLDS_METRICS) ? ROLE_CLUTTER
                                                                             : ROLE_SILENT;
    /* Tests make a server log errors. Without a report beside it, it may be the job's own log. */
    return name_has(claim_file_name(claim), WORD_CLUTTER) && knows(inquiry, REPORT_BESIDE)
               ? ROLE_CLUTTER
               : ROLE_EVIDENCE;
}

static Role role_of_unread(const RoleQuestion *inquiry)
{
    const Claim *claim = inquiry->claim;
    if (knows(inquiry, REPORT_AT_PATH))
        return ROLE_UNREAD;
    gboolean is_log =
        claim->usually_passes || g_str_equal(name_extension(claim->source->path).text, "log");
    gboolean is_structured = name_promises_results(claim->source->path);
    if (!is_log && !is_structured && claim->source->status != SOURCE_ERROR)
        return ROLE_CLUTTER;
    if (!claim->usually_passes && has_clutter_in_path(claim))
        return ROLE_CLUTTER;
    if (claim->source->status == SOURCE_ERROR || knows(inquiry, REPORT_OF_NAME))
        return ROLE_UNREAD;
    return is_log ? ROLE_SILENT : ROLE_FOREIGN;
}

/* Where the job usually has tests, figures cannot stand in for their report. */
static void assign_to_figures(const RoleQuestion *inquiry)
{
    Claim *claim = inquiry->claim;
    gboolean has_tests = knows(inquiry, REPORT_IN_FOLDER) && !claim_is_imported(claim);
    claim->usually_passes = has_tests || knows(inquiry, PASSING_LOG_AT_PATH);
    claim->role = claim_speaks(claim) && !has_tests ? ROLE_EVIDENCE : ROLE_FIGURES;
}

static void assign(const RoleQuestion *inquiry)
{
    Claim *claim = inquiry->claim;
    if (claim->record.kind == RECORD_FIGURES) {
        assign_to_figures(inquiry);
        return;
    }
    gboolean is_log = claim->record.kind == RECORD_PLAIN_LOG;
    claim->usually_passes = (is_log || !claim->id) &&
                            (knows(inquiry, PASSING_LOG_AT_PATH) || knows(inquiry, REPORT_AT_PATH));
    claim->role = is_log                ? role_of_log(inquiry)
                  : !claim->id          ? role_of_unread(inquiry)
                  : claim_speaks(claim) ? ROLE_EVIDENCE
                                        : ROLE_CLUTTER;
}

static gboolean is_blank_report(const Claim *claim)
{
    return claim->set_count == 1 && !test_counts_total(claim->sets->counts) &&
           !status_is_failure(claim->record.job.status);
}

/* Whether the file shows that a run took place. One that says nothing does so only in a run's
 * folder, or if it came without any. */
static gboolean shows_a_run(const RoleQuestion *inquiry)
{
    const Claim *claim = inquiry->claim;
    if (claim_is_sighting(claim))
        return FALSE;
    /* A job that died may leave only a screenshot where its report should be. */
    if (claim->role == ROLE_CLUTTER)
        return claim->run_rule != RULE_ONE_COMMAND && claim->parts[1] &&
               (knows(inquiry, REPORT_IN_FOLDER) ||
                (claim->record.kind == RECORD_PLAIN_LOG && claim->id &&
                 !knows(inquiry, EVIDENCE_ANYWHERE)));
    if (claim->role == ROLE_EVIDENCE)
        return claim->run_rule != RULE_ONE_COMMAND || !knows(inquiry, NAMED_RUN_IN_INPUT) ||
               !is_blank_report(claim);
    if (claim->role == ROLE_FIGURES &&
        (claim->run_rule == RULE_ONE_COMMAND || claim->run_rule == RULE_BESIDE_RUNS))
        return !knows(inquiry, NAMED_RUN_IN_INPUT) && !knows(inquiry, EVIDENCE_IN_WORKFLOW);
    if (claim->run_rule != RULE_ONE_COMMAND)
        return claim->id || knows(inquiry, EVIDENCE_IN_WORKFLOW);
    return !knows(inquiry, NAMED_RUN_IN_INPUT) &&
           (claim->id || (claim->role == ROLE_UNREAD && knows(inquiry, EVIDENCE_ANYWHERE)));
}

static void visit_claims(Precedents *precedents, const PlacedRun *run,
                         void (*visit)(const RoleQuestion *))
{
    for (guint i = 0; i < run->attempts->len; i++)
        for (guint j = 0; j < run_attempt(run, i)->claims->len; j++)
            visit(&(RoleQuestion){precedents, run, run_attempt(run, i)->claims->pdata[j]});
}

static void drop_stray_attempts(Precedents *precedents, const PlacedRun *run)
{
    for (guint i = run->attempts->len; i-- > 0;) {
        const GPtrArray *claims = run_attempt(run, i)->claims;
        gboolean is_real = FALSE;
        for (guint j = 0; j < claims->len && !is_real; j++)
            is_real = shows_a_run(&(RoleQuestion){precedents, run, claims->pdata[j]});
        for (guint j = 0; j < claims->len && !is_real; j++)
            ((Claim *)claims->pdata[j])->run_rule = RULE_CLUTTER;
        if (!is_real)
            g_ptr_array_remove_index(run->attempts, i);
    }
}

void roles_assign(GPtrArray *runs, Precedents *precedents)
{
    for (guint i = 0; i < runs->len; i++)
        visit_claims(precedents, runs->pdata[i], learn);
    for (guint i = runs->len; i-- > 0;) {
        const PlacedRun *run = runs->pdata[i];
        visit_claims(precedents, run, assign);
        drop_stray_attempts(precedents, run);
        if (!run->attempts->len)
            g_ptr_array_remove_index_fast(runs, i);
    }
}
