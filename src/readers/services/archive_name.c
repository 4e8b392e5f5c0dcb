#include "readers/services/archive_name.h"

#include "readers/services/service.h"

static gboolean parse(const Input *input, Match *match)
{
    return FIND("(?:^|/)(?:([^/]+)/)?(?:(-?\\d+)_([^/]+)|system)\\.txt$", input->path, match);
}

gboolean archive_name_fits(const Input *input)
{
    return parse(input, NULL);
}

ArchiveName archive_name_of(const Input *input, Document *document)
{
    Match match;
    if (!parse(input, &match))
        return (ArchiveName){0};
    const char *folder = span_copy(document, match.groups[1]);
    return (ArchiveName){span_copy(document, match.groups[3]), span_integer(match.groups[2]),
                         folder && !g_str_has_suffix(folder, ".zip") ? folder : NULL};
}
