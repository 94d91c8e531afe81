#include "views/flame/FlameView.h"

#include "model/base/Text.h"
#include "model/query/Branches.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/common/Tips.h"
#include "views/flame/FlameCanvas.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace calor {

FlameView::FlameView(Exploration& exploration)
    : SliceView(exploration)
    , m_canvas(new FlameCanvas(exploration))
    , m_matches(plainLabel())
{
    m_matches->setObjectName("flameMatches");
    auto* reset = new QPushButton("Zoom out");
    reset->setToolTip("Show all stacks (Esc)");
    connect(reset, &QPushButton::clicked, this, [this] { zoomTo(NodeId::Root); });
    QHBoxLayout* tools = layOut(*this, m_canvas);
    tools->addWidget(reset);
    tools->addWidget(quietLabel(
        exploration.profile().jointness
            ? "As wide as both sides together · orange: slower · blue: faster · grey: no real change"
            : "Click to zoom, double-click for the source"));
    tools->addStretch();
    tools->addWidget(m_matches);
    tools->addWidget(saveButtonFor(*m_canvas));
    connect(m_canvas, &FlameCanvas::zoomRequested, this, &FlameView::zoomTo);
    connect(&exploration, &Exploration::searchChanged, this, &FlameView::invalidate);
}

void FlameView::reveal(std::optional<LocationId> /*line*/)
{
    m_wantsFunction = true;
    invalidate();
}

void FlameView::zoomTo(NodeId node)
{
    if (m_canvas->graph().slice)
        m_zoom = {m_canvas->graph().slice->tree, node};
    invalidate();
}

void FlameView::refresh()
{
    // Half a pixel on a wide screen, so that resizing needs no new layout.
    constexpr std::int64_t resolution = 4000;
    const SharedSlice slice = exploration().slice();
    const auto matches = exploration().matches();
    m_task.start(
        [slice, matches, zoom = m_zoom, sought = m_wantsFunction ? exploration().function() : std::nullopt] {
            NodeId node =
                zoom.first == slice->tree && slice->total(zoom.second) > 0 ? zoom.second : NodeId::Root;
            if (sought)
                node = costliestNodeOf(*slice, onlyFunction(*slice->profile, sought));
            return std::pair(FlameCanvas::Graph{slice, node, flameGraph(*slice, node, resolution)},
                             matches ? costUnder(*slice, *matches) : 0);
        },
        [this, slice, matches](std::pair<FlameCanvas::Graph, Cost> result) {
            m_wantsFunction = false;
            m_zoom = {slice->tree, result.first.zoomed};
            m_matches->setText(matches ? "Matches: "
                                       + (slice->contrast ? toQt(formatShare(result.second, slice->whole()))
                                                          : costWithShare(*slice, result.second))
                                       : "");
            m_canvas->setGraph(std::move(result.first), emptiness());
        });
}

} // namespace calor

#include "moc_FlameView.cpp"
