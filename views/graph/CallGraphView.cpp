#include "views/graph/CallGraphView.h"

#include "model/base/Text.h"
#include "model/query/Contrast.h"
#include "model/query/Names.h"
#include "views/common/ChangeCell.h"
#include "views/common/FunctionMenu.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/common/Tips.h"
#include "views/diagram/DiagramCanvas.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QSpinBox>

namespace calor {
namespace {

void showChanges(Diagram& diagram, const CallGraph& graph, std::string_view unit)
{
    for (std::size_t position = 0; position < graph.changes.size(); ++position) {
        const auto& [self, total] = graph.changes[position];
        Diagram::Node& node = diagram.nodes[position];
        node.lines.back() = toQt(formatDifference(total.amount(), unit)
                                 + (self.isReal() ? " · self " + formatDifference(self.amount(), unit) : ""));
        // Pale where the change is only passed on.
        node.change = self.isReal() ? std::copysign(1, self.amount()) : strengthOf(total) / 100;
        node.heat = self.isReal() ? 1 : node.heat / 2;
    }
    for (std::size_t edge = 0; edge < graph.edges.size(); ++edge)
        diagram.edges[edge].label = toQt(formatDifference(graph.edges[edge].difference, unit));
}

Diagram diagramOf(const Slice& slice, const CallGraph& graph, Key key, const ModuleColors& colors)
{
    constexpr std::size_t longestName = 30;
    const Profile& profile = *slice.profile;
    Cost mostSelf = 1;
    Cost mostTotal = 1;
    for (const CostRow& row : graph.nodes) {
        mostSelf = std::max(mostSelf, row.self);
        mostTotal = std::max(mostTotal, row.total);
    }
    Diagram diagram;
    for (const CostRow& row : graph.nodes) {
        std::string costs = formatShare(row.total, slice.whole());
        if (row.self > slice.whole() / 2000)
            costs += " · self " + formatShare(row.self, slice.whole());
        diagram.nodes.push_back(
            {.lines = {toQt(printable(shortenName(nameOf(profile, key, row.id), longestName))), toQt(costs)},
             .heat = static_cast<double>(row.self) / static_cast<double>(mostSelf),
             .stripe =
                 colors.of(key == Key::Module ? idAt<ModuleId>(row.id) : profile.functions[row.id].module),
             .id = row.id});
    }
    for (const CallGraph::Edge& edge : graph.edges) {
        diagram.edges.push_back({edge.from, edge.to, toQt(formatCost(edge.cost, slice.unit())),
                                 static_cast<double>(edge.cost) / static_cast<double>(mostTotal),
                                 edge.isIndirect, edge.isHot});
    }
    if (slice.contrast)
        showChanges(diagram, graph, slice.contrast->unit());
    return diagram;
}

QSpinBox* makeSpinBox(const char* name, int least, int most, int value, const QString& suffix)
{
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setValue(value);
    box->setSuffix(suffix);
    box->setKeyboardTracking(false);
    return box;
}

} // namespace

CallGraphView::CallGraphView(Exploration& exploration)
    : SliceView(exploration)
    , m_canvas(new DiagramCanvas("call-graph",
                                 {.tip = [this](std::uint32_t id) { return tipOf(id); },
                                  .isChosen =
                                      [this](std::uint32_t id) {
                                          return functionOf(id)
                                              && functionOf(id) == this->exploration().chosenFunction();
                                      },
                                  .isMatch = [this](std::uint32_t id) { return isMatch(id); }}))
    , m_threshold(new QDoubleSpinBox)
    , m_mostNodes(makeSpinBox("mostNodes", 2, 200, static_cast<int>(CallGraphOptions().mostNodes), " nodes"))
    , m_byModule(new QCheckBox("By module"))
    , m_isCentred(new QCheckBox("Centre"))
    , m_callers(makeSpinBox("callerDepth", 0, 99, CallGraphOptions().callerDepth, " up"))
    , m_callees(makeSpinBox("calleeDepth", 0, 99, CallGraphOptions().calleeDepth, " down"))
    , m_legend(quietLabel())
{
    addTools();
    connectCanvas();
    connect(&exploration, &Exploration::functionChanged, m_canvas, qOverload<>(&QWidget::update));
    connect(&exploration, &Exploration::searchChanged, this, &CallGraphView::followSearch);
}

void CallGraphView::addTools()
{
    m_threshold->setObjectName("threshold");
    m_threshold->setRange(0, 100);
    m_threshold->setDecimals(1);
    m_threshold->setSingleStep(0.5);
    m_threshold->setValue(100 * CallGraphOptions().threshold);
    m_threshold->setPrefix("from ");
    m_threshold->setSuffix("%");
    m_threshold->setKeyboardTracking(false);
    m_threshold->setToolTip("Functions with a smaller total are left out");
    m_mostNodes->setToolTip("Beyond this many, functions that only pass their cost on are left out first");
    m_byModule->setObjectName("byModule");
    m_isCentred->setObjectName("centre");
    m_isCentred->setToolTip("Only the callers and callees of the chosen function");
    m_callers->setToolTip("How many calls above the centre");
    m_callees->setToolTip("How many calls below the centre");
    m_legend->setMinimumWidth(1);
    m_legend->setMargin(3);

    QHBoxLayout* tools = layOut(*this, m_canvas);
    for (QWidget* tool : std::initializer_list<QWidget*>{m_mostNodes, m_threshold, m_byModule, m_isCentred,
                                                         m_callers, m_callees})
        tools->addWidget(tool);
    tools->addStretch();
    tools->addWidget(buttonFor(*m_canvas->actions().front()));
    tools->addWidget(saveButtonFor(*m_canvas));
    layout()->addWidget(m_legend);

    connect(m_threshold, &QDoubleSpinBox::valueChanged, this, &CallGraphView::invalidate);
    for (QSpinBox* box : {m_mostNodes, m_callers, m_callees})
        connect(box, &QSpinBox::valueChanged, this, &CallGraphView::invalidate);
    connect(m_byModule, &QCheckBox::toggled, this, &CallGraphView::invalidate);
    connect(m_isCentred, &QCheckBox::clicked, this, [this](bool isCentred) {
        m_centre = isCentred ? exploration().function() : std::nullopt;
        invalidate();
    });
}

void CallGraphView::connectCanvas()
{
    connect(m_canvas, &DiagramCanvas::chosen, this,
            [this](std::uint32_t id) { exploration().chooseFunction(functionOf(id)); });
    connect(m_canvas, &DiagramCanvas::activated, this, [this](std::uint32_t id) {
        if (const auto function = functionOf(id))
            exploration().show(View::Source, function);
    });
    connect(m_canvas, &DiagramCanvas::menuRequested, this,
            [this](const QPoint& position, std::optional<std::uint32_t> id) {
                popUpMenu(*m_canvas, position, exploration(), functionOf(id),
                          id && m_shown.isByModule ? std::optional(idAt<ModuleId>(*id)) : std::nullopt);
            });
}

void CallGraphView::reveal(std::optional<LocationId> /*line*/)
{
    m_centre = exploration().function();
    m_byModule->setChecked(false);
    invalidate();
}

/// A match that the graph has left out becomes its centre.
void CallGraphView::followSearch()
{
    const auto& matches = exploration().matches();
    const auto matchesRow = [this](const CostRow& row) { return isMatch(row.id); };
    if (matches && isVisible() && !m_shown.isByModule && std::ranges::none_of(m_shown.nodes, matchesRow)) {
        const std::vector<CostRow>& rows = exploration().slice()->functions;
        if (const auto found = std::ranges::find_if(rows, matchesRow); found != rows.end()) {
            m_centre = idAt<FunctionId>(found->id);
            exploration().chooseFunction(m_centre);
            invalidate();
        }
    }
    m_canvas->bringIntoView([this](std::uint32_t id) { return isMatch(id); });
}

CallGraphOptions CallGraphView::options() const
{
    return {m_byModule->isChecked(),
            m_threshold->value() / 100,
            static_cast<std::size_t>(m_mostNodes->value()),
            m_centre,
            m_callers->value(),
            m_callees->value()};
}

std::optional<FunctionId> CallGraphView::functionOf(std::optional<std::uint32_t> id) const
{
    return id && !m_shown.isByModule ? std::optional(idAt<FunctionId>(*id)) : std::nullopt;
}

bool CallGraphView::isMatch(std::uint32_t id) const
{
    const auto& matches = exploration().matches();
    if (matches && m_shown.isByModule)
        return toQt(exploration().profile().modules[id].name)
            .contains(exploration().searchText(), Qt::CaseInsensitive);
    return matches && (*matches)[id] != 0;
}

QString CallGraphView::tipOf(std::uint32_t id) const
{
    const Slice& slice = *m_shown.slice;
    const auto row = std::ranges::find(m_shown.nodes, id, &CostRow::id);
    return (m_shown.isByModule ? plainTip(slice.profile->modules[id].path)
                               : functionTip(slice, functionOf(id), {}, {}))
        + (slice.contrast ? changesTip(m_shown.changes[row - m_shown.nodes.begin()], slice.contrast->unit())
                          : costsTip(slice, row->self, row->total));
}

void CallGraphView::refresh()
{
    const SharedSlice slice = exploration().slice();
    const CallGraphOptions wanted = options();
    m_isCentred->setChecked(m_centre.has_value());
    m_isCentred->setText(
        m_centre ? "Centre: " + toCaption(exploration().profile().functions[*m_centre].name, 20) : "Centre");
    m_callers->setVisible(m_centre.has_value());
    m_callees->setVisible(m_centre.has_value());
    m_task.start(
        [slice, wanted, colors = exploration().colors(), font = m_canvas->font(), view = m_canvas->size()] {
            const CallGraph graph = callGraphOf(*slice, wanted);
            return std::pair(
                graph,
                layOutDiagram(diagramOf(*slice, graph, wanted.byModule ? Key::Module : Key::Function, colors),
                              font, view));
        },
        [this, slice, wanted](std::pair<CallGraph, Result<Diagram>> result) {
            m_shown = {slice, wanted.byModule, result.first.nodes, result.first.changes};
            m_legend->setText(toQt(fmt::format(
                "{} of {} {} · {} · dashed: through others", m_shown.nodes.size(),
                formatCount(static_cast<std::int64_t>(result.first.allNodes)),
                wanted.byModule ? "modules" : "functions",
                slice->contrast
                    ? "orange: slower · blue: faster · pale: in what it calls · grey: no real change"
                    : "more orange: more self cost · red: the hot path")));
            const char* why = result.first.allNodes == 0
                ? "The function at the centre is not in this selection."
                : "Nothing here is above the threshold.";
            m_canvas->setDiagram(std::move(result.second), slice->whole() == 0 ? emptiness() : why);
            if (wanted.centre)
                m_canvas->bringIntoView([&](std::uint32_t id) { return functionOf(id) == wanted.centre; });
        });
}

} // namespace calor

#include "moc_CallGraphView.cpp"
