#include "records/json.h"

#include "records/field_path.h"
#include "records/json_tokens.h"

/* Bounds the survey of a record, which finds its paths for a message. */
#define SURVEYED_NODES 1000

const char mpwc_json_unfinished[] = "the text ends inside a JSON value, so it is truncated";
static const char spare_comma[] = "a JSON value is missing, or a ',' is one too many";

/* How far the reading of a record has come. */
typedef struct {
    size_t text, extents; /* sizes in MpwcStrings */
    MpwcFieldSet found, mistyped;
} Progress;

/* The paths of a query form a tree, so that one pass follows them all. */
typedef struct Node Node;
struct Node {
    MpwcBytes step;
    Node *keys, *each, *sibling;
    MpwcFieldSet fields; /* whose paths end here */

    /* Its last value, which a duplicate key takes back. */
    uint64_t object;
    Progress before, after;
};

struct MpwcJsonQuery {
    Node root;
    GPtrArray *nodes;
    uint64_t objects;      /* that have been read, to tell them apart */
    bool surveys;          /* it takes nothing, but gains a node for each path that it meets */
    MpwcJsonQuery *within; /* the same paths, from each element of an array; may be NULL */
};

static Node *find_key(const Node *parent, MpwcBytes key)
{
    Node *node = parent->keys;
    while (node != NULL && !mpwc_bytes_equal(node->step, key))
        node = node->sibling;
    return node;
}

static Node *ensure_child(MpwcJsonQuery *query, Node *parent, MpwcBytes step)
{
    Node **link = mpwc_step_is_each(step) ? &parent->each : &parent->keys;
    while (*link != NULL && !mpwc_step_is_each(step) && !mpwc_bytes_equal((*link)->step, step))
        link = &(*link)->sibling;
    if (*link == NULL) {
        Node *node = *link = g_malloc0(sizeof *node + step.size);
        if (!mpwc_step_is_each(step))
            node->step = (MpwcBytes){memcpy(node + 1, step.data, step.size), step.size};
        g_ptr_array_add(query->nodes, node);
    }
    return *link;
}

static void add_steps(MpwcJsonQuery *query, const MpwcBytes *steps, size_t n, MpwcFieldSet field)
{
    Node *node = &query->root;
    /* Any path takes each string of an array, so [] is the record, array or element. */
    const bool is_record = n == 1 && mpwc_step_is_each(steps[0]);
    for (size_t i = 0; i < n && !is_record; i++)
        node = ensure_child(query, node, steps[i]);
    node->fields |= field;
}

static void add_path(MpwcJsonQuery *query, const char *text, MpwcFieldSet field, bool of_elements)
{
    g_autoptr(MpwcFieldPath) path = mpwc_field_path_parse(text, NULL);
    g_assert(path != NULL);
    add_steps(query, path->steps, path->n, field);
    if (of_elements && path->n > 1 && mpwc_step_is_each(path->steps[0]))
        add_steps(query, path->steps + 1, path->n - 1, field);
}

bool mpwc_json_check_group(const MpwcFields *fields, GError **error)
{
    if (fields->json_paths->len == 0 || fields->group == NULL)
        return true;
    g_autoptr(MpwcFieldPath) path = mpwc_field_path_parse(fields->group, error);
    for (size_t i = 0; path != NULL && i < path->n; i++) {
        if (mpwc_step_is_each(path->steps[i]))
            return mpwc_fail(error, MPWC_ERROR_USAGE,
                             "--by takes one value from each record, so its path cannot hold []");
    }
    return path != NULL;
}

static void add_field(MpwcJsonQuery *query, const char *text, MpwcFieldSet field, bool of_elements)
{
    add_path(query, text, field, of_elements);
    if (of_elements || g_str_has_prefix(text, "[]"))
        return;
    if (query->within == NULL)
        query->within = mpwc_json_query_new(NULL, false);
    g_autofree char *path = g_strconcat("[].", text, NULL);
    add_path(query->within, path, field, false);
}

MpwcJsonQuery *mpwc_json_query_new(const MpwcFields *fields, bool of_elements)
{
    MpwcJsonQuery *query = g_new0(MpwcJsonQuery, 1);
    query->nodes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; fields != NULL && i < fields->json_paths->len; i++)
        add_field(query, fields->json_paths->pdata[i], mpwc_text_field(i), of_elements);
    if (fields != NULL && fields->group != NULL)
        add_field(query, fields->group, MPWC_GROUP_FIELD, of_elements);
    return query;
}

void mpwc_json_query_free(MpwcJsonQuery *query)
{
    g_clear_pointer(&query->within, mpwc_json_query_free);
    g_ptr_array_unref(query->nodes);
    g_free(query);
}

typedef struct {
    Cursor cursor;
    MpwcJsonQuery *query;
    MpwcStrings *strings;
    MpwcFieldSet found, mistyped;
} Reader;

MPWC_INLINE Progress progress(const Reader *reader)
{
    return (Progress){reader->strings->text.size, reader->strings->extents.size, reader->found,
                      reader->mistyped};
}

static void take_back(Reader *reader, const Node *node)
{
    const Progress *before = &node->before, *after = &node->after;
    MpwcStrings *strings = reader->strings;
    if (after->text > before->text) {
        memset(strings->text.data + before->text, '\n', after->text - before->text);
        memset(strings->extents.data + before->extents, 0, after->extents - before->extents);
    }
    reader->found &= ~(after->found & ~before->found);
    reader->mistyped &= ~(after->mistyped & ~before->mistyped);
    if ((reader->found & MPWC_GROUP_FIELD) == 0)
        strings->group.size = 0;
}

MPWC_INLINE uint8_t *scratch(const Reader *reader)
{
    return reader->strings->text.data + reader->strings->text.size;
}

MPWC_INLINE bool grows(const MpwcJsonQuery *query)
{
    return G_UNLIKELY(query->surveys) && query->nodes->len < SURVEYED_NODES;
}

/* In these, `node` is NULL for a value that lies on no path, and `fields` are those that it is the
 * value of, or an element of that. */
static bool read_value(Reader *reader, Node *node, MpwcFieldSet fields, unsigned depth);

static bool read_member(Reader *reader, Node *parent, uint64_t object, unsigned depth)
{
    Cursor *cursor = &reader->cursor;
    if (!accept_token(cursor, '"'))
        return reject(cursor, peek(cursor) == '}' ? spare_comma : "a JSON key must be a string");
    const uint8_t *key_end = decode_string(cursor, scratch(reader));
    if (key_end == NULL)
        return false;
    if (!accept_token(cursor, ':'))
        return reject(cursor, "a ':' must follow a JSON key");
    const MpwcBytes key = {scratch(reader), (size_t)(key_end - scratch(reader))};
    Node *node = parent == NULL         ? NULL
                 : grows(reader->query) ? ensure_child(reader->query, parent, key)
                                        : find_key(parent, key);
    if (node == NULL)
        return read_value(reader, NULL, 0, depth);
    if (node->object == object)
        take_back(reader, node);
    node->object = object;
    node->before = progress(reader);
    const bool read = read_value(reader, node, node->fields, depth);
    node->after = progress(reader);
    return read;
}

static bool close_container(Cursor *cursor, int closer)
{
    return accept(cursor, closer) || reject(cursor, "a ',' or closing bracket is missing");
}

static bool read_object(Reader *reader, Node *node, MpwcFieldSet fields, unsigned depth)
{
    /* Where another path leads on, either form will do, as in `content` and `content[].text`. */
    reader->mistyped |= node != NULL && node->keys != NULL ? fields & MPWC_GROUP_FIELD : fields;
    if (accept_token(&reader->cursor, '}'))
        return true;
    const uint64_t object = ++reader->query->objects;
    do {
        if (!read_member(reader, node, object, depth))
            return false;
    } while (accept_token(&reader->cursor, ','));
    return close_container(&reader->cursor, '}');
}

static bool read_array(Reader *reader, Node *node, MpwcFieldSet fields, unsigned depth)
{
    reader->mistyped |= fields & MPWC_GROUP_FIELD;
    fields &= ~MPWC_GROUP_FIELD;
    reader->found |= fields;
    if (node != NULL)
        node =
            grows(reader->query) ? ensure_child(reader->query, node, (MpwcBytes){0}) : node->each;
    fields |= node != NULL ? node->fields : 0;
    if (accept_token(&reader->cursor, ']'))
        return true;
    do {
        if (!read_value(reader, node, fields, depth))
            return false;
    } while (accept_token(&reader->cursor, ','));
    return close_container(&reader->cursor, ']');
}

static void set_group(Reader *reader, const uint8_t *start, const uint8_t *end)
{
    reader->strings->group.size = 0;
    mpwc_buffer_append(&reader->strings->group, start, (size_t)(end - start));
    reader->found |= MPWC_GROUP_FIELD;
}

static bool read_string(Reader *reader, Node *node, MpwcFieldSet fields)
{
    uint8_t *end = decode_string(&reader->cursor, scratch(reader));
    if (end == NULL)
        return false;
    if (fields & MPWC_GROUP_FIELD)
        set_group(reader, scratch(reader), end);
    if (fields & ~MPWC_GROUP_FIELD)
        mpwc_strings_keep(reader->strings, end);
    if (G_UNLIKELY(reader->query->surveys) && node != NULL)
        node->fields = mpwc_text_field(0);
    reader->found |= fields;
    return true;
}

static bool read_literal(Reader *reader, MpwcFieldSet fields)
{
    Cursor *cursor = &reader->cursor;
    const uint8_t *start = cursor->at;
    if (accept_word(cursor, "null"))
        return true;
    if (!accept_word(cursor, "true") && !accept_word(cursor, "false") &&
        !accept_word(cursor, "NaN") && !accept_number(cursor))
        return reject(cursor, cursor->at == start && peek(cursor) == ']' ? spare_comma
                                                                         : "this is not JSON");
    if (fields & MPWC_GROUP_FIELD)
        set_group(reader, start, cursor->at);
    reader->mistyped |= fields & ~MPWC_GROUP_FIELD;
    return true;
}

static bool read_value(Reader *reader, Node *node, MpwcFieldSet fields, unsigned depth)
{
    Cursor *cursor = &reader->cursor;
    if (accept_token(cursor, '"'))
        return read_string(reader, node, fields);
    const int opener = peek(cursor);
    if (opener != '{' && opener != '[')
        return read_literal(reader, fields);
    if (depth == MPWC_JSON_DEPTH_LIMIT)
        return reject(cursor,
                      "the JSON is nested more than " G_STRINGIFY(MPWC_JSON_DEPTH_LIMIT) " deep");
    cursor->at++;
    return opener == '{' ? read_object(reader, node, fields, depth + 1)
                         : read_array(reader, node, fields, depth + 1);
}

MpwcJsonResult mpwc_json_read(MpwcJsonQuery *query, MpwcBytes text, bool one_line,
                              MpwcStrings *strings)
{
    mpwc_strings_reserve(strings, text);
    Reader reader = {{text.data, text.data + text.size, one_line}, query, strings};
    read_value(&reader, &query->root, query->root.fields, 0);
    const char *type_error = reader.mistyped == 0 ? NULL
                             : reader.mistyped == MPWC_GROUP_FIELD
                                 ? "the field of --by is not a string, a number or a boolean"
                                 : "the field is not a string";
    return (MpwcJsonResult){reader.cursor.why, type_error, (size_t)(reader.cursor.at - text.data),
                            reader.found};
}

bool mpwc_json_holds_records(MpwcJsonQuery *query, MpwcBytes array)
{
    if (query->within == NULL)
        return false;
    g_auto(MpwcStrings) strings = {0};
    const MpwcJsonResult result = mpwc_json_read(query->within, array, false, &strings);
    return result.found != 0 || result.type_error != NULL;
}

MpwcJsonResult mpwc_json_check(MpwcBytes text, bool one_line)
{
    g_autoptr(MpwcJsonQuery) query = mpwc_json_query_new(NULL, false);
    g_auto(MpwcStrings) strings = {0};
    return mpwc_json_read(query, text, one_line, &strings);
}

char *mpwc_json_scalar(MpwcBytes text, const char *path)
{
    g_autoptr(MpwcJsonQuery) query = mpwc_json_query_new(NULL, false);
    g_auto(MpwcStrings) strings = {0};
    add_path(query, path, MPWC_GROUP_FIELD, false);
    const MpwcJsonResult result = mpwc_json_read(query, text, false, &strings);
    Cursor after = {text.data + result.size, text.data + text.size};
    skip_space(&after);
    return result.syntax_error == NULL && peek(&after) == JSON_END && strings.group.size > 0
               ? g_strndup((const char *)strings.group.data, strings.group.size)
               : g_strdup("");
}

static void list_paths(const Node *node, GString *path, GString *list)
{
    if (node->fields != 0 && list->len < MPWC_LISTED_BYTES)
        g_string_append_printf(list, "%s'%.*s'", list->len > 0 ? ", " : "", MPWC_LISTED_BYTES,
                               path->len > 0 ? path->str : "[]");
    const size_t length = path->len;
    const Node *const children[] = {node->keys, node->each};
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++) {
        for (const Node *child = children[i]; child != NULL; child = child->sibling) {
            mpwc_field_path_append(path, child->step);
            list_paths(child, path, list);
            g_string_truncate(path, length);
        }
    }
}

char *mpwc_json_paths_to_text(MpwcBytes text)
{
    g_autoptr(MpwcJsonQuery) query = mpwc_json_query_new(NULL, false);
    g_auto(MpwcStrings) strings = {0};
    query->surveys = true;
    mpwc_json_read(query, text, false, &strings);
    g_autoptr(GString) path = g_string_new(NULL);
    GString *list = g_string_new(NULL);
    list_paths(&query->root, path, list);
    return g_string_free(list, FALSE);
}
