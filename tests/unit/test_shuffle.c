#include "cluster.h"
#include "unit.h"

#include "shuffle/exchange.h"
#include "shuffle/relay.h"

#define MOST_RANKS 7
#define MOST_TURNS 10000000

typedef struct {
    MpwcExchange *exchange;
    MpwcHeartbeat heartbeat;
    size_t to_put;
    MpwcStatus status;
    GArray *due, *got;
} Member;

typedef struct {
    GRand *random;
    Cluster *cluster;
    uint32_t ranks;
    Member members[MOST_RANKS];
} Team;

static Team team_new(guint32 seed, uint32_t ranks, size_t outbox_bytes)
{
    Team team = {g_rand_new_with_seed(seed), .ranks = ranks};
    team.cluster = cluster_new(ranks, team.random);
    for (uint32_t i = 0; i < ranks; i++) {
        MpwcTransport *transport = cluster_transport(team.cluster, i);
        team.members[i] = (Member){mpwc_exchange_new(transport, outbox_bytes),
                                   {transport, cluster_mail(team.cluster, i)},
                                   .due = records_new(),
                                   .got = records_new()};
    }
    return team;
}

static void team_clear(Team *team)
{
    for (Member *member = team->members; member < team->members + team->ranks; member++) {
        mpwc_exchange_free(member->exchange);
        g_array_unref(member->due);
        g_array_unref(member->got);
    }
    cluster_free(team->cluster);
    g_rand_free(team->random);
}

static void keep(Member *member, const MpwcRecord *records, size_t n)
{
    for (size_t i = 0; i < n; i++)
        records_add(member->got, records[i].word, records[i].count);
}

static void put_some(Team *team, Member *member)
{
    MpwcRecord records[5];
    uint32_t ranks[G_N_ELEMENTS(records)];
    size_t n = MIN(member->to_put, G_N_ELEMENTS(records));
    for (size_t i = 0; i < n; i++) {
        records[i] = (MpwcRecord){random_word(team->random), 1 + below(team->random, 400)};
        ranks[i] = (uint32_t)below(team->random, team->ranks);
        records_add(team->members[ranks[i]].due, records[i].word, records[i].count);
    }
    member->to_put -= n;
    keep(member, records, mpwc_exchange_put(member->exchange, records, ranks, n));
}

/* As the job loop does. */
static void take_turn(Team *team, Member *member)
{
    MpwcRecord records[MPWC_RECORD_BATCH];
    if (!member->status.failed && !member->heartbeat.heard.failed && !member->status.spilling) {
        keep(member, records, mpwc_exchange_take(member->exchange, records));
        if (mpwc_exchange_has_room(member->exchange))
            put_some(team, member);
    }
    member->status.busy = member->to_put > 0;
    mpwc_exchange_poll(member->exchange, &member->heartbeat, member->status);
}

/* Ranks take turns at random, and spill now and then, until all have heard that it is over. */
static void run_to_the_end(Team *team)
{
    size_t turns = 0;
    for (uint32_t over = 0; over < team->ranks && turns < MOST_TURNS; turns++) {
        Member *member = &team->members[below(team->random, team->ranks)];
        if (member->heartbeat.over)
            continue;
        member->status.spilling = below(team->random, member->status.spilling ? 5 : 50) == 0
                                      ? !member->status.spilling
                                      : member->status.spilling;
        take_turn(team, member);
        over += member->heartbeat.over;
    }
    CU_ASSERT_FATAL(turns < MOST_TURNS);
}

static void every_record_arrives_once(void)
{
    const size_t outboxes[] = {7, 37, 1000, 100000};
    for (guint32 seed = 0; seed < 28; seed++) {
        Team team = team_new(seed, 1 + seed % MOST_RANKS, outboxes[seed % G_N_ELEMENTS(outboxes)]);
        for (uint32_t i = 0; i < team.ranks; i++)
            team.members[i].to_put = below(team.random, 3) * 100;
        run_to_the_end(&team);
        for (Member *member = team.members; member < team.members + team.ranks; member++) {
            CU_ASSERT_EQUAL(member->got->len, member->due->len);
            records_sort_and_sum(member->got);
            records_sort_and_sum(member->due);
            CU_ASSERT(records_equal(member->got, member->due));
        }
        team_clear(&team);
    }
}

static void one_rank_drains_while_the_others_are_still_busy(void)
{
    Team team = team_new(1, 3, 1000);
    team.members[0].to_put = 2000;
    for (size_t turn = 0; turn < MOST_TURNS && team.members[0].to_put > 0; turn++) {
        take_turn(&team, &team.members[0]);
        for (Member *member = team.members + 1; member < team.members + 3; member++) {
            MpwcRecord records[MPWC_RECORD_BATCH];
            keep(member, records, mpwc_exchange_take(member->exchange, records));
            mpwc_exchange_poll(member->exchange, &member->heartbeat, (MpwcStatus){.busy = 1});
        }
    }
    CU_ASSERT(team.members[0].to_put == 0 && team.members[1].got->len > 600);
    run_to_the_end(&team);
    team_clear(&team);
}

static void a_failure_reaches_all_and_leaves_no_mail(void)
{
    for (guint32 seed = 0; seed < 40; seed++) {
        Team team = team_new(seed, 2 + seed % 5, 100);
        for (uint32_t i = 0; i < team.ranks; i++) {
            team.members[i].to_put = SIZE_MAX;
            mpwc_mail_signal(cluster_mail(team.cluster, i), (i + seed) % team.ranks, MPWC_TAG_TEXT);
        }
        for (size_t turn = 0; turn < 9 * seed; turn++)
            take_turn(&team, &team.members[below(team.random, team.ranks)]);
        team.members[seed % team.ranks].status.failed = 1;
        run_to_the_end(&team);
        for (uint32_t i = 0; i < team.ranks; i++)
            CU_ASSERT(team.members[i].heartbeat.heard.failed > 0);
        team_clear(&team);
    }
}

static uint32_t rank_of(MpwcRouter router, MpwcRecord record)
{
    uint32_t rank;
    router.route(router.self, &record, 1, &rank);
    return rank;
}

static void a_word_goes_to_the_owner_of_its_part(void)
{
    /* Hadoop's hashes of these are 128, 98238801 and 2147482631. */
    g_autoptr(MpwcDivision) division =
        mpwc_division_new(&(MpwcDivisionConfig){every_kernel()[0], {3, 10, 3}, .hashed = true});
    MpwcRouter router = mpwc_division_router(division);
    CU_ASSERT_EQUAL(rank_of(router, (MpwcRecord){TEXT("a"), 1}), 8 % 3);
    CU_ASSERT_EQUAL(rank_of(router, (MpwcRecord){TEXT("Hello"), 1}), 1);
    CU_ASSERT_EQUAL(rank_of(router, (MpwcRecord){TEXT("\u00E9"), 1}), 1);
}

static void words_that_collide_for_hadoop_still_spread_evenly(void)
{
    size_t got[5] = {0};
    for (uint32_t bits = 0; bits < 4096; bits++) {
        char word[24];
        for (size_t i = 0; i < sizeof word; i++)
            word[i] = (bits >> i / 2 & 1 ? "Aa" : "BB")[i % 2];
        got[rank_of(mpwc_route_evenly(&(uint32_t){5}),
                    (MpwcRecord){padded(word, sizeof word), 1})]++;
    }
    for (size_t rank = 0; rank < 5; rank++)
        CU_ASSERT(got[rank] > 700 && got[rank] < 950);
}

static int by_falling_count(gconstpointer left, gconstpointer right)
{
    const MpwcRecord *a = left, *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

/* Distinct words in order, many of which share more than a key's eight bytes. */
static GArray *sorted_records(GRand *random, MpwcOrderKind order)
{
    GArray *records = records_new();
    for (size_t i = 0; i < 5000; i++)
        records_add(records,
                    i % 2 ? random_text(random, 1 + i % 40,
                                        "\xFF"
                                        "a",
                                        2)
                          : random_text(random, 6, "abcdefgh", 8),
                    i % 5 > 0 ? 1 : 1 + below(random, 600));
    records_sort_and_sum(records);
    if (order == MPWC_BY_COUNT)
        g_array_sort(records, by_falling_count); /* stable */
    return records;
}

static MpwcDivision *divide(const GArray *records, MpwcDivisionConfig config)
{
    MpwcDivision *division = mpwc_division_new(&config);
    g_auto(MpwcBuffer) sample = {0};
    g_auto(MpwcBuffer) splitters = {0};
    MpwcRecordSink sampler = mpwc_ranges_sampler(&sample);
    CU_ASSERT(sampler.take(sampler.self, (const MpwcRecord *)records->data, records->len, NULL));
    CU_ASSERT(mpwc_division_needs_splitters(division));
    mpwc_division_choose(division, mpwc_buffer_bytes(&sample), &splitters);
    mpwc_division_adopt(division, mpwc_buffer_bytes(&splitters));
    return division;
}

static void check_ordered_division(MpwcOrderKind order, MpwcRoster roster)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(roster.ranks);
    g_autoptr(GArray) records = sorted_records(random, order);
    g_autoptr(MpwcDivision) division =
        divide(records, (MpwcDivisionConfig){every_kernel()[0], roster, false, order});
    size_t got[MOST_RANKS] = {0};
    uint64_t last = 0;
    for (guint i = 0; i < records->len; i++) {
        const MpwcRecord *record = &g_array_index(records, MpwcRecord, i);
        uint32_t rank = rank_of(mpwc_division_router(division), *record), segment;
        MpwcTeam team = mpwc_team_of(roster, rank);
        mpwc_division_find(division, record, 1, &segment);
        uint64_t place = (uint64_t)team.index << 32 | segment;
        CU_ASSERT(place >= last && mpwc_division_reducer(team, segment) == rank);
        CU_ASSERT((i + 1) * roster.parts >= team.first_part * records->len &&
                  i * roster.parts <= team.end_part * records->len);
        last = place;
        got[rank]++;
    }
    for (uint32_t rank = 0; rank < roster.ranks; rank++)
        CU_ASSERT(got[rank] > records->len / roster.ranks / 3);
}

static void ranges_are_in_order_and_every_rank_has_some(void)
{
    for (uint32_t ranks = 2; ranks <= MOST_RANKS; ranks++) {
        for (uint32_t parts = 1; parts < 10; parts += 2)
            check_ordered_division(ranks % 2 ? MPWC_BY_COUNT : MPWC_BY_WORD,
                                   (MpwcRoster){ranks, parts, MIN(ranks, parts)});
    }
}

static void teams_cover_all_ranks_and_parts(void)
{
    for (uint32_t ranks = 1; ranks < 20; ranks++) {
        for (uint32_t parts = 1; parts < 20; parts++) {
            MpwcTeam last = {0};
            for (uint32_t rank = 0; rank < ranks; rank = last.end_rank) {
                MpwcTeam team = mpwc_team_of((MpwcRoster){ranks, parts, MIN(ranks, parts)}, rank);
                CU_ASSERT_FATAL(team.first_rank == rank && team.end_rank > rank);
                CU_ASSERT(team.first_part == last.end_part && team.end_part > team.first_part);
                last = team;
            }
            CU_ASSERT(last.end_rank == ranks && last.end_part == parts);
        }
    }
}

static void the_writer_gets_the_segments_in_order(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Cluster) cluster = cluster_new(4, random);
    const MpwcTeam team = {.first_rank = 1, .end_rank = 4};
    g_autoptr(GString) due = g_string_new(NULL), got = g_string_new(NULL);
    g_auto(MpwcBuffer) text = {0};
    for (uint32_t segment = 0; segment < 50; segment++) {
        for (size_t messages = below(random, 3); messages > 0; messages--) {
            g_autofree char *line = g_strdup_printf("%u.%zu\n", segment, messages);
            g_string_append(due, line);
            mpwc_buffer_append(&text, line, strlen(line));
            mpwc_relay_send(cluster_mail(cluster, mpwc_division_reducer(team, segment)), team,
                            &text, segment, 1);
        }
    }
    for (uint32_t rank = 1; rank < 4; rank++)
        mpwc_relay_end(cluster_mail(cluster, rank), team);
    g_autoptr(MpwcCollector) collector = mpwc_collector_new(cluster_mail(cluster, 1), team, 50);
    for (size_t turn = 0; turn < MOST_TURNS && !mpwc_collector_is_done(collector); turn++) {
        MpwcRelayed lines;
        if (mpwc_collector_next(collector, &lines))
            g_string_append_len(got, (const char *)lines.text.data, (gssize)lines.text.size);
    }
    CU_ASSERT(mpwc_collector_is_done(collector) && g_string_equal(got, due));
}

CU_TestInfo shuffle_tests[] = {
    TEST(every_record_arrives_once),
    TEST(one_rank_drains_while_the_others_are_still_busy),
    TEST(a_failure_reaches_all_and_leaves_no_mail),
    TEST(a_word_goes_to_the_owner_of_its_part),
    TEST(words_that_collide_for_hadoop_still_spread_evenly),
    TEST(ranges_are_in_order_and_every_rank_has_some),
    TEST(teams_cover_all_ranks_and_parts),
    TEST(the_writer_gets_the_segments_in_order),
    CU_TEST_INFO_NULL,
};
