#include "input/format.h"

#include "base/error.h"
#include "input/foreign.h"

const char *mpwc_suffix_of(const char *path)
{
    const char *dot = path != NULL ? strrchr(path, '.') : NULL;
    return dot != NULL ? dot : "";
}

const MpwcCodec *mpwc_format_of_name(const char *path)
{
    return mpwc_codec_of_suffix(mpwc_suffix_of(path));
}

bool mpwc_format_identify(const char *path, MpwcBytes head, const MpwcCodec **codec, GError **error)
{
    const MpwcCodec *claimed = mpwc_format_of_name(path), *found = mpwc_codec_of_content(head);
    /* A codec without a signature is taken at its word, and its decoder finds out the truth. */
    if (found == NULL && claimed != NULL && claimed->signatures[0].size == 0)
        found = claimed;
    const char *foreign = found == NULL ? mpwc_foreign_of_content(head) : NULL;
    if (foreign == NULL)
        foreign = mpwc_foreign_of_suffix(mpwc_suffix_of(path), head);
    if (foreign != NULL)
        return mpwc_fail_foreign(foreign, error);
    *codec = found;
    if (claimed != NULL && found == NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT,
                         "its name says %s, but it is %s; get a whole copy, or rename it",
                         claimed->name, head.size == 0 ? "empty" : "truncated or not that");
    if (claimed != NULL && claimed != found)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "its name says %s, but it is %s; rename it",
                         claimed->name, found->name);
    return true;
}
