#include "codec/codec.h"

#include "base/error.h"

const MpwcCodec *const mpwc_codecs[] = {
    &mpwc_gzip, &mpwc_bzip2, &mpwc_zstd, &mpwc_deflate, &mpwc_xz, NULL,
};

const MpwcCodec *mpwc_codec_of_suffix(const char *suffix)
{
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        if (g_ascii_strcasecmp(suffix, (*codec)->suffix) == 0)
            return *codec;
        for (const char *const *other = (*codec)->other_suffixes; *other != NULL; other++) {
            if (g_ascii_strcasecmp(suffix, *other) == 0)
                return *codec;
        }
    }
    return NULL;
}

const MpwcCodec *mpwc_codec_of_content(MpwcBytes head)
{
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        for (const MpwcSignature *signature = (*codec)->signatures; signature->size > 0;
             signature++) {
            if (mpwc_signature_matches(signature, head))
                return *codec;
        }
    }
    return NULL;
}

bool mpwc_codec_check(const MpwcCodec *codec, GError **error)
{
    return codec->decoder.open != NULL ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "this mpwc was built without %s; install %s and build it again", codec->name,
                     codec->library);
}
