/* Where standard output ends up. */
#pragma once

#include <stdbool.h>

/* Whether it is known to reach a terminal, and nothing else. A launcher stands between a rank and
 * the user, and mpirun gives its ranks a terminal wherever its own output goes. So if `launched`,
 * that is known only under an Open MPI launcher on this node. */
bool mpwc_stdout_is_terminal(bool launched);
