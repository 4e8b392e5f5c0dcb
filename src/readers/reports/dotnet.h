/* Names a .NET test alike in TRX, NUnit and xUnit.net: its class, and the rest of its name. */
#pragma once

#include "readers/reports/report.h"

/* Takes the class off the front of `result->name`. If `result->suite` is NULL, the class is what
 * stands before the last dot outside brackets. */
void dotnet_name_result(Report *report, Result *result);

/* As report_add, and names the result so. */
void dotnet_add_result(Report *report, const Result *test);
