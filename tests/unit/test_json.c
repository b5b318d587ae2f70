#include "unit.h"

#include "json_oracle.h"

#define PICK(random, list) (list)[below(random, G_N_ELEMENTS(list))]

static void add_string(GString *json, GRand *random)
{
    static const char *const bits[] = {"word",   " ",          "\\n",
                                       "\\\\",   "\\\"b\\\":", "\\/",
                                       "}],",    "\\u00e9",    "\\uD83D\\ude00",
                                       "\u4E2D", "\\u0000",    "a run of sixteen bytes or more"};
    g_string_append_c(json, '"');
    for (size_t n = below(random, 6); n > 0; n--)
        g_string_append(json, PICK(random, bits));
    g_string_append_c(json, '"');
}

static void add_value(GString *json, GRand *random, size_t depth)
{
    static const char *const atoms[] = {"null", "true", "false", "0", "-1.5e+3", "10E2"};
    static const char *const keys[] = {"\"a\":", "\"b\" : ", "\"\\u0062\":", "\"ab\":", "\"\":\t"};
    size_t kind = depth == 0 ? 0 : depth > 3 ? 4 + below(random, 4) : below(random, 8);
    if (kind >= 5) {
        add_string(json, random);
    } else if (kind == 4) {
        g_string_append(json, PICK(random, atoms));
    } else {
        g_string_append_c(json, kind < 3 ? '{' : '[');
        for (size_t n = below(random, 5); n > 0; n--) {
            g_string_append(json, kind < 3 ? PICK(random, keys) : " ");
            add_value(json, random, depth + 1);
            g_string_append(json, n > 1 ? "," : "");
        }
        g_string_append_c(json, kind < 3 ? '}' : ']');
    }
}

static void agrees_with_jansson_on_random_documents(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t judged = 0;
    for (int i = 0; i < 20000; i++) {
        g_autoptr(GString) json = g_string_new(NULL);
        add_value(json, random, 0);
        CU_ASSERT_FATAL(json_agrees(padded(json->str, json->len), &judged));
        CU_ASSERT_FATAL(json_agrees(padded(json->str, below(random, json->len)), &judged));
        json->str[below(random, json->len)] = "\"\\{}[],:0e-.u \t"[below(random, 15)];
        CU_ASSERT_FATAL(json_agrees(padded(json->str, json->len), &judged));
    }
    CU_ASSERT(judged > 50000);
}

static void nesting_stops_at_the_limit(void)
{
    for (size_t depth = MPWC_JSON_DEPTH_LIMIT; depth <= MPWC_JSON_DEPTH_LIMIT + 1; depth++) {
        g_autofree char *json = g_strnfill(2 * depth, ']');
        g_auto(MpwcBuffer) text = {0};
        const char *why;
        memset(json, '[', depth);
        CU_ASSERT_EQUAL(
            mpwc_json_field(padded(json, 2 * depth), (const char *[]){"a", NULL}, &text, &why),
            depth > MPWC_JSON_DEPTH_LIMIT ? MPWC_JSON_BAD : MPWC_JSON_ABSENT);
    }
}

CU_TestInfo json_tests[] = {
    TEST(agrees_with_jansson_on_random_documents),
    TEST(nesting_stops_at_the_limit),
    CU_TEST_INFO_NULL,
};
