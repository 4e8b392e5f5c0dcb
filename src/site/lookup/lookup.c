#include "site/lookup/lookup.h"

void plan_lookup(Site *site)
{
    DataFiles *files = arena_take(site->arena, sizeof *files);
    *files = (DataFiles){data_new_map(site->arena)};
    /* The viewer's files come before the list of tests, which reuses what they read. */
    plan_test_viewer(site, files);
    plan_compare_page(site, files);
    plan_search_index(site, files);
    plan_run_list(site, files);
    plan_test_list(site, files);
    plan_script_templates(site, files);
    data_files_add_index(site, files);
}
