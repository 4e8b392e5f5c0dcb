#include "store/save_trends.h"

#include "store/sql.h"

void store_save_trends(Store *store, const History *history G_GNUC_UNUSED,
                       const Trends *trends G_GNUC_UNUSED)
{
    sql_script(store, "DELETE FROM timing_change; DELETE FROM disabled_test;");
}
