#include "plan/selection.h"

#include "input/layout.h"
#include "plan/glob.h"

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

MpwcVerdict mpwc_selection_judge_path(const MpwcSelection *selection, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", 0);
    MpwcVerdict verdict = MPWC_NAME_CHOSEN;
    for (char **name = names; *name != NULL; name++) {
        if (**name == '\0' || g_str_equal(*name, ".") || g_str_equal(*name, ".."))
            continue;
        verdict = mpwc_selection_judge_name(selection, *name);
        if (verdict != MPWC_NAME_CHOSEN && verdict != MPWC_NAME_NOT_INCLUDED)
            break;
    }
    return verdict;
}
