/* Errors. Local code sets a GError whose message is ready for the user; comm/ makes ranks agree. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* On every function that can fail: the compiler then objects to a caller that drops the result. */
#define MPWC_CHECKED G_GNUC_WARN_UNUSED_RESULT

#define MPWC_ERROR mpwc_error_quark()
GQuark mpwc_error_quark(void);

typedef enum {
    MPWC_ERROR_FAILED, /* the job cannot go on */
    MPWC_ERROR_USAGE,  /* the command line is wrong */
    MPWC_ERROR_INPUT,  /* one input is unreadable or damaged: --keep-going may pass over it */
} MpwcErrorCode;

/* Each of these sets *error and returns false. */
bool mpwc_fail(GError **error, MpwcErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The message is followed by ": " and the text of errno. */
bool mpwc_fail_errno(GError **error, MpwcErrorCode code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
