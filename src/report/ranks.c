/* A bar of phases for each rank. */
#include "base/message.h"
#include "report/html.h"
#include "report/page.h"

/* Past so many, the rows are set close. */
#define FEW_RANKS 16

static double seconds_of(const MpwcPage *page, const MpwcRankBar *rank)
{
    double seconds = 0;
    for (size_t phase = 0; phase < page->n_phases; phase++)
        seconds += rank->seconds[phase];
    return seconds;
}

static void add_legend(GString *html, const MpwcPage *page)
{
    double all = 0;
    for (size_t rank = 0; rank < page->n_ranks; rank++)
        all += seconds_of(page, &page->ranks[rank]);
    g_string_append(html, "<ul id=\"legend\">\n");
    for (size_t phase = 0; phase < page->n_phases; phase++) {
        double seconds = 0;
        for (size_t rank = 0; rank < page->n_ranks; rank++)
            seconds += page->ranks[rank].seconds[phase];
        g_string_append_printf(html,
                               "<li><svg aria-hidden=\"true\"><rect class=\"%s\" width=\"100%%\" "
                               "height=\"100%%\" rx=\"2\"/></svg>%s "
                               "<span class=\"soft\">%.0f%%</span></li>\n",
                               page->phases[phase].key, page->phases[phase].name,
                               100 * seconds / all);
    }
    g_string_append(html, "</ul>\n");
}

static void add_rank(GString *html, const MpwcPage *page, size_t index, double longest)
{
    const MpwcRankBar *rank = &page->ranks[index];
    g_string_append_printf(html, "<tr><td class=\"n\">%zu</td><td class=\"n soft host\">", index);
    mpwc_html_string(html, rank->host);
    g_string_append(html, "</td><td class=\"bar\"><svg>");
    /* Ranks start at different times, but end together. */
    double x = 100 - 100 * seconds_of(page, rank) / longest;
    for (size_t phase = 0; phase < page->n_phases; phase++) {
        const double width = 100 * rank->seconds[phase] / longest;
        g_string_append_printf(html,
                               "<rect class=\"%s\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\">"
                               "<title>%s: %.3f s</title></rect>",
                               page->phases[phase].key, x, width, page->phases[phase].name,
                               rank->seconds[phase]);
        x += width;
    }
    g_autofree char *read = mpwc_format_amount((double)rank->bytes, "B");
    g_autofree char *memory = mpwc_format_amount((double)rank->peak_memory_bytes, "B");
    g_string_append_printf(html,
                           "</svg></td><td class=\"n soft wide\">%s</td>"
                           "<td class=\"n soft wide\">%s</td></tr>\n",
                           read, memory);
}

void mpwc_page_add_ranks(GString *html, const MpwcPage *page)
{
    double longest = 0;
    for (size_t rank = 0; rank < page->n_ranks; rank++)
        longest = MAX(longest, seconds_of(page, &page->ranks[rank]));
    g_string_append(html, "<h2>Where the time went</h2>\n<p id=\"verdict\">");
    if (page->verdict != NULL) {
        g_autofree char *sentence = g_strconcat(page->verdict, ". ", NULL);
        *sentence = g_ascii_toupper(*sentence);
        mpwc_html_string(html, sentence);
    }
    g_string_append(html, "Each bar is a rank: one process of the job, with its total "
                          "time in each phase.</p>\n");
    add_legend(html, page);
    g_string_append_printf(
        html,
        "<table id=\"ranks\"%s>\n<thead><tr><th class=\"n\">rank</th><th>host</th>"
        "<th>0 to %.3f s</th><th class=\"n wide\">read</th>"
        "<th class=\"n wide\">memory</th></tr></thead>\n<tbody>\n",
        page->n_ranks > FEW_RANKS ? " class=\"many\"" : "", longest);
    for (size_t rank = 0; rank < page->n_ranks; rank++)
        add_rank(html, page, rank, longest);
    g_string_append(html, "</tbody>\n</table>\n");
}
