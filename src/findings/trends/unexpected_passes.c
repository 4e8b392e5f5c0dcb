/* Tests that are marked as expected failures, and pass. */
#include "findings/trends/spells.h"

static void add_test(const TrendContext *context, const Spell *spells, guint count)
{
    const Spell *longest = NULL;
    for (const Spell *spell = spells; spell < spells + count; spell++)
        if (spell->lane->is_current && (!longest || spell->length > longest->length))
            longest = spell;
    if (!longest)
        return;
    ReachBuilder reach = reach_begin();
    for (const Spell *spell = spells; spell < spells + count; spell++)
        if (spell->lane->is_current)
            reach_hit(&reach, spell->lane, spell->latest.job);
    spells_add_misses(context, spells, count, &reach);
    UnexpectedPass pass = {context->project,    longest->test,   longest->first,
                           longest->latest.job, longest->length, reach_end(&reach)};
    g_array_append_val(context->trends->unexpected_passes, pass);
}

void trends_add_unexpected_passes(const TrendContext *context)
{
    g_autoptr(GArray) spells = spells_find(context, SPELL_UNEXPECTED_PASS);
    for (guint i = 0, count; i < spells->len; i += count) {
        count = spells_of_test(spells, i);
        add_test(context, &g_array_index(spells, Spell, i), count);
    }
}
