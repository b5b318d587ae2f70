/* What the input as a whole must have, such as a record with a field that an option names. A job
 * that counts one piece of a corpus cannot judge that. If MPWC_PIECE_FINDINGS names a file, it
 * appends a line for each demand instead, for slurm/merge-pieces.sbatch to judge: "met" or "unmet",
 * the lack and the remedy, with tabs between them. */
#pragma once

#include "base/error.h"

/* For rank 0. `lack` says what is wrong if the demand is not met, alike in every piece. */
MPWC_CHECKED bool mpwc_demand(bool met, const char *lack, const char *remedy, GError **error);
