/* Finds the tests that have had one kind of result in a lane up to now. */
#pragma once

#include "findings/trends/context.h"

typedef enum { SPELL_SKIPPED, SPELL_UNEXPECTED_PASS } SpellKind;

typedef struct {
    guint32 test;
    const Lane *lane;
    TurnResult latest;
    const Job *first;
    guint first_turn;
    guint length;      /* in turns that name the test */
    const Job *before; /* the last job with another result; NULL if there never was one */
} Spell;

/* Returns Spell, by test and then by lane, over the project's lanes on the default branch. */
GArray *spells_find(const TrendContext *context, SpellKind kind);

/* How many spells from `start` on are of one test. */
guint spells_of_test(const GArray *spells, guint start);

/* Adds the current lanes, other than those of these spells of one test, in which the test has a
 * result. Returns their number. */
guint spells_add_misses(const TrendContext *context, const Spell *spells, guint count,
                        ReachBuilder *reach);
