#include "report/html.h"

#include "base/message.h"

/* Joiners and tags are invisible too, but they spell words and emoji. */
static bool is_hidden(gunichar c)
{
    const bool spells = c == 0x200C || c == 0x200D || c >= 0xE0000;
    return mpwc_is_unsafe(c) || (g_unichar_type(c) == G_UNICODE_FORMAT && !spells);
}

/* Returns how many bytes it took. */
static size_t append_character(GString *html, MpwcBytes text)
{
    const uint8_t lead = text.data[0];
    const gunichar c =
        lead < 0x80 ? lead : g_utf8_get_char_validated((const char *)text.data, (gssize)text.size);
    if (!g_unichar_validate(c)) {
        g_string_append_printf(html, "<kbd>\\x%02x</kbd>", lead);
        return 1;
    }
    if (is_hidden(c))
        g_string_append_printf(html, "<kbd>U+%04X</kbd>", c);
    else if (c == '<' || c == '>' || c == '&')
        g_string_append(html, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
    else
        g_string_append_unichar(html, c);
    return (size_t)g_utf8_skip[lead];
}

void mpwc_html_text(GString *html, MpwcBytes text, size_t most)
{
    g_string_append(html, "<bdi>");
    for (size_t shown = 0; text.size > 0 && shown < most; shown++)
        text = mpwc_bytes_after(text, append_character(html, text));
    g_string_append(html, text.size > 0 ? "<i>…</i></bdi>" : "</bdi>");
}

void mpwc_html_string(GString *html, const char *text)
{
    mpwc_html_text(html, mpwc_bytes_of(text), SIZE_MAX);
}

void mpwc_html_number(GString *html, uint64_t number)
{
    g_autofree char *text = mpwc_format_number(number);
    g_string_append(html, text);
}

void mpwc_html_share(GString *html, double share)
{
    const double percent = 100 * share;
    if (percent > 0 && percent < 0.01)
        g_string_append(html, "&lt;0.01%");
    else
        g_string_append_printf(html, "%.*f%%", percent < 10 ? 2 : percent < 100 ? 1 : 0, percent);
}

/* The phases have Okabe and Ito's colours, which the colour-blind can tell apart. */
const char mpwc_html_style[] =
    ":root{color-scheme:light dark;--ink:#1c2430;--soft:#5b6675;--line:#dde2e8;--paper:#fff;"
    "--panel:#f4f6f9;--accent:#0072b2;--mark:#b34700;--idle:#d3d9e0}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--ink:#e6eaf0;--soft:#9ba7b6;"
    "--line:#303945;--paper:#14181e;--panel:#1d232c;--accent:#56b4e9;--mark:#f0a35e;"
    "--idle:#414b59}}\n"
    "*{box-sizing:border-box;print-color-adjust:exact}\n"
    "body{max-width:58rem;margin:0 auto;padding:2rem 1rem;background:var(--paper);"
    "color:var(--ink);font:16px/1.5 system-ui,'Noto Sans',sans-serif;overflow-wrap:anywhere}\n"
    "h1{font-size:1.9rem;line-height:1.2;margin:0 0 1rem}\n"
    "h2{font-size:1.25rem;margin:2.5rem 0 .25rem;break-after:avoid}\n"
    "p{margin:.25rem 0 1rem;color:var(--soft)}\n"
    "pre{margin:0;padding:.75rem 1rem;max-height:11rem;overflow:auto;white-space:pre-wrap;"
    "background:var(--panel);border-radius:6px;font-size:.875rem}\n"
    "kbd{margin:0 1px;padding:0 3px;border:1px solid;border-radius:3px;color:var(--mark);"
    "font-size:.7em;white-space:nowrap;display:inline-block;direction:ltr}\n"
    "i{color:var(--mark);font-style:normal}\n"
    "dl{display:flex;flex-wrap:wrap;gap:.75rem 2.5rem;margin:1.25rem 0}\n"
    "dt{color:var(--soft);font-size:.875rem}dd{margin:0}\n"
    "#totals dd{font-size:1.4rem;font-weight:600}\n"
    "#notes{margin:0;padding:.5rem 1rem .5rem 2rem;border-left:4px solid var(--mark);"
    "background:var(--panel);font-size:.9rem}\n"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th{color:var(--soft);font-size:.8rem;font-weight:400;border-bottom:1px solid var(--line);"
    "white-space:nowrap}\n"
    "th,td{padding:.1rem .5rem;text-align:left}tr{break-inside:avoid}\n"
    ".n{width:1%;text-align:right;white-space:nowrap}.soft{color:var(--soft)}\n"
    ".word bdi{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:3;"
    "overflow:hidden;white-space:pre-wrap}.word.soft{width:25%}.bar{width:35%}\n"
    "#commonest tbody tr:nth-child(even){background:var(--panel)}\n"
    "svg{display:block;width:100%;overflow:visible}\n"
    ".bar svg{height:.8rem;fill:var(--accent)}\n"
    "figure{margin:1.5rem 1.25rem 3.5rem 4rem;break-inside:avoid}\n"
    "figure>svg{height:22rem}text{font-size:.8rem;fill:var(--soft)}\n"
    ".grid{stroke:var(--line)}circle{fill:var(--accent)}\n"
    "path{fill:none;stroke:var(--accent);stroke-width:2.5;stroke-linejoin:round;"
    "vector-effect:non-scaling-stroke}\n"
    ".zipf{stroke:var(--mark);stroke-width:1.5;stroke-dasharray:6 5}\n"
    "summary{color:var(--soft);cursor:pointer;font-size:.9rem}\n"
    "details table{width:auto;font-size:.85rem}\n"
    "#legend{display:flex;flex-wrap:wrap;gap:.25rem 1.25rem;margin:0 0 .75rem;padding:0;"
    "font-size:.875rem}\n"
    "#legend li{display:flex;align-items:center;gap:.4rem}#legend svg{width:.8rem;height:.8rem}\n"
    "#ranks .bar{width:auto}#ranks .bar svg{height:1.25rem}#ranks td{font-size:.875rem}\n"
    "#ranks .host{max-width:12rem;overflow:hidden;text-overflow:ellipsis;text-align:left}\n"
    "#ranks.many td{font-size:.7rem;line-height:1.15;padding-block:0}\n"
    "#ranks.many .bar svg{height:.65rem}\n"
    ".plan{fill:#cc79a7}.count{fill:#0072b2}.shuffle{fill:#e69f00}.write{fill:#009e73}"
    ".wait{fill:var(--idle)}\n"
    "footer{margin-top:2.5rem;border-top:1px solid var(--line);font-size:.875rem}\n"
    "@media (max-width:36rem){body{font-size:14px}th,td{padding-inline:.25rem}"
    ".wide{display:none}#commonest .bar{width:20%}#ranks .host{max-width:5rem}"
    "dl{column-gap:1.5rem}figure>svg{height:15rem}}\n"
    "@media print{pre{max-height:none}details{display:none}}\n";
