# Turns options.md into the man page. It knows only the Markdown that that page uses.

# A link to another page names its file.
function without_links(text,    link, page) {
    while (match(text, /\[[^][]+\]\([a-z.#-]+\)/)) {
        split(substr(text, RSTART + 1, RLENGTH - 2), link, /\]\(/)
        page = link[2]
        sub(/#.*/, "", page)
        text = substr(text, 1, RSTART - 1) link[1] (page == "" ? "" : " (" page ")") substr(text, RSTART + RLENGTH)
    }
    return text
}

function roff(text,    parts, n, i, out) {
    text = without_links(text)
    if (split(text, parts, "PREFIX") == 2)
        text = parts[1] prefix parts[2]
    gsub(/\\\|/, "|", text)
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    n = split(text, parts, "`")
    for (i = 1; i <= n; i++)
        out = out (i % 2 ? parts[i] : "\\fB" parts[i] "\\fR")
    return "\\&" out
}

function end_block() {
    if (block == "code")
        print ".fi\n.RE"
    block = ""
}

NR == 1 {
    print ".TH MPWC 1 \"\" \"mpwc " version "\"\n.nh\n.ad l"
    print ".SH NAME\nmpwc \\- exact, MPI-parallel word count\n.SH SYNOPSIS"
    next
}
/^$/ { end_block(); next }
/^## / { print ".SH " toupper(substr($0, 4)); next }
/^### / { print ".SS " substr($0, 5); next }
/^- / { print ".IP \\(bu 2\n" roff(substr($0, 3)); block = "list"; next }
block == "list" { print roff(substr($0, 3)); next }
/^    / {
    if (block == "")
        print ".PP\n.RS 2\n.nf"
    block = "code"
    print roff(substr($0, 5))
    next
}
/^\|/ {
    if (block == "table" && $0 !~ /^\|-/) {
        cut = index($0, " | ")
        print ".TP\n" roff(substr($0, 3, cut - 3)) "\n" roff(substr($0, cut + 3, length($0) - cut - 4))
    }
    block = "table"
    next
}
{
    if (block == "")
        print paragraphs++ ? ".PP" : ".SH DESCRIPTION"
    block = "text"
    print roff($0)
}
END { end_block() }
