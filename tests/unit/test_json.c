#include "unit.h"

#include "json_oracle.h"
#include "read_records.h"

#include "records/field_path.h"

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
        memset(json, '[', depth);
        CU_ASSERT_EQUAL(mpwc_json_check(padded(json, 2 * depth), true).syntax_error != NULL,
                        depth > MPWC_JSON_DEPTH_LIMIT);
    }
}

static void paths_are_parsed_and_written(void)
{
    static const char *const cases[][3] = {
        {"a.b", "a|b|", "a.b"},
        {"m[].c[][]", "m|*|c|*|*|", "m[].c[][]"},
        {"a\\.b.c", "a.b|c|", "a\\.b.c"},
        {"a\\[]", "a[]|", "a\\[]"},
        {"[].a", "*|a|", "[].a"},
        {"a[0]\\x", "a[0]\\x|", "a\\[0]\\\\x"},
        {"", "", ""},
        {"a..b"},
        {".a"},
        {"a."},
        {"a.[]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MpwcFieldPath) path = mpwc_field_path_parse(cases[i][0], NULL);
        CU_ASSERT_EQUAL_FATAL(path == NULL, cases[i][1] == NULL);
        if (path == NULL)
            continue;
        g_autoptr(GString) steps = g_string_new(NULL);
        g_autoptr(GString) text = g_string_new(NULL);
        for (const MpwcBytes *step = path->steps; step < path->steps + path->n; step++) {
            g_string_append_printf(steps, "%s|",
                                   mpwc_step_is_each(*step) ? "*" : (const char *)step->data);
            mpwc_field_path_append(text, *step);
        }
        CU_ASSERT_STRING_EQUAL(steps->str, cases[i][1]);
        CU_ASSERT_STRING_EQUAL(text->str, cases[i][2]);
    }
}

static void cuts_do_not_change_records(void)
{
    static const struct {
        const char *start, *bits[12];
    } formats[] = {
        {"{\n \"a\": \"x\"\n}\n",
         {"{\"a\":\"y\"}", "{\n\"a\":", "\"z\"", "}", "{", "[", "]", "\n", "\n", ",", "\"", "\\"}},
        {"[\n",
         {"{\"a\":\"y\"},", "{\"a\":", "\"z\"", "},", "{", "[", "]", "\n", "tru", ",", "\"", "\\"}},
        {"a,b\n",
         {"x,y\n", "\"", "\"", "\"\"", ",", ",", "\n", "\r", "\r\n", "z", " ", "\"p\nq\""}},
        {"b\ta\n",
         {"x\ty\n", "\"", "\"", "\"\"", "\t", "\t", "\n", "\r", "\r\n", "z", " ", "\"p\nq\""}},
        {"a\n", {"x\n", "\"", "\"", "\"\"", ",", "\t", "\n", "\r", "\r\n", "z", " ", "\"p\nq\""}},
        {"WARC/1.0\n",
         {"WARC/1.0\nWARC-Type: conversion\nContent-Length: 2\n\nxy\n\n", "WARC/1.0\r\n",
          "WARC-Type: conversion\n", "Content-Length: 1\n", "Content-Length: 0\r\n", "\n", "\n",
          "\r\n", "\r", "z", "z\n\n", "\r\n\r\n"}},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 30000; i++) {
        const size_t f = below(random, G_N_ELEMENTS(formats));
        g_autoptr(GString) text = g_string_new(formats[f].start);
        for (size_t n = below(random, 25); n > 0; n--)
            g_string_append(text, PICK(random, formats[f].bits));
        const RecordKind kind = f < 2 ? RECORDS_JSON : f < 5 ? RECORDS_CSV : RECORDS_WET;
        CU_ASSERT_FATAL(records_agree(kind, padded(text->str, text->len), 1 + below(random, 9)));
    }
}

CU_TestInfo json_tests[] = {
    TEST(agrees_with_jansson_on_random_documents),
    TEST(nesting_stops_at_the_limit),
    TEST(paths_are_parsed_and_written),
    TEST(cuts_do_not_change_records),
    CU_TEST_INFO_NULL,
};
