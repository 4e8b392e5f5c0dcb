#include "store/holding.h"

#include "model/facts.h"
#include "store/sql.h"

Holding store_holding(Store *store, const char *project, const char *service_id, gint64 attempt)
{
    if (sql_integer(store,
                    "SELECT 1 FROM pruned_run WHERE service_id = ? AND "
                    "coalesce(project = ? COLLATE NOCASE, 1)",
                    "ss", service_id, project))
        return HOLDING_PRUNED;
    return (Holding)sql_integer(
        store,
        "SELECT CASE WHEN status IN (?4, ?5) OR EXISTS (SELECT 1 FROM job WHERE run_id = run.id "
        "AND status = ?5) "
        "OR NOT EXISTS (SELECT 1 FROM job WHERE run_id = run.id) THEN ?6 ELSE ?7 END "
        "FROM run WHERE service_id = ?1 AND attempt = ?3 AND coalesce(project = ?2 COLLATE NOCASE, "
        "1)",
        "ssidddd", service_id, project, attempt, STATUS_UNKNOWN, STATUS_RUNNING, HOLDING_UNFINISHED,
        HOLDING_FINISHED);
}
