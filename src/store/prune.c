#include "store/prune.h"

#include "store/derived.h"
#include "store/holding.h"
#include "store/records.h"

static void ask_for_assembly(Store *store)
{
    derived_mark_stale(store);
    derived_want_all_placed(store);
    derived_want_vacuum(store);
}

void prune_mark(Store *store, gint64 lineage)
{
    sql_run(store,
            "INSERT OR IGNORE INTO pruned_run SELECT lineage, project, service_id FROM run WHERE "
            "lineage = ?",
            "i", lineage);
}

void store_prune_run(Store *store, gint64 run_id)
{
    gint64 lineage = sql_integer(store, "SELECT lineage FROM run WHERE id = ?", "i", run_id);
    prune_mark(store, lineage);
    sql_run(store, "UPDATE run SET fingerprint = 0 WHERE lineage = ?", "i", lineage);
    ask_for_assembly(store);
}

void store_prune_before(Store *store, double moment)
{
    sql_set_meta(store, "pruned_before", MAX((gint64)moment, sql_meta(store, "pruned_before")));
    ask_for_assembly(store);
}

double store_pruned_before(Store *store)
{
    gint64 moment = sql_meta(store, "pruned_before");
    return moment ? (double)moment : NAN;
}

gboolean prune_has_dropped(Store *store, const PlacedRun *run)
{
    /* Its id changes if a later file names its project. */
    const char *service_id = NULL;
    for (guint i = 0; i < run->attempts->len && !service_id; i++) {
        const GPtrArray *claims = ((const Attempt *)run->attempts->pdata[i])->claims;
        service_id = claims->len ? ((const Claim *)claims->pdata[0])->record.run.service_id : NULL;
    }
    return sql_integer(store,
                       "SELECT 1 FROM pruned_run WHERE id = ? OR (service_id = ? AND "
                       "coalesce(project = ?, 1))",
                       "iss", run->id, service_id, run->project) != 0;
}

/* Just what placing needs, so that files which arrive later still find the pruned run. */
static void keep_identity(Store *store, const Claim *claim)
{
    const Record *said = &claim->record;
    Claim stub = {records_take_id(store), claim->source_id, .holds = HOLDS_IDENTITY_ONLY};
    record_init(&stub.record, said->kind, said->authority);
    stub.record.run.project = said->run.project;
    stub.record.run.service_id = said->run.service_id;
    stub.record.run.workflow = said->run.workflow;
    stub.record.run.number = said->run.number;
    stub.record.run.attempt = said->run.attempt;
    stub.record.run.started_at = said->run.started_at;
    if (said->kind == RECORD_MAIL) {
        stub.record.run.commit = said->run.commit;
        stub.record.job.name = said->job.name;
        stub.record.job.started_at = said->job.started_at;
    }
    rows_insert(store, &claim_rows, &stub, NULL, 0, 0);
}

const Claim *prune_drop_claims(Store *store, const PlacedRun *run)
{
    const Claim *dropped = NULL;
    for (guint i = 0; i < run->attempts->len; i++) {
        const GPtrArray *claims = ((const Attempt *)run->attempts->pdata[i])->claims;
        const Source *identified = NULL;
        for (guint j = 0; j < claims->len; j++) {
            const Claim *claim = claims->pdata[j];
            if (claim->holds & HOLDS_IDENTITY_ONLY || claim_is_sighting(claim))
                continue;
            dropped = dropped || !claim->id ? dropped : claim;
            records_delete(store, claim->id);
            if (claim_describes_run(claim) &&
                (claim->source != identified || claim->record.kind == RECORD_MAIL)) {
                keep_identity(store, claim);
                identified = claim->source;
            }
            sql_run(store,
                    "UPDATE source SET status = ?1, message = NULL WHERE id = ?2 AND NOT EXISTS "
                    "(SELECT 1 FROM record WHERE source_id = ?2 AND NOT holds & ?3)",
                    "did", SOURCE_PRUNED, claim->source_id, HOLDS_IDENTITY_ONLY);
        }
    }
    return dropped;
}
