#include "views/source/SourceView.h"

#include "model/base/File.h"
#include "model/base/Text.h"
#include "model/code/ExtensionUse.h"
#include "views/common/FunctionMenu.h"
#include "views/common/Layouts.h"
#include "views/common/Saving.h"
#include "views/common/Strings.h"
#include "views/common/Tips.h"
#include "views/diagram/DiagramCanvas.h"
#include "views/pipeline/PipelinePane.h"
#include "views/source/AssemblyPane.h"
#include "views/source/ControlFlow.h"
#include "views/source/SourcePane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

#include <numeric>

namespace calor {
namespace {

enum Listing : std::uint8_t { AttListing, IntelListing, FlowListing, PipelineListing };

QString blockTip(const Annotation& annotation, const BasicBlock& block)
{
    constexpr std::size_t mostInstructions = 24;
    std::string text;
    for (std::size_t row = block.first; row < std::min(block.end, block.first + mostInstructions); ++row)
        text += fmt::format("{} {}\n", annotation.instructions[row].text,
                            shortenName(annotation.instructions[row].targetName, 40));
    return "<pre>" + toHtml(text + (block.end - block.first > mostInstructions ? "…" : "")).trimmed()
        + "</pre>";
}

QString whyNoSource(const Profile& profile, FunctionId function)
{
    if (profile.isCounted())
        return "A count knows no code. For that, use `calor record -e`.";
    if (profile.isImported())
        return "The imported file gives no source lines for this function.";
    const QString unknown = "No source lines are known for this function.";
    return profile.modules[profile.functions[function].module].kind == ModuleKind::File
        ? unknown + "\nBuild with -g, or install the debug package and run `calor resolve`."
        : unknown;
}

/// A line is as hot as its own cost, or as that of a call which it makes. Inlined code has its own lines.
std::vector<SourcePosition> hotLinesOf(const Annotation& annotation)
{
    std::map<SourcePosition, Cost> costs;
    for (const AnnotatedInstruction& instruction : annotation.instructions)
        costs[instruction.position] += instruction.total;
    std::vector<SourcePosition> lines;
    for (const AnnotatedLine& line : annotation.lines) {
        if (line.position.line != 0 && (costs[line.position] > 0 || annotation.instructions.empty()))
            lines.push_back(line.position);
    }
    std::ranges::stable_sort(lines, std::greater(), [&](const SourcePosition& line) { return costs[line]; });
    return lines;
}

} // namespace

SourceView::SourceView(Exploration& exploration)
    : SliceView(exploration)
    , m_title(headingLabel({}))
    , m_files(new QComboBox)
    , m_listing(new QComboBox)
    , m_problemBar(new QWidget)
    , m_problem(plainLabel())
    , m_extensions(quietLabel())
    , m_chain(quietLabel())
    , m_source(new SourcePane(exploration))
    , m_assembly(new AssemblyPane(exploration))
    , m_flow(new DiagramCanvas(
          "control-flow",
          {.tip =
               [this](std::uint32_t block) { return blockTip(*m_annotation, m_annotation->blocks[block]); },
           .isChosen = [this](std::uint32_t block) { return block == m_block; }}))
    , m_pipeline(new PipelinePane)
    , m_right(new QStackedWidget)
    , m_panes(new QSplitter)
{
    m_right->addWidget(m_assembly);
    m_right->addWidget(m_flow);
    m_right->addWidget(m_pipeline);
    m_panes->addWidget(makeSourceSide());
    m_panes->addWidget(m_right);
    m_panes->setSizes({5300, 5700});
    m_panes->setFocusProxy(m_source);
    addTools(m_panes);

    connect(&exploration, &Exploration::functionChanged, this, &SourceView::invalidate);
    connect(m_source, &SourcePane::rowChosen, this,
            [this](int row) { onLineChosen(m_source->positionAt(row)); });
    connect(m_assembly, &AssemblyPane::rowChosen, this, &SourceView::onInstructionChosen);
    connect(m_flow, &DiagramCanvas::chosen, this, [this](std::uint32_t id) {
        const BasicBlock& block = m_annotation->blocks[id];
        const auto instructions =
            std::span(m_annotation->instructions).subspan(block.first, block.end - block.first);
        const auto row =
            static_cast<int>(block.first
                             + (std::ranges::max_element(instructions, {}, &AnnotatedInstruction::total)
                                - instructions.begin()));
        m_assembly->goTo(row);
        onInstructionChosen(row);
    });
    connect(m_flow, &DiagramCanvas::activated, this, [this] { m_listing->setCurrentIndex(AttListing); });
    connect(m_flow, &DiagramCanvas::menuRequested, this, [this](const QPoint& position) {
        popUpMenu(*m_flow, position, this->exploration(), this->exploration().function());
    });
}

QWidget* SourceView::makeSourceSide()
{
    auto* locate = new QPushButton("Locate…");
    locate->setObjectName("locateSource");
    connect(locate, &QPushButton::clicked, this, &SourceView::locateFile);
    m_problem->setObjectName("sourceProblem");
    m_problem->setWordWrap(true);
    m_problem->setMinimumWidth(1);
    auto* bar = new QHBoxLayout(m_problemBar);
    bar->setContentsMargins(6, 0, 6, 4);
    bar->addWidget(m_problem, 1);
    bar->addWidget(locate);
    m_problemBar->hide();
    connect(m_source, &SourcePane::problemChanged, this, [this](const QString& problem) {
        m_problem->setText(withQuotedCommands(problem));
        m_problemBar->setVisible(!problem.isEmpty());
    });

    auto* side = new QWidget;
    auto* layout = new QVBoxLayout(side);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_problemBar);
    layout->addWidget(m_source, 1);
    return side;
}

void SourceView::addTools(QWidget* content)
{
    m_title->setObjectName("sourceTitle");
    m_title->setMinimumWidth(1);
    m_files->setObjectName("sourceFiles");
    m_files->setToolTip("The function's file, and those of the code inlined into it");
    m_files->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_listing->setObjectName("listing");
    m_listing->addItems({"AT&T syntax", "Intel syntax", "Control flow", "Pipeline model"});
    m_extensions->setObjectName("extensions");
    m_extensions->setMinimumWidth(1);
    m_chain->setObjectName("inlineChain");
    m_chain->setMinimumWidth(1);
    m_chain->setMargin(3);
    QAction* next = addAction("Next hot line", Qt::Key_F3, this, &SourceView::goToNextHot);
    next->setToolTip("From the costliest down (F3)");
    addSavePictureAction(*this, "source", [this, content] {
        if (m_right->currentWidget() == m_flow)
            return m_flow->picture();
        return Picture{content->width(), content->height(), [content](QPaintDevice& device) {
                           QPainter painter(&device);
                           content->render(&painter);
                       }};
    });

    QHBoxLayout* tools = layOut(*this, content);
    tools->addWidget(m_title);
    tools->addWidget(m_files);
    tools->addWidget(buttonFor(*next));
    tools->addWidget(m_extensions, 1);
    tools->addWidget(m_listing);
    tools->addWidget(saveButtonFor(*this));
    layout()->addWidget(m_chain);
    connect(m_files, &QComboBox::activated, this, &SourceView::onFileChosen);
    connect(m_listing, &QComboBox::currentIndexChanged, this, [this](int listing) {
        const bool wasPipeline = m_right->currentWidget() == m_pipeline;
        m_right->setCurrentIndex(std::max(listing - IntelListing, 0));
        if (wasPipeline || listing == PipelineListing)
            divideWidth();
        invalidate();
    });
}

void SourceView::reveal(std::optional<LocationId> line)
{
    m_wantedLine = line;
    invalidate();
}

void SourceView::refresh()
{
    const SharedSlice slice = exploration().slice();
    const auto function = exploration().function();
    const Syntax syntax = m_listing->currentIndex() == IntelListing ? Syntax::Intel : Syntax::Att;
    m_title->setText(function ? toQt(shortenName(exploration().profile().functions[*function].name, 60))
                              : "");
    m_title->setToolTip(function ? functionTip(*slice, function, {}, {}) : "");
    m_source->setEmptyText(function ? whyNoSource(exploration().profile(), *function) : emptiness());
    m_assembly->setEmptyText(function ? toQt(whyNoCode(exploration().profile(), *function)) : "");
    m_task.start(
        [slice, function, syntax] {
            return std::make_shared<const Annotation>(function ? annotate(*slice, *function, syntax)
                                                               : Annotation());
        },
        [this, slice](const std::shared_ptr<const Annotation>& annotation) {
            setAnnotation(slice, annotation);
        });
}

void SourceView::setAnnotation(const SharedSlice& slice, const std::shared_ptr<const Annotation>& annotation)
{
    const Profile& profile = *slice->profile;
    const bool keepsPlace = m_annotation && m_annotation->function == annotation->function && m_line.line != 0
        && std::ranges::count(annotation->sources, m_line.source) > 0;
    m_slice = slice;
    m_annotation = annotation;
    m_block.reset();
    m_nextHot = 0;
    m_flow->setDiagram(Diagram(), {});
    m_source->setAnnotation(slice, annotation);
    m_assembly->setAnnotation(slice, annotation);
    showPlaceOf(nullptr);
    m_files->clear();
    for (const SourceId source : annotation->sources)
        m_files->addItem(toQt(fileNameOf(profile.sources[source].path)));
    if (const bool hasLines = !annotation->sources.empty(); m_files->isHidden() == hasLines) {
        m_files->setVisible(hasLines);
        divideWidth();
    }
    const std::string used = ExtensionUse::of(profile, *annotation).describe();
    m_extensions->setText(toQt(used));
    m_extensions->setToolTip(plainTip(used));

    const auto wanted = std::exchange(m_wantedLine, std::nullopt);
    const bool hasWantedLine =
        wanted && profile.locations[*wanted].source && profile.locations[*wanted].line != 0;
    if (hasWantedLine)
        m_line = {*profile.locations[*wanted].source, profile.locations[*wanted].line};
    if (keepsPlace || hasWantedLine) {
        showLine(m_line);
        onLineChosen(m_line);
    } else {
        m_line = {};
        goToNextHot();
    }
    refreshControlFlow();
}

void SourceView::divideWidth()
{
    const int wanted = m_right->currentWidget() == m_pipeline ? 3100 : 5300;
    m_panes->setSizes({m_files->isHidden() ? 1900 : wanted, 5700});
}

void SourceView::refreshControlFlow()
{
    m_flowTask.cancel();
    if (m_listing->currentIndex() != FlowListing)
        return;
    m_flowTask.start(
        [slice = m_slice, annotation = m_annotation, font = m_flow->font(), view = m_flow->size()] {
            return layOutDiagram(controlFlowOf(*slice, *annotation), font, view);
        },
        [this](Result<Diagram> diagram) {
            m_flow->setDiagram(std::move(diagram), "There is no machine code to draw.");
        });
}

void SourceView::goToNextHot()
{
    if (!m_annotation)
        return;
    const std::vector<AnnotatedInstruction>& instructions = m_annotation->instructions;
    if (const std::vector<SourcePosition> lines = hotLinesOf(*m_annotation); !lines.empty()) {
        const SourcePosition& line = lines[m_nextHot++ % lines.size()];
        showLine(line);
        onLineChosen(line);
        return;
    }
    if (!m_annotation->sources.empty())
        onFileChosen(0);
    std::vector<int> rows(instructions.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::erase_if(rows, [&](int row) { return instructions[row].total == 0; });
    std::ranges::stable_sort(rows, std::greater(), [&](int row) { return instructions[row].total; });
    if (!rows.empty()) {
        const int row = rows[m_nextHot++ % rows.size()];
        m_assembly->goTo(row);
        onInstructionChosen(row);
    }
}

void SourceView::showLine(const SourcePosition& position)
{
    m_line = position;
    m_files->setCurrentIndex(static_cast<int>(std::ranges::find(m_annotation->sources, position.source)
                                              - m_annotation->sources.begin()));
    m_source->show(position);
}

void SourceView::onLineChosen(const SourcePosition& position)
{
    const Profile& profile = exploration().profile();
    const auto isOnLine = [&](const AnnotatedInstruction& instruction) {
        for (auto step = instruction.location; step; step = profile.locations[*step].inlinedAt) {
            if (profile.locations[*step].source == position.source
                && profile.locations[*step].line == position.line)
                return true;
        }
        return instruction.position == position || instruction.outerPosition == position;
    };
    std::vector<int> rows;
    const AnnotatedInstruction* hottest = nullptr;
    for (const AnnotatedInstruction& instruction : m_annotation->instructions) {
        if (!isOnLine(instruction))
            continue;
        rows.push_back(static_cast<int>(&instruction - m_annotation->instructions.data()));
        if (hottest == nullptr || instruction.total > hottest->total)
            hottest = &instruction;
    }
    m_line = position;
    m_assembly->lightUp(std::move(rows));
    showPlaceOf(hottest);
}

void SourceView::onInstructionChosen(int row)
{
    const AnnotatedInstruction& instruction = m_annotation->instructions[row];
    if (instruction.position.line != 0)
        showLine(instruction.position);
    showPlaceOf(&instruction);
}

void SourceView::showPlaceOf(const AnnotatedInstruction* instruction)
{
    const Profile& profile = exploration().profile();
    std::string chain;
    if (instruction != nullptr)
        chain = instruction->location ? inlineChainOf(profile, *instruction->location)
                                      : placeOf(profile, *instruction);
    if (instruction != nullptr)
        chain += (chain.empty() ? "" : " · ")
            + m_assembly->blockNoteAt(static_cast<int>(instruction - m_annotation->instructions.data()));
    m_pipeline->setPlace(m_slice, exploration().function(),
                         instruction != nullptr ? std::optional(instruction->address) : std::nullopt);
    if (m_annotation->lines.empty())
        chain = "This function has no samples in the selection.";
    m_chain->setText(m_chain->fontMetrics().elidedText(toQt(chain), Qt::ElideMiddle, width() - 12));
    m_chain->setToolTip(plainTip(chain));
    m_block = instruction != nullptr ? std::optional(instruction->block) : std::nullopt;
    m_flow->bringIntoView([this](std::uint32_t block) { return block == m_block; });
}

void SourceView::onFileChosen(int index)
{
    const SourceId source = m_annotation->sources[index];
    const auto isInFile = [source](const SourcePosition& position) {
        return position.line != 0 && position.source == source;
    };
    SourcePosition position{source,
                            std::max(exploration().profile().functions[m_annotation->function].line, 1)};
    if (const auto line = std::ranges::find_if(m_annotation->lines, isInFile, &AnnotatedLine::position);
        line != m_annotation->lines.end())
        position = line->position;
    else if (const auto code =
                 std::ranges::find_if(m_annotation->instructions, isInFile, &AnnotatedInstruction::position);
             code != m_annotation->instructions.end())
        position = code->position;
    showLine(position);
    onLineChosen(position);
}

void SourceView::locateFile()
{
    const auto id = m_source->source();
    if (!id)
        return;
    const Source& source = exploration().profile().sources[*id];
    auto* dialog = new QFileDialog(this, "Where is " + toQt(fileNameOf(source.path)) + "?");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    // A live result may replace its profile while the dialog is open.
    connect(dialog, &QFileDialog::fileSelected, this, [this, source](const QString& path) {
        if (const Result<> located = locateSource(source, path.toStdString()); !located)
            showProblem(this, toQt(located.error().message));
        m_source->reload();
    });
    dialog->open();
}

} // namespace calor

#include "moc_SourceView.cpp"
