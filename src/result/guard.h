/* Which cells a spreadsheet would not take for text. Quotes do not stop it. */
#pragma once

#include "base/bytes.h"

/* Stands before such a cell. It needs another then, so no guarded cell is taken for a word. */
#define MPWC_GUARD '\''

/* What mpwc_needs_guard() does with the cells that it cannot clear at a glance. */
bool mpwc_judge_cell(MpwcBytes cell);

/* Whether the padded cell may be run as a formula, or become a number, date, time or truth value
 * from which its text cannot be had again. */
MPWC_INLINE bool mpwc_needs_guard(MpwcBytes cell)
{
    /* A letter can start only a month, true or false. This is the second letter of each. */
#define THEN(c) (1U << ((c)&31))
    static const uint32_t seconds[32] = {['a' & 31] = THEN('p') | THEN('u'),
                                         ['d' & 31] = THEN('e'),
                                         ['f' & 31] = THEN('a') | THEN('e'),
                                         ['j' & 31] = THEN('a') | THEN('u'),
                                         ['m' & 31] = THEN('a'),
                                         ['n' & 31] = THEN('o'),
                                         ['o' & 31] = THEN('c'),
                                         ['s' & 31] = THEN('e'),
                                         ['t' & 31] = THEN('r')};
    const uint8_t first = cell.data[0];
    const bool is_clear =
        g_ascii_isalpha(first) & ((seconds[first & 31] & THEN(cell.data[1])) == 0);
#undef THEN
    return !is_clear && mpwc_judge_cell(cell);
}
