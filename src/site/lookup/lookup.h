/* Where the reader looks something up: the search, the lists of all runs and tests, the viewer of a
 * test, and Compare. There are too many answers for a page each, so these pages load data and draw
 * it with the site's own templates. */
#pragma once

#include "site/lookup/data_file.h"

/* Call once runs, tests and errors have their pages. */
void plan_lookup(Site *site);

void plan_compare_page(Site *site, DataFiles *files);
void plan_run_list(Site *site, DataFiles *files);
void plan_search_index(Site *site, DataFiles *files);
void plan_script_templates(Site *site, DataFiles *files);
void plan_test_list(Site *site, DataFiles *files);
void plan_test_viewer(Site *site, DataFiles *files);
