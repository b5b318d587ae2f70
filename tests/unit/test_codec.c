#include "unit.h"

#include "codec/codec.h"

/* Runs a coder to the end of one member, with little input and room at each step. */
static void trickle(const MpwcCoder *coder, MpwcBytes in, MpwcBuffer *out)
{
    void *state = coder->open();
    MpwcStep step = MPWC_STEP_MORE;
    for (int steps = 0; step == MPWC_STEP_MORE && steps < 100000; steps++) {
        const char *why;
        MpwcFlow flow = {
            {in.data, MIN(in.size, 3)}, mpwc_buffer_reserve(out, 20), 20, in.size <= 3};
        step = coder->step(state, &flow, &why);
        in = mpwc_bytes_after(in, (size_t)(flow.in.data - in.data));
        out->size += 20 - flow.room;
    }
    CU_ASSERT(step == MPWC_STEP_END && in.size == 0);
    coder->close(state);
}

static void what_is_encoded_decodes(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const MpwcCodec *const *codecs = mpwc_codecs;
    for (size_t i = 0; codecs[i] != NULL; i++) {
        CU_ASSERT(codecs[i]->writable == (codecs[i]->encoder.open != NULL));
        if (!codecs[i]->writable)
            continue;
        MpwcBytes text = random_text(random, 5000, "ab ", 3);
        g_auto(MpwcBuffer) packed = {0};
        g_auto(MpwcBuffer) unpacked = {0};
        CU_ASSERT_FATAL(mpwc_codec_check(codecs[i], NULL));
        trickle(&codecs[i]->encoder, text, &packed);
        trickle(&codecs[i]->decoder, mpwc_buffer_bytes(&packed), &unpacked);
        CU_ASSERT(packed.size < text.size && mpwc_bytes_equal(mpwc_buffer_bytes(&unpacked), text));
        CU_ASSERT(mpwc_codec_of_content(mpwc_buffer_bytes(&packed)) ==
                  (codecs[i]->signatures[0].size > 0 ? codecs[i] : NULL));
    }
}

static void each_suffix_leads_to_its_codec(void)
{
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        CU_ASSERT(mpwc_codec_of_suffix((*codec)->suffix) == *codec);
        for (const char *const *other = (*codec)->other_suffixes; *other != NULL; other++)
            CU_ASSERT(mpwc_codec_of_suffix(*other) == *codec);
    }
    CU_ASSERT(mpwc_codec_of_suffix(".GZ") == &mpwc_gzip && mpwc_codec_of_suffix(".txt") == NULL);
}

CU_TestInfo codec_tests[] = {TEST(what_is_encoded_decodes), TEST(each_suffix_leads_to_its_codec),
                             CU_TEST_INFO_NULL};
