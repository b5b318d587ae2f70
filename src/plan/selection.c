#include "plan/selection.h"

#include "plan/glob.h"
#include "result/layout.h"

MpwcVerdict mpwc_selection_judge_match(const MpwcSelection *selection, const char *name)
{
    if (name[0] != '_' && name[0] != '.')
        return MPWC_NAME_CHOSEN;
    if (g_str_has_prefix(name, MPWC_STAGING_PREFIX) ||
        (selection->merging && mpwc_is_marker_name(name)))
        return MPWC_NAME_RESERVED;
    return selection->hidden ? MPWC_NAME_CHOSEN : MPWC_NAME_HIDDEN;
}

static bool matches_any(const GPtrArray *patterns, const char *name)
{
    for (guint i = 0; i < patterns->len; i++) {
        if (mpwc_glob_matches(patterns->pdata[i], name))
            return true;
    }
    return false;
}

MpwcVerdict mpwc_selection_judge_name(const MpwcSelection *selection, const char *name)
{
    MpwcVerdict verdict = mpwc_selection_judge_match(selection, name);
    if (verdict != MPWC_NAME_CHOSEN)
        return verdict;
    if (matches_any(selection->exclude, name))
        return MPWC_NAME_EXCLUDED;
    return selection->include->len == 0 || matches_any(selection->include, name)
               ? MPWC_NAME_CHOSEN
               : MPWC_NAME_NOT_INCLUDED;
}

/* Sets *judged to where the name that decided ends. */
static MpwcVerdict judge_steps(const MpwcSelection *selection, const char *path, size_t *judged)
{
    g_autofree char *names = g_strdup(path);
    MpwcVerdict verdict = MPWC_NAME_CHOSEN;
    for (char *rest = names, *name; (name = strsep(&rest, "/")) != NULL;) {
        if (*name == '\0' || g_str_equal(name, ".") || g_str_equal(name, ".."))
            continue;
        verdict = mpwc_selection_judge_name(selection, name);
        *judged = (size_t)(name - names) + strlen(name);
        if (verdict != MPWC_NAME_CHOSEN && verdict != MPWC_NAME_NOT_INCLUDED)
            break;
    }
    return verdict;
}

MpwcVerdict mpwc_selection_judge_path(const MpwcSelection *selection, const char *path)
{
    size_t judged;
    return judge_steps(selection, path, &judged);
}

static MpwcFate judge_member(const void *self, const char *path, size_t *judged)
{
    static const MpwcFate fates[] = {
        [MPWC_NAME_CHOSEN] = MPWC_FATE_READ,           [MPWC_NAME_RESERVED] = MPWC_FATE_IGNORED,
        [MPWC_NAME_HIDDEN] = MPWC_FATE_HIDDEN,         [MPWC_NAME_EXCLUDED] = MPWC_FATE_REJECTED,
        [MPWC_NAME_NOT_INCLUDED] = MPWC_FATE_REJECTED,
    };
    const MpwcSelection *selection = self;
    const MpwcVerdict verdict = judge_steps(selection, path, judged);
    if (selection->subdirs == MPWC_SUBDIRS_ENTER || memchr(path, '/', *judged) == NULL)
        return fates[verdict];
    return selection->subdirs == MPWC_SUBDIRS_IGNORE ? MPWC_FATE_IGNORED : MPWC_FATE_TOO_DEEP;
}

MpwcMemberFilter mpwc_selection_filter(const MpwcSelection *selection)
{
    return (MpwcMemberFilter){judge_member, selection};
}

const char *mpwc_selection_culprit(const MpwcSelection *selection)
{
    return selection->exclude->len == 0   ? "--include leaves"
           : selection->include->len == 0 ? "--exclude leaves"
                                          : "--include and --exclude leave";
}
