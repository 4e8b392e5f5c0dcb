/* Asks git about a local clone. It only reads, and never uses the network. */
#pragma once

#include "model/repository.h"

/* The top folder of the clone that holds `folder`, or NULL if there is none or no git. */
char *git_find_top(const char *folder);

/* Each gives a new text of one item a line, or NULL if git fails. */
char *git_list_files(const char *clone);
char *git_list_remote_urls(const char *clone);

/* Fills in the state and the commits of each CommitRange, whose ends must be hashes. Their text
 * goes to `text`. */
void git_read_ranges(const char *clone, GArray *ranges, GStringChunk *text);
