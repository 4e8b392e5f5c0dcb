#include "placing/rules.h"

#define RULE_ROW(id, name, meaning) [RULE_##id] = {name, meaning},

static const struct {
    const char *name, *meaning;
} rules[RULE_COUNT] = {PLACING_RULES(RULE_ROW)};

const char *rule_name(Rule rule)
{
    return rule < RULE_COUNT ? rules[rule].name : NULL;
}

const char *rule_meaning(Rule rule)
{
    return rule < RULE_COUNT ? rules[rule].meaning : NULL;
}
