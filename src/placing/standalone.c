#include "placing/standalone.h"

Span standalone_id(const char *path)
{
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        gsize digits = strspn(path, "0123456789");
        if (digits && strchr("-./", path[digits]))
            return (Span){path, digits};
    }
    return (Span){0};
}

static gboolean lies_in_folder(const Claim *claim, const char *service_id)
{
    Span id = standalone_id(claim->source->path);
    if (id.length != strlen(service_id) || !id.text || memcmp(id.text, service_id, id.length) != 0)
        return FALSE;
    /* A description further down would shorten the paths from which precedents were made. */
    return claim->run_rule == RULE_RUN_ID ||
           (claim->run_rule == RULE_DESCRIBED_FOLDER && claim->parts != claim->address->parts &&
            g_str_has_prefix(claim->parts[-1], service_id));
}

static gboolean attempt_stands_alone(const Attempt *attempt)
{
    const Record *first = &((const Claim *)attempt->claims->pdata[0])->record;
    const RunFacts *said = &first->run;
    gboolean is_pruned = TRUE, has_results = FALSE;
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        if (!said->service_id || !lies_in_folder(claim, said->service_id))
            return FALSE;
        is_pruned &= (claim->holds & HOLDS_IDENTITY_ONLY) != 0;
        has_results |= claim->set_count > 0;
    }
    /* What is not stated would be taken from the folders, and unlisted jobs from other runs. */
    return is_pruned || (first->kind == RECORD_RUN && said->project && said->workflow &&
                         said->event && (!has_results || attempt_lists_jobs(attempt)));
}

gboolean run_stands_alone(const PlacedRun *run)
{
    for (guint i = 0; i < run->attempts->len; i++)
        if (!attempt_stands_alone(run_attempt(run, i)))
            return FALSE;
    return TRUE;
}
