/* Finds the ends of CSV rows, whose quoted cells may hold line ends. */
#pragma once

#include "input/framing.h"

/* Agrees with mpwc_csv_take_cell(), or with mpwc_csv_take_bare_cell(), on the rows that follow the
 * first `head` bytes of a file. */
MpwcFramer *mpwc_csv_framer_new(uint8_t separator, bool bare, size_t head);
