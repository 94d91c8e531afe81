#include "views/common/FunctionMenu.h"

#include "views/common/Strings.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace calor {
namespace {

void addTransformAction(QMenu& menu, Exploration& exploration, const QString& text,
                        const Transform& transform)
{
    menu.addAction(text, &exploration, [&exploration, transform] { exploration.addTransform(transform); });
}

void addModuleActions(QMenu& menu, Exploration& exploration, ModuleId module)
{
    const QString name = toCaption(exploration.profile().modules[module].name);
    addTransformAction(menu, exploration, "Only what ran in " + name,
                       {.kind = Transform::Kind::OnlyModule, .module = module});
    addTransformAction(menu, exploration, "Collapse " + name,
                       {.kind = Transform::Kind::CollapseModule, .module = module});
}

void addFunctionActions(QMenu& menu, Exploration& exploration, FunctionId function)
{
    using enum Transform::Kind;
    const Function& row = exploration.profile().functions[function];
    menu.addAction(toCaption(row.name))->setEnabled(false);
    for (const View view : {View::Source, View::Functions, View::Tree, View::Flame, View::Graph}) {
        menu.addAction(QString("Show in %1").arg(viewTitles.at(static_cast<std::size_t>(view))), &exploration,
                       [&exploration, view, function] { exploration.show(view, function); });
    }
    menu.addSeparator();
    addTransformAction(menu, exploration, "Focus on this function", {.kind = Focus, .function = function});
    addTransformAction(menu, exploration, "Drop its samples", {.kind = Drop, .function = function});
    addTransformAction(menu, exploration, "Merge it into its caller", {.kind = Merge, .function = function});
    addModuleActions(menu, exploration, row.module);
    addStackActions(menu, exploration);
    menu.addSeparator();
    menu.addAction("Copy name", [name = toQt(row.signature.empty() ? row.name : row.signature)] {
        QGuiApplication::clipboard()->setText(name);
    });
}

} // namespace

void popUpMenu(QWidget& widget, const QPoint& position, Exploration& exploration,
               std::optional<FunctionId> function, std::optional<ModuleId> module)
{
    auto* menu = new QMenu(&widget);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (function)
        addFunctionActions(*menu, exploration, *function);
    else if (module)
        addModuleActions(*menu, exploration, *module);
    menu->addSeparator();
    menu->addActions(widget.actions());
    menu->popup(position);
}

void addStackActions(QMenu& menu, Exploration& exploration)
{
    const auto addSwitch = [&](const char* text, const Transform& transform) {
        QAction* action = menu.addAction(text, &exploration, [&exploration, transform] {
            Selection selection = exploration.selection();
            if (std::erase(selection.transforms, transform) == 0)
                selection.transforms.push_back(transform);
            exploration.select(std::move(selection));
        });
        action->setCheckable(true);
        action->setChecked(std::ranges::count(exploration.selection().transforms, transform) > 0);
    };
    addSwitch("Collapse recursion", {.kind = Transform::Kind::CollapseRecursion});
    addSwitch("Hide inlined frames", {.kind = Transform::Kind::HideInlined});
}

} // namespace calor
