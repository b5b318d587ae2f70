#include "report/page.h"

#include "base/message.h"
#include "report/html.h"

static void add_head(GString *html, const MpwcPage *page)
{
    g_autofree char *title =
        g_strdup_printf("%c%s counts", g_ascii_toupper(*page->unit), page->unit + 1);
    g_string_append_printf(
        html,
        "<!DOCTYPE html>\n<!-- mpwc report -->\n<html lang=\"en\">\n<head>\n"
        "<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s</h1>\n",
        title, mpwc_html_style, title);
}

static void add_facts(GString *html, const char *id, const MpwcFact *facts)
{
    g_string_append_printf(html, "<dl id=\"%s\">\n", id);
    for (const MpwcFact *fact = facts; fact->name != NULL; fact++) {
        g_string_append(html, "<div><dt>");
        mpwc_html_string(html, fact->name);
        g_string_append(html, "</dt><dd>");
        mpwc_html_string(html, fact->value);
        g_string_append(html, "</dd></div>\n");
    }
    g_string_append(html, "</dl>\n");
}

static void add_notes(GString *html, const GPtrArray *notes)
{
    if (notes->len == 0)
        return;
    g_string_append(html, "<ul id=\"notes\" aria-label=\"Notes\">\n");
    for (guint i = 0; i < notes->len; i++) {
        g_autofree char *logged = mpwc_escape(notes->pdata[i], strlen(notes->pdata[i]));
        g_string_append(html, "<li>");
        mpwc_html_string(html, logged);
        g_string_append(html, "</li>\n");
    }
    g_string_append(html, "</ul>\n");
}

/* The last line, after these bytes. */
static char *seal(const void *before, size_t size)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, before, size);
    return g_strdup_printf("<!-- %s -->\n", digest);
}

char *mpwc_page_format(const MpwcPage *page)
{
    GString *html = g_string_new(NULL);
    add_head(html, page);
    g_string_append(html, "<pre id=\"command\">");
    mpwc_html_string(html, page->command);
    g_string_append(html, "</pre>\n");
    add_facts(html, "totals", page->totals);
    add_notes(html, page->notes);
    mpwc_page_add_commonest(html, page);
    mpwc_page_add_curve(html, page);
    mpwc_page_add_ranks(html, page);
    g_string_append(html, "<footer>\n");
    add_facts(html, "setting", page->setting);
    g_string_append(html, "</footer>\n</body>\n</html>\n");
    g_autofree char *last = seal(html->str, html->len);
    return g_string_free(g_string_append(html, last), FALSE);
}

bool mpwc_page_is_whole(MpwcBytes text)
{
    g_autofree char *any = seal("", 0);
    const size_t before = text.size - MIN(text.size, strlen(any));
    g_autofree char *last = seal(text.data, before);
    return mpwc_bytes_have_prefix(mpwc_bytes_after(text, before), last, strlen(last));
}
