#include "app/gui/ResultPage.h"

#include "views/cores/CoresView.h"
#include "views/counters/CountersView.h"
#include "views/devices/DevicesView.h"
#include "views/flame/FlameView.h"
#include "views/functions/FunctionDetails.h"
#include "views/functions/FunctionsView.h"
#include "views/graph/CallGraphView.h"
#include "views/query/QueryView.h"
#include "views/ranks/RanksView.h"
#include "views/selection/SelectionBar.h"
#include "views/source/SourceView.h"
#include "views/summary/SummaryView.h"
#include "views/timeline/TimelineView.h"
#include "views/tree/CallTreeView.h"

namespace calor {

ResultPage::ResultPage(Exploration::Prepared prepared, QWidget* output)
    : m_exploration(std::move(prepared))
{
    auto* timeline = new TimelineView(m_exploration);
    connect(timeline, &TimelineView::lanesReady, this, [this](int height) { fitTimeline(height); });
    assemble(new SelectionBar(m_exploration), timeline,
             {new SummaryView(m_exploration), new FunctionsView(m_exploration),
              new CallTreeView(m_exploration), new FlameView(m_exploration), new CallGraphView(m_exploration),
              new SourceView(m_exploration), new CoresView(m_exploration), new CountersView(m_exploration),
              new RanksView(m_exploration), new DevicesView(m_exploration), new QueryView(m_exploration)},
             new FunctionDetails(m_exploration));
    if (output != nullptr)
        addView(output, "Output");
    if (m_exploration.profile().isCounted())
        showView(View::Counters);
}

ResultPage::~ResultPage()
{
    disassemble();
}

} // namespace calor

#include "moc_ResultPage.cpp"
