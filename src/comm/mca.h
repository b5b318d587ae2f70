/* Open MPI's run-time parameters, read without starting it: to ask through MPI_T would load every
 * network library, which is the cost to be avoided. */
#pragma once

#include <stdbool.h>

/* Whether the environment and the user's and site's parameter files all allow the ob1 PML over
 * shared memory, and ask for nothing else. False if the site's file cannot be found. */
bool mpwc_mca_leaves_transport_open(void);

/* The same for the text of one parameter file. */
bool mpwc_mca_text_leaves_transport_open(const char *text);
