#include "runners/balance.h"

#include "base/order.h"

/* Trades cost the square of the count, and many parcels are even without them. */
enum { MOST_PARCELS_TO_TRADE = 2000, MOST_TRADES = 200 };

static int compare_parcels(gconstpointer a, gconstpointer b)
{
    const Parcel *first = *(Parcel *const *)a, *second = *(Parcel *const *)b;
    int order = ORDER(second->milliseconds, first->milliseconds);
    return order ? order : ORDER(first, second);
}

static guint find_longest(const guint64 *loads, guint shards)
{
    guint longest = 0;
    for (guint i = 1; i < shards; i++)
        longest = loads[i] > loads[longest] ? i : longest;
    return longest;
}

static void move(Parcel *parcel, guint shard, guint64 *loads)
{
    loads[parcel->shard] -= parcel->milliseconds;
    loads[shard] += parcel->milliseconds;
    parcel->shard = shard;
}

/* Makes the swap that shortens the longest shard most, without making the other one as long. */
static gboolean trade(Parcel *parcels, guint count, guint64 *loads, guint longest)
{
    Parcel *given = NULL, *taken = NULL;
    guint64 best = loads[longest];
    for (Parcel *a = parcels; a < parcels + count; a++) {
        for (Parcel *b = parcels; a->shard == longest && b < parcels + count; b++) {
            if (b->milliseconds >= a->milliseconds)
                continue;
            guint64 difference = a->milliseconds - b->milliseconds;
            guint64 after = MAX(loads[longest] - difference, loads[b->shard] + difference);
            if (after < best) {
                best = after;
                given = a;
                taken = b;
            }
        }
    }
    if (!given)
        return FALSE;
    move(given, taken->shard, loads);
    move(taken, longest, loads);
    return TRUE;
}

/* The longest parcel goes first, each to the shard that is shortest so far. */
guint64 balance(Parcel *parcels, guint count, guint shards, guint64 head_start)
{
    g_autofree guint64 *loads = g_new0(guint64, shards);
    guint64 total = loads[shards - 1] = head_start;
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(order, &parcels[i]);
    g_ptr_array_sort(order, compare_parcels);
    for (guint i = 0; i < count; i++) {
        Parcel *parcel = order->pdata[i];
        parcel->shard = 0;
        for (guint shard = 1; shard < shards; shard++)
            parcel->shard = loads[shard] < loads[parcel->shard] ? shard : parcel->shard;
        loads[parcel->shard] += parcel->milliseconds;
        total += parcel->milliseconds;
    }
    guint longest = find_longest(loads, shards);
    for (guint trades = 0;
         count <= MOST_PARCELS_TO_TRADE && trades < MOST_TRADES &&
         !is_balanced(loads[longest], total / shards) && trade(parcels, count, loads, longest);
         trades++)
        longest = find_longest(loads, shards);
    return loads[longest];
}
