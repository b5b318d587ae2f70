#include "archive/members.h"

#include "base/error.h"

struct MpwcMembers {
    const MpwcContainer *container;
    void *walk;
    MpwcMemberFilter filter;
    uint32_t number;
    const char *refusal; /* why the last member cannot be read, or NULL */
    GString *path;
    size_t prefix;   /* of the path: the archive's, and a slash */
    GString *hidden; /* the hidden name that the last member has or lies below */
    /* The hashes of the paths that were chosen. The paths would take ten times the room. */
    GHashTable *seen;
    uint64_t seed;
};

MpwcMembers *mpwc_members_open(const MpwcContainer *container, const MpwcWalkConfig *config,
                               MpwcMemberFilter filter, GError **error)
{
    void *walk = container->open(config, error);
    if (walk == NULL)
        return NULL;
    GString *path = g_string_append_c(g_string_new(config->piece->path), '/');
    MpwcMembers *members = g_new(MpwcMembers, 1);
    *members = (MpwcMembers){container,
                             walk,
                             filter,
                             config->piece->members.before,
                             .path = path,
                             .prefix = path->len,
                             .hidden = g_string_new(NULL),
                             .seen = g_hash_table_new(NULL, NULL),
                             .seed = g_random_int()};
    return members;
}

void mpwc_members_free(MpwcMembers *members)
{
    members->container->close(members->walk);
    g_string_free(members->path, TRUE);
    g_string_free(members->hidden, TRUE);
    g_hash_table_unref(members->seen);
    g_free(members);
}

/* Appends the name without empty steps and ".", as the path at which it would be unpacked. */
static void append_name(GString *path, const char *name)
{
    for (const size_t start = path->len; *name != '\0'; name += *name == '/') {
        const size_t length = strcspn(name, "/");
        if (length > 1 || (length == 1 && *name != '.')) {
            if (path->len > start)
                g_string_append_c(path, '/');
            g_string_append_len(path, name, (gssize)length);
        }
        name += length;
    }
}

/* As in a directory, all that lies below a hidden name counts as that one name. */
static bool hides_anew(MpwcMembers *members, const char *name, size_t length)
{
    if (members->hidden->len == length && memcmp(members->hidden->str, name, length) == 0)
        return false;
    g_string_append_len(g_string_truncate(members->hidden, 0), name, (gssize)length);
    return true;
}

/* Members may have no name, as when 7z packs a pipe. */
static bool was_seen(MpwcMembers *members, const char *name)
{
    const uint64_t hash =
        mpwc_bytes_hash((MpwcBytes){(const uint8_t *)name, strlen(name)}, members->seed);
    return *name != '\0' && !g_hash_table_add(members->seen, GSIZE_TO_POINTER(hash));
}

static const char *refusal_of(const MpwcArchiveEntry *entry)
{
    if (entry->member.kind == MPWC_MEMBER_ENCRYPTED)
        return "it is encrypted; unpack it first";
    if (entry->member.kind == MPWC_MEMBER_CONTINUED)
        return "it is the rest of a file from another volume; unpack the volumes first, with tar "
               "-xM";
    /* Unpacking keeps the last, but a stream's first is counted before that is known. */
    if (entry->repeats)
        return "the archive has an earlier member of this name, which it may be meant to replace; "
               "unpack the archive first";
    return NULL;
}

static MPWC_CHECKED bool judge(MpwcMembers *members, MpwcArchiveEntry *entry,
                               MpwcMemberTally *tally, GError **error)
{
    const char *name = entry->path + members->prefix;
    const MpwcMemberKind kind = entry->member.kind;
    size_t judged = 0;
    const MpwcFate fate = members->filter.judge(members->filter.self, name, &judged);
    if (fate == MPWC_FATE_TOO_DEEP)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s is in a subdirectory, and -D ...input.dir.recursive is false", name);
    const bool hidden = fate == MPWC_FATE_HIDDEN;
    const bool anew = hides_anew(members, name, hidden ? judged : 0);
    entry->may_lead = !hidden || anew;
    entry->chosen =
        fate == MPWC_FATE_READ && kind != MPWC_MEMBER_DIRECTORY && kind != MPWC_MEMBER_LINK;
    entry->repeats = entry->chosen && was_seen(members, name);
    tally->files += entry->chosen;
    tally->hidden += hidden && anew;
    tally->rejected += fate == MPWC_FATE_REJECTED && kind != MPWC_MEMBER_DIRECTORY;
    tally->links += fate == MPWC_FATE_READ && kind == MPWC_MEMBER_LINK;
    return true;
}

MpwcWalk mpwc_members_next(MpwcMembers *members, MpwcArchiveEntry *entry, MpwcMemberTally *tally,
                           GError **error)
{
    *entry = (MpwcArchiveEntry){.number = members->number + 1};
    const MpwcWalk step = members->container->next(members->walk, &entry->member, error);
    if (step != MPWC_WALK_MEMBER)
        return step;
    if (++members->number > MPWC_MEMBERS_LIMIT) {
        mpwc_fail(error, MPWC_ERROR_INPUT, "it has over 2^30 members; make several archives of it");
        return MPWC_WALK_FAILED;
    }
    append_name(g_string_truncate(members->path, members->prefix), entry->member.name);
    entry->path = members->path->str;
    if (!judge(members, entry, tally, error))
        return MPWC_WALK_FAILED;
    members->refusal = refusal_of(entry);
    return MPWC_WALK_MEMBER;
}

typedef struct {
    MpwcStream stream;
    const MpwcMembers *members;
} MemberStream;

static MPWC_CHECKED bool read_member(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    const MpwcMembers *members = ((MemberStream *)stream)->members;
    if (members->refusal != NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "%s, or leave it out with --exclude",
                         members->refusal);
    return members->container->read(members->walk, block, error);
}

static void close_member(G_GNUC_UNUSED MpwcStream *stream)
{
}

MpwcStream *mpwc_members_stream(MpwcMembers *members)
{
    MemberStream *member = g_new(MemberStream, 1);
    *member = (MemberStream){{.read = read_member, .close = close_member}, members};
    return &member->stream;
}
