#include "words/tokenizer.h"

#include "base/paragraphs.h"
#include "words/sentences.h"

struct MpwcTokenizer {
    const MpwcWordRules *rules;
    const MpwcKernel *kernel;
    MpwcSentences *sentences; /* NULL unless they are the spans */
    uint64_t line, span;

    /* The chunk under way. */
    MpwcChunk chunk;
    const uint8_t *text;
    size_t scanned, edge_count;
    size_t sentence_end;
    union {
        uint32_t edges[MPWC_SCAN_EDGES];
        MpwcExtent extents[MPWC_SCAN_EDGES / 2];
    };
    uint64_t lines[MPWC_BATCH_WORDS];
    uint64_t span_numbers[MPWC_BATCH_WORDS];
    uint64_t documents[MPWC_BATCH_WORDS];
};

MpwcTokenizer *mpwc_tokenizer_new(const MpwcWordRules *rules, const MpwcKernel *kernel,
                                  uint64_t first_line, GError **error)
{
    MpwcSentences *sentences = NULL;
    if (rules->span == MPWC_SPAN_SENTENCE &&
        (sentences = mpwc_sentences_new(rules->locale, error)) == NULL)
        return NULL;
    MpwcTokenizer *tokenizer = g_new0(MpwcTokenizer, 1);
    tokenizer->rules = rules;
    tokenizer->kernel = kernel;
    tokenizer->sentences = sentences;
    tokenizer->line = first_line;
    return tokenizer;
}

void mpwc_tokenizer_free(MpwcTokenizer *tokenizer)
{
    g_clear_pointer(&tokenizer->sentences, mpwc_sentences_free);
    g_free(tokenizer);
}

void mpwc_tokenizer_begin(MpwcTokenizer *tokenizer, const MpwcChunk *chunk, const uint8_t *text)
{
    tokenizer->text = text;
    tokenizer->chunk = *chunk;
    tokenizer->scanned = tokenizer->edge_count = tokenizer->sentence_end = 0;
    tokenizer->line++; /* the last line of the chunk before may have had no end */
    if (tokenizer->sentences != NULL)
        mpwc_sentences_begin(tokenizer->sentences, chunk->text);
}

static bool spans_are_lines(const MpwcTokenizer *tokenizer)
{
    const MpwcWordRules *rules = tokenizer->rules;
    return mpwc_rules_join_words(rules) && !mpwc_rules_need_paragraphs(rules) &&
           (rules->span == MPWC_SPAN_LINE || !tokenizer->chunk.is_string);
}

static bool documents_are_lines(const MpwcTokenizer *tokenizer)
{
    return tokenizer->rules->once == MPWC_ONCE_PER_LINE && !tokenizer->chunk.is_string;
}

/* Where the sentence or paragraph under way ends, or else the chunk; or any place past `limit` if
 * the end is past it. */
static size_t find_end(MpwcTokenizer *tokenizer, size_t limit)
{
    const MpwcBytes text = tokenizer->chunk.text;
    if (tokenizer->sentences != NULL) {
        if (tokenizer->sentence_end == tokenizer->scanned)
            tokenizer->sentence_end = mpwc_sentences_next(tokenizer->sentences);
        return tokenizer->sentence_end;
    }
    if (!mpwc_rules_need_paragraphs(tokenizer->rules))
        return text.size;
    const MpwcBytes seen = {text.data, limit};
    const size_t last = mpwc_find_paragraph_end(MPWC_LINE_HAS_TEXT, seen, tokenizer->scanned);
    return MIN(last + 1, text.size);
}

static void fill(uint64_t *values, size_t from, size_t to, uint64_t value)
{
    for (size_t i = from; i < to; i++)
        values[i] = value;
}

/* Returns how many tokens have ended. With `numbers`, notes the span of each there. */
static size_t scan(MpwcTokenizer *tokenizer, uint64_t *numbers)
{
    const MpwcBytes text = {tokenizer->text, tokenizer->chunk.text.size};
    /* A token that was still open comes first. */
    size_t n = tokenizer->edge_count % 2;
    tokenizer->edges[0] = tokenizer->edges[tokenizer->edge_count - n];
    /* A span's end may take an edge that no byte accounts for, so each lowers the limit. */
    for (size_t limit = tokenizer->scanned + MPWC_SCAN_BYTES;
         tokenizer->scanned < MIN(limit, text.size); limit--) {
        const size_t end = find_end(tokenizer, MIN(limit, text.size)), to = MIN(end, limit);
        const size_t first = n / 2;
        n = tokenizer->kernel->scan(text.data, tokenizer->scanned, to,
                                    &tokenizer->rules->delimiters, tokenizer->edges, n);
        if (to == end && n % 2 == 1)
            tokenizer->edges[n++] = (uint32_t)to;
        if (numbers != NULL)
            fill(numbers, first, n / 2, tokenizer->span);
        tokenizer->span += to == end;
        tokenizer->scanned = to;
    }
    tokenizer->edge_count = n;
    return n / 2;
}

MpwcPassage mpwc_tokenizer_next(MpwcTokenizer *tokenizer)
{
    const MpwcChunk *chunk = &tokenizer->chunk;
    const bool by_lines = spans_are_lines(tokenizer);
    uint64_t *numbers =
        mpwc_rules_join_words(tokenizer->rules) && !by_lines ? tokenizer->span_numbers : NULL;
    const size_t from = tokenizer->scanned;
    MpwcBatch tokens = {tokenizer->text, tokenizer->extents, NULL, scan(tokenizer, numbers)};

    if ((by_lines || documents_are_lines(tokenizer)) && from < tokenizer->scanned)
        tokenizer->line = tokenizer->kernel->number_lines(&tokens, from, tokenizer->scanned,
                                                          tokenizer->line, tokenizer->lines);
    if (documents_are_lines(tokenizer)) {
        tokens.values = tokenizer->lines;
    } else if (tokenizer->rules->once != MPWC_ONCE_NEVER) {
        fill(tokenizer->documents, 0, tokens.n, chunk->document);
        tokens.values = tokenizer->documents;
    }
    return (MpwcPassage){tokens, by_lines ? tokenizer->lines : numbers,
                         tokenizer->scanned == chunk->text.size};
}
