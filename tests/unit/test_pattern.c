#include "unit.h"

#include "words/dialect.h"

static void javas_classes_are_spelled_out(void)
{
    g_auto(MpwcBuffer) out = {0};
    mpwc_dialect_translate(TEXT("\\D\\\\d\\Q\\d\\E\\P{Upper}\\p{L}\\"), &out);
    CU_ASSERT(
        mpwc_bytes_equal(mpwc_buffer_bytes(&out), TEXT("[^0-9]\\\\d\\Q\\d\\E[^A-Z]\\p{L}\\")));
    out.size = 0;
    CU_ASSERT(!mpwc_dialect_literal(TEXT("a.b"), &out) &&
              !mpwc_dialect_literal(TEXT("\\bx"), &out));
    CU_ASSERT(mpwc_dialect_literal(TEXT("a\\.b"), &out));
    CU_ASSERT(mpwc_bytes_equal(mpwc_buffer_bytes(&out), TEXT("a.b")));
}

CU_TestInfo pattern_tests[] = {
    TEST(javas_classes_are_spelled_out),
    CU_TEST_INFO_NULL,
};
