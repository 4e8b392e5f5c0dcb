#include "readers/reports/dotnet.h"

#include "base/text.h"

/* 0 if the name is not qualified. A blank outside brackets means that prose has begun. */
static gsize length_of_class(const char *name)
{
    gsize length = 0;
    int open = 0;
    for (const char *at = name; *at && (open || (*at != ' ' && *at != '"')); at++) {
        open += (*at == '(' || *at == '<' || *at == '[') - (*at == ')' || *at == '>' || *at == ']');
        if (*at == '.' && !open && at[1])
            length = (gsize)(at - name);
    }
    return length;
}

void dotnet_name_result(Report *report, Result *result)
{
    if (!result->suite)
        result->suite = report_suite(report, result->name, length_of_class(result->name));
    const char *rest = result->suite ? text_after(result->name, result->suite) : NULL;
    if (rest && rest[0] == '.' && rest[1])
        result->name = rest + 1;
}

void dotnet_add_result(Report *report, const Result *test)
{
    dotnet_name_result(report,
                       report_add(report, test->suite, test->name, test->status, test->duration));
}
