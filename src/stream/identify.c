#include "stream/identify.h"

#include "base/error.h"
#include "codec/signature.h"
#include "stream/foreign.h"

const char *mpwc_suffix_of(const char *path)
{
    const char *dot = path != NULL ? strrchr(path, '.') : NULL;
    return dot != NULL ? dot : "";
}

const MpwcCodec *mpwc_codec_of_name(const char *path)
{
    return mpwc_codec_of_suffix(mpwc_suffix_of(path));
}

bool mpwc_check_download(const char *format, MpwcBytes head, GError **error)
{
    static const char page[] = "a web page; download it again";
    static const struct {
        MpwcSignature signature;
        const char *what;
    } stand_ins[] = {
        {MPWC_SIGNATURE("version https://git-lfs"), "a Git LFS pointer; run git lfs pull"},
        {MPWC_SIGNATURE("<!DOCTYPE "), page},
        {MPWC_SIGNATURE("<!doctype "), page},
        {MPWC_SIGNATURE("<html"), page},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
        if (mpwc_signature_matches(&stand_ins[i].signature, head))
            return mpwc_fail(error, MPWC_ERROR_INPUT, "its name says %s, but it is %s", format,
                             stand_ins[i].what);
    }
    return true;
}

static bool fail_misnamed(const char *format, MpwcBytes head, GError **error)
{
    return mpwc_check_download(format, head, error) &&
           mpwc_fail(error, MPWC_ERROR_INPUT,
                     "its name says %s, but it is %s; get a whole copy, or rename it", format,
                     head.size == 0 ? "empty" : "truncated or not that");
}

bool mpwc_identify(const char *path, MpwcBytes head, const MpwcCodec **codec, GError **error)
{
    const MpwcCodec *claimed = mpwc_codec_of_name(path), *found = mpwc_codec_of_content(head);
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
        return fail_misnamed(claimed->name, head, error);
    /* A sound table never gets this far. */
    if (found == NULL && g_ascii_strcasecmp(mpwc_suffix_of(path), ".parquet") == 0)
        return fail_misnamed("Parquet", head, error);
    if (claimed != NULL && claimed != found)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "its name says %s, but it is %s; rename it",
                         claimed->name, found->name);
    return true;
}

bool mpwc_check_unpacked(const char *path, MpwcBytes head, GError **error)
{
    g_autofree char *name = g_strdup(path);
    while (mpwc_codec_of_name(name) != NULL)
        *strrchr(name, '.') = '\0';
    const char *foreign = mpwc_foreign_of_inner_suffix(mpwc_suffix_of(name), head);
    return foreign == NULL || mpwc_fail_foreign(foreign, error);
}
