/* A CODEOWNERS file, by the rules of GitHub or of GitLab. */
#pragma once

#include <glib.h>

typedef struct CodeOwners CodeOwners;

/* A file with a section heading is GitLab's, whatever `is_gitlab` says. */
CodeOwners *codeowners_parse(const char *text, gboolean is_gitlab);
void codeowners_free(CodeOwners *codeowners);

/* Every owner that it names, with repeats. */
const GPtrArray *codeowners_names(const CodeOwners *codeowners);

/* A new array of the names of the file's owners, which may have repeats. Any thread may ask. */
GPtrArray *codeowners_find(const CodeOwners *codeowners, const char *path);
