#include "views/ranks/RanksView.h"

#include "model/ranks/RankTables.h"
#include "views/ranks/TrafficMatrix.h"

namespace calor {

RanksView::RanksView(Exploration& exploration)
    : FiguresView(exploration, "rank", RankTables::titles,
                  {{"Compute", 1}, {"Waiting for others", 2}, {"Other MPI", ModuleColors::slotCount}},
                  Qt::Horizontal)
    , m_matrix(new TrafficMatrix)
{
    m_matrix->hide();
    addBesideTable(m_matrix);
}

/// The ranks that are not selected stay in sight, to compare with and to choose from.
RanksView::Outline RanksView::outlineOf(const Slice& slice)
{
    const Profile& profile = *slice.profile;
    const Selection all{.time = slice.selection.time, .hosts = slice.selection.hosts};
    const std::vector<std::int32_t>& chosen = slice.selection.ranks;
    const Balance balance = Balance::of(profile, all);
    Outline outline{describe(profile, balance, Causes::of(profile, all)), {}, balance.unit};
    for (const Balance::Rank& rank : balance.ranks)
        outline.bars.push_back({fmt::format("rank {}", rank.number),
                                fmt::format("Rank {} on {}", rank.number, profile.hosts[rank.host].name),
                                {rank.compute, rank.waiting, rank.mpi - rank.waiting},
                                rank.number,
                                !chosen.empty() && std::ranges::count(chosen, rank.number) == 0});
    return outline;
}

void RanksView::refresh()
{
    const Profile& profile = exploration().profile();
    const bool isOnlyOpenMp = !profile.teamParts.empty()
        && std::ranges::none_of(profile.processes,
                                [](const Process& process) { return process.rank.has_value(); });
    tabs().setVisible(!isOnlyOpenMp);
    // It opens on what has most to say.
    if (!m_hasChosenKind && (!profile.mpiCalls.empty() || !profile.teamParts.empty())) {
        using enum RankTables::Kind;
        m_hasChosenKind = true;
        const RankTables::Kind ofMpi = profile.mpiWaits.empty() ? Calls : Causes;
        tabs().setCurrentIndex(static_cast<int>(profile.mpiCalls.empty() ? OpenMp : ofMpi));
    }
    m_balancing.start([slice = exploration().slice()] { return outlineOf(*slice); },
                      [this](Outline outline) { showOutline(std::move(outline)); });
    refreshTable();
}

void RanksView::refreshTable()
{
    m_listing.start(
        [slice = exploration().slice(), kind = static_cast<RankTables::Kind>(tabs().currentIndex())] {
            return std::pair(RankTables::of(*slice, kind),
                             kind == RankTables::Kind::Messages
                                 ? Traffic::of(*slice->profile, slice->selection).pairs
                                 : std::vector<Traffic::Pair>());
        },
        [this](std::pair<FigureTable, std::vector<Traffic::Pair>> found) {
            m_matrix->setVisible(!found.second.empty());
            int highestRank = 0;
            for (const Process& process : exploration().profile().processes)
                highestRank = std::max(highestRank, process.rank.value_or(0));
            m_matrix->setPairs(std::move(found.second), highestRank);
            showTable(std::move(found.first));
        });
}

} // namespace calor

#include "moc_RanksView.cpp"
