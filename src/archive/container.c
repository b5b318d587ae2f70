#include "archive/container.h"

#include "stream/identify.h"

extern const MpwcContainer mpwc_zip, mpwc_seven_zip, mpwc_tar;

static const MpwcContainer *const containers[] = {&mpwc_zip, &mpwc_seven_zip, &mpwc_tar};

static const MpwcContainer *container_of_suffix(const char *path, size_t length)
{
    for (size_t row = 0; row < G_N_ELEMENTS(containers); row++) {
        for (const char *const *suffix = containers[row]->suffixes; *suffix != NULL; suffix++) {
            const size_t size = strlen(*suffix);
            if (size <= length && g_ascii_strncasecmp(path + length - size, *suffix, size) == 0)
                return containers[row];
        }
    }
    return NULL;
}

const MpwcContainer *mpwc_container_of_name(const char *path)
{
    const MpwcContainer *container = container_of_suffix(path, strlen(path));
    if (container != NULL || mpwc_codec_of_name(path) == NULL)
        return container;
    return container_of_suffix(path, (size_t)(strrchr(path, '.') - path));
}

const MpwcContainer *mpwc_container_of_content(MpwcBytes head)
{
    for (size_t row = 0; row < G_N_ELEMENTS(containers); row++) {
        if (containers[row]->matches(head))
            return containers[row];
    }
    return NULL;
}
