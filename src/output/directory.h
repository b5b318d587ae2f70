/* The rules for OUTPUT, which rank 0 applies. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Checks that the result may go there, and returns the path that it is to get. */
char *mpwc_directory_check(const char *name, bool overwrite, GError **error);

/* Makes the missing parents of that path, and a staging directory beside it, which it returns. */
char *mpwc_directory_stage(const char *target, GError **error);

/* Adds _SUCCESS to the staging directory, checks the target again, and commits. */
bool mpwc_directory_commit(const char *staging, const char *target, bool overwrite, GError **error);
