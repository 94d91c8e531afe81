#include "views/devices/DevicesView.h"

#include "model/devices/DeviceTables.h"

namespace calor {

DevicesView::DevicesView(Exploration& exploration)
    : FiguresView(exploration, "device", DeviceTables::titles,
                  {{"Computing", 1},
                   {"Computing and copying", 3},
                   {"Copying", 4},
                   {"Idle, nothing launched", 2},
                   {"Idle, launched", ModuleColors::slotCount}},
                  Qt::Vertical)
{
}

/// A function of the host can only be in the table of idle times.
void DevicesView::reveal(std::optional<LocationId> /*line*/)
{
    using enum DeviceTables::Kind;
    const auto function = exploration().chosenFunction();
    if (!function)
        return;
    const Profile& profile = exploration().profile();
    DeviceTables::Kind kind = Idle;
    const auto functions = functionsOfOperations(profile);
    if (const auto found = std::ranges::find(functions, function); found != functions.end())
        kind =
            profile.operations[found - functions.begin()].kind == OperationKind::Kernel ? Kernels : Transfers;
    tabs().setCurrentIndex(static_cast<int>(kind));
}

DevicesView::Outline DevicesView::outlineOf(const Slice& slice)
{
    const Profile& profile = *slice.profile;
    const std::vector<DeviceUse> uses = deviceUsesOf(profile, slice.selection);
    Outline outline{describeDevices(profile, slice.selection, uses)};
    for (const DeviceUse& use : uses)
        outline.bars.push_back({labelOf(use.device),
                                titleOf(profile, profile.devices[use.device]),
                                {use.computing - use.overlap, use.overlap, use.copying - use.overlap,
                                 use.starved, use.starting}});
    return outline;
}

void DevicesView::refresh()
{
    tabs().setVisible(!exploration().profile().deviceOps.empty());
    m_outlining.start([slice = exploration().slice()] { return outlineOf(*slice); },
                      [this](Outline outline) { showOutline(std::move(outline)); });
    refreshTable();
}

void DevicesView::refreshTable()
{
    m_listing.start(
        [slice = exploration().slice(), kind = static_cast<DeviceTables::Kind>(tabs().currentIndex())] {
            return DeviceTables::of(*slice->profile, slice->selection, kind);
        },
        [this](FigureTable table) { showTable(std::move(table)); });
}

} // namespace calor

#include "moc_DevicesView.cpp"
