/* The rank-frequency curve, on log axes. Places are in per cent of the plot, so that it fits any
 * window while its labels keep their size. */
#include "report/html.h"
#include "report/page.h"

#include <math.h>

/* More would run into each other in a narrow window. */
#define MOST_LABELS 8

/* The powers of ten on each axis. */
typedef struct {
    int across, up;
} Axes;

static int decades(uint64_t most)
{
    return MAX((int)ceil(log10((double)most)), 1);
}

static double x_of(Axes axes, uint64_t rank)
{
    return 100 * log10((double)rank) / axes.across;
}

static double y_of(Axes axes, double count)
{
    return 100 - 100 * log10(count) / axes.up;
}

static void add_power(GString *html, int exponent)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    g_string_append_printf(html, "%.*s%s</text>\n", 1 + exponent % 3, "100",
                           prefixes[exponent / 3]);
}

static void add_axes(GString *html, Axes axes)
{
    for (int i = 0; i <= axes.across; i += 1 + axes.across / (MOST_LABELS + 1)) {
        const double x = 100.0 * i / axes.across;
        g_string_append_printf(html,
                               "<line class=\"grid\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>"
                               "<text x=\"%.2f%%\" y=\"100%%\" dy=\"20\" text-anchor=\"middle\">",
                               x, x, x);
        add_power(html, i);
    }
    for (int i = 0; i <= axes.up; i += 1 + axes.up / (MOST_LABELS + 1)) {
        const double y = 100 - 100.0 * i / axes.up;
        g_string_append_printf(html,
                               "<line class=\"grid\" x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
                               "<text x=\"-10\" y=\"%.2f%%\" dy=\"4\" text-anchor=\"end\">",
                               y, y, y);
        add_power(html, i);
    }
    g_string_append(html, "<text x=\"50%\" y=\"100%\" dy=\"42\" text-anchor=\"middle\">place in "
                          "the order of counts</text>\n"
                          "<svg y=\"50%\"><text transform=\"rotate(-90)\" y=\"-52\" "
                          "text-anchor=\"middle\">count</text></svg>\n");
}

/* From the commonest word, until it leaves the plot. */
static void add_zipf(GString *html, Axes axes, uint64_t most)
{
    const double run = MIN(log10((double)most), axes.across);
    g_string_append_printf(
        html, "<line class=\"zipf\" y1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%.2f%%\"/>\n",
        y_of(axes, (double)most), 100 * run / axes.across, y_of(axes, (double)most / pow(10, run)));
}

static void add_plot(GString *html, const MpwcPage *page, const MpwcStretch *curve, size_t n)
{
    const Axes axes = {decades(curve[n - 1].last), decades(curve->first_count)};
    g_string_append(html, "<figure><svg role=\"img\" aria-label=\"Count against place, on "
                          "logarithmic axes\">\n");
    add_axes(html, axes);
    add_zipf(html, axes, curve->first_count);
    g_string_append(html, "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><path d=\"M");
    for (size_t i = 0; i < n; i++) {
        g_string_append_printf(html, " %.2f,%.2f", x_of(axes, curve[i].first),
                               y_of(axes, (double)curve[i].first_count));
        if (curve[i].last > curve[i].first)
            g_string_append_printf(html, " %.2f,%.2f", x_of(axes, curve[i].last),
                                   y_of(axes, (double)curve[i].last_count));
    }
    g_string_append(html, "\"/></svg>\n");
    for (size_t i = 0; i < MIN(page->census->n, page->limit); i++)
        g_string_append_printf(html, "<circle cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"3\"/>\n",
                               x_of(axes, i + 1),
                               y_of(axes, (double)page->census->commonest[i].count));
    g_string_append(html, "</svg></figure>\n");
}

static void add_range(GString *html, uint64_t from, uint64_t to)
{
    g_string_append(html, "<td class=\"n\">");
    mpwc_html_number(html, from);
    if (to != from)
        mpwc_html_number(g_string_append(html, "–"), to);
    g_string_append(html, "</td>");
}

static void add_points(GString *html, const MpwcStretch *curve, size_t n)
{
    g_string_append(html, "<details><summary>The curve's points</summary>\n<table id=\"points\">\n"
                          "<thead><tr><th class=\"n\">places</th><th class=\"n\">counts</th></tr>"
                          "</thead>\n<tbody>\n");
    for (size_t i = 0; i < n; i++) {
        add_range(g_string_append(html, "<tr>"), curve[i].first, curve[i].last);
        add_range(html, curve[i].first_count, curve[i].last_count);
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</tbody>\n</table></details>\n");
}

void mpwc_page_add_curve(GString *html, const MpwcPage *page)
{
    g_autoptr(GArray) stretches = mpwc_census_curve(page->census, page->limit);
    if (stretches->len == 0)
        return;
    const MpwcStretch *curve = &g_array_index(stretches, MpwcStretch, 0);
    const MpwcStretch *rarest = curve + stretches->len - 1;
    g_string_append_printf(html,
                           "<h2>Rank and frequency</h2>\n<p>The %ss from the commonest to the "
                           "rarest, on logarithmic axes. Dots are those of the table. The dashed "
                           "line is Zipf's law: ten times as far down, a tenth of the count.",
                           page->entry);
    if (page->is_whole && rarest->last_count == 1) {
        const uint64_t singles = rarest->last - rarest->first + 1;
        mpwc_html_number(g_string_append(html, " The count is 1 for "), singles);
        mpwc_html_share(g_string_append(html, " of them ("),
                        (double)singles / (double)rarest->last);
        g_string_append(html, ").");
    }
    g_string_append(html, "</p>\n");
    add_plot(html, page, curve, stretches->len);
    add_points(html, curve, stretches->len);
}
