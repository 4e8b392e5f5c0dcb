#include "runners/balance.h"

#include "base/order.h"

/* Trades cost the square of the count, and many pieces are even without them. */
enum { MOST_PIECES_TO_TRADE = 2000, MOST_TRADES = 200 };

static int compare_pieces(gconstpointer a, gconstpointer b)
{
    const Piece *first = *(Piece *const *)a, *second = *(Piece *const *)b;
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

static void move(Piece *piece, guint shard, guint64 *loads)
{
    loads[piece->shard] -= piece->milliseconds;
    loads[shard] += piece->milliseconds;
    piece->shard = shard;
}

/* Makes the swap that shortens the longest shard most, without making the other one as long. */
static gboolean trade(Piece *pieces, guint count, guint64 *loads, guint longest)
{
    Piece *given = NULL, *taken = NULL;
    guint64 best = loads[longest];
    for (Piece *a = pieces; a < pieces + count; a++) {
        for (Piece *b = pieces; a->shard == longest && b < pieces + count; b++) {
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

/* The longest piece goes first, each to the shard that is shortest so far. */
guint64 balance(Piece *pieces, guint count, guint shards, guint64 head_start)
{
    g_autofree guint64 *loads = g_new0(guint64, shards);
    guint64 total = loads[shards - 1] = head_start;
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(order, &pieces[i]);
    g_ptr_array_sort(order, compare_pieces);
    for (guint i = 0; i < count; i++) {
        Piece *piece = order->pdata[i];
        piece->shard = 0;
        for (guint shard = 1; shard < shards; shard++)
            piece->shard = loads[shard] < loads[piece->shard] ? shard : piece->shard;
        loads[piece->shard] += piece->milliseconds;
        total += piece->milliseconds;
    }
    guint longest = find_longest(loads, shards);
    for (guint trades = 0;
         count <= MOST_PIECES_TO_TRADE && trades < MOST_TRADES &&
         !is_balanced(loads[longest], total / shards) && trade(pieces, count, loads, longest);
         trades++)
        longest = find_longest(loads, shards);
    return loads[longest];
}
