#include "codec/codec.h"

#include "base/error.h"

bool mpwc_codec_check(const MpwcCodec *codec, GError **error)
{
    return codec->decoder.open != NULL ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "this mpwc was built without %s; install %s and build it again", codec->name,
                     codec->library);
}
