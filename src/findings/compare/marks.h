/* Whose failure it is, for a caller that has the earlier failure at hand. */
#pragma once

#include "findings/compare/rulings.h"

static inline Ruling marks_blame(const Findings *findings, const Failure *failure,
                                 const Failure *before, gboolean passed_before)
{
    Fate fate = passed_before ? FATE_PASSED : FATE_NOT_RUN;
    if (before)
        fate = before->group == failure->group ? fate_of_failure(before) : FATE_FAILED;
    return rule_on_later_failure(findings, failure, fate);
}
