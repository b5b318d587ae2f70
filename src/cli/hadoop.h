/* Hadoop's -D NAME=VALUE. */
#pragma once

#include "cli/options.h"

/* The properties that take effect only together. Zeroed is ready. */
typedef struct {
    bool compress, recursion_given, recursive, ignore_subdirs;
    const MpwcCodec *codec;
} MpwcHadoopSettings;

bool mpwc_hadoop_define(const char *definition, MpwcHadoopSettings *settings, MpwcOptions *options,
                        GError **error);

/* After the last definition. */
void mpwc_hadoop_apply(const MpwcHadoopSettings *settings, MpwcOptions *options);
