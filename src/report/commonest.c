/* The table of the commonest words. */
#include "report/html.h"
#include "report/page.h"

static void add_group(GString *html, const MpwcCommonWord *word)
{
    g_auto(MpwcBuffer) name = {0};
    mpwc_key_name_group((MpwcBytes){word->group, word->group_size}, &name);
    g_string_append(html, "<td class=\"word soft\">");
    mpwc_html_text(html, mpwc_buffer_bytes(&name), MPWC_SHOWN_CHARACTERS);
    g_string_append(html, "</td>");
}

static void add_row(GString *html, const MpwcPage *page, size_t index)
{
    const MpwcCommonWord *first = page->census->commonest, *word = first + index;
    g_string_append_printf(html, "<tr><td class=\"n soft\">%zu</td>", index + 1);
    if (word->group_size > 0)
        add_group(html, word);
    g_string_append(html, "<td class=\"word\">");
    mpwc_html_text(html, (MpwcBytes){word->word, word->word_size}, MPWC_SHOWN_CHARACTERS);
    g_string_append(html, "</td><td class=\"n\">");
    mpwc_html_number(html, word->count);
    g_string_append(html, "</td><td class=\"n soft wide\">");
    /* The sum sticks at its largest value. */
    if (page->sum < UINT64_MAX)
        mpwc_html_share(html, (double)word->count / (double)page->sum);
    g_string_append_printf(html,
                           "</td><td class=\"bar\"><svg aria-hidden=\"true\"><rect "
                           "width=\"%.2f%%\" height=\"100%%\" rx=\"2\"/></svg></td></tr>\n",
                           100 * (double)word->count / (double)first->count);
}

void mpwc_page_add_commonest(GString *html, const MpwcPage *page)
{
    const size_t n = MIN(page->census->n, page->limit);
    g_string_append_printf(html, "<h2>The commonest %ss</h2>\n<p id=\"coverage\">", page->entry);
    if (n == 0)
        g_string_append(html, "There are none. ");
    mpwc_html_string(html, page->coverage);
    g_string_append(html, "</p>\n");
    if (n == 0)
        return;
    g_string_append_printf(
        html,
        "<table id=\"commonest\">\n<thead><tr><th class=\"n\">#</th>%s<th>%s</th>"
        "<th class=\"n\">count</th><th class=\"n wide\">share</th><th></th></tr>"
        "</thead>\n<tbody>\n",
        page->census->commonest->group_size > 0 ? "<th>group</th>" : "", page->unit);
    for (size_t i = 0; i < n; i++)
        add_row(html, page, i);
    g_string_append(html, "</tbody>\n</table>\n");
}
