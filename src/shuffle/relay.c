#include "shuffle/relay.h"

#define END UINT32_MAX

/* Follows the lines in a message. */
typedef struct {
    uint64_t segment, n;
} Label;

typedef struct {
    MpwcBuffer text;
    Label label;
    bool waiting; /* to be given */
} Head;

struct MpwcCollector {
    MpwcMail *mail;
    MpwcTeam team;
    Head *heads;
    /* A segment is complete when its reducer has sent something later. After the segments, each
     * rank has one more turn, for its end. */
    uint32_t turn, segments, ranks;
};

void mpwc_relay_send(MpwcMail *mail, MpwcTeam team, MpwcBuffer *text, uint32_t segment, uint64_t n)
{
    mpwc_buffer_append(text, &(Label){segment, n}, sizeof(Label));
    mpwc_mail_send(mail, team.first_rank, MPWC_TAG_LINES, text);
}

void mpwc_relay_end(MpwcMail *mail, MpwcTeam team)
{
    mpwc_mail_signal(mail, team.first_rank, MPWC_TAG_LINES);
}

MpwcCollector *mpwc_collector_new(MpwcMail *mail, MpwcTeam team, uint32_t segments)
{
    const uint32_t ranks = team.end_rank - team.first_rank;
    MpwcCollector *collector = g_new(MpwcCollector, 1);
    *collector = (MpwcCollector){mail, team, g_new0(Head, ranks), 0, segments, ranks};
    return collector;
}

void mpwc_collector_free(MpwcCollector *collector)
{
    for (uint32_t i = 0; i < collector->ranks; i++)
        mpwc_buffer_clear(&collector->heads[i].text);
    g_free(collector->heads);
    g_free(collector);
}

static bool receive(MpwcMail *mail, uint32_t from, Head *head)
{
    if (!mpwc_mail_receive(mail, &from, MPWC_TAG_LINES, &head->text))
        return false;
    head->label = (Label){END};
    if (head->text.size > 0)
        mpwc_buffer_pop(&head->text, &head->label, sizeof head->label);
    return head->waiting = true;
}

bool mpwc_collector_next(MpwcCollector *collector, MpwcRelayed *lines)
{
    const MpwcTeam team = collector->team;
    for (; !mpwc_collector_is_done(collector); collector->turn++) {
        const uint32_t turn = collector->turn;
        uint32_t from = turn < collector->segments ? mpwc_division_reducer(team, turn)
                                                   : team.first_rank + turn - collector->segments;
        Head *head = &collector->heads[from - team.first_rank];
        if (!head->waiting && !receive(collector->mail, from, head))
            return false;
        g_assert(head->label.segment >= turn);
        if (head->label.segment == turn) {
            *lines = (MpwcRelayed){mpwc_buffer_bytes(&head->text), turn, head->label.n};
            head->waiting = false;
            return true;
        }
    }
    return false;
}

bool mpwc_collector_is_done(const MpwcCollector *collector)
{
    return collector->turn == collector->segments + collector->ranks;
}
