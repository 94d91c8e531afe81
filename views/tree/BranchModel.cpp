#include "views/tree/BranchModel.h"

#include "model/query/Contrast.h"
#include "model/query/Names.h"
#include "views/common/ChangeCell.h"
#include "views/common/CostCell.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"
#include "views/common/Tips.h"

#include <QGuiApplication>

namespace calor {
namespace {

constexpr std::array changeColumns{ChangePart::Before, ChangePart::After, ChangePart::Amount,
                                   ChangePart::Verdict};

} // namespace

BranchModel::BranchModel(const Exploration& exploration, QObject* parent)
    : QAbstractItemModel(parent)
    , m_exploration(exploration)
{
}

int BranchModel::nameColumn() const
{
    return m_exploration.profile().jointness ? static_cast<int>(changeColumns.size()) : 2;
}

void BranchModel::reset(SharedSlice slice, Direction direction, std::vector<Branch> first)
{
    beginResetModel();
    m_slice = std::move(slice);
    m_direction = direction;
    m_root = {.branch = {.hasChildren = !first.empty()}};
    adopt(m_root, std::move(first));
    endResetModel();
}

void BranchModel::adopt(Item& parent, std::vector<Branch> branches)
{
    for (Branch& branch : branches)
        parent.children.push_back({std::move(branch), &parent});
}

BranchModel::Item& BranchModel::itemAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<Item*>(index.internalPointer()) : m_root;
}

std::vector<BranchModel::Item>& BranchModel::childrenOf(Item& item) const
{
    if (item.branch.hasChildren && item.children.empty())
        adopt(item, branchesOf(*m_slice, m_direction, item.branch));
    return item.children;
}

const Branch& BranchModel::branchAt(const QModelIndex& index) const
{
    return itemAt(index).branch;
}

QModelIndex BranchModel::follow(std::span<const std::optional<FunctionId>> path) const
{
    QModelIndex reached;
    for (const std::optional<FunctionId> function : path) {
        const std::vector<Item>& children = childrenOf(itemAt(reached));
        const auto child =
            std::ranges::find(children, function, [](const Item& item) { return item.branch.function; });
        if (child == children.end())
            break;
        reached = index(static_cast<int>(child - children.begin()), 0, reached);
    }
    return reached;
}

QModelIndex BranchModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, &childrenOf(itemAt(parent))[row])
                                         : QModelIndex();
}

QModelIndex BranchModel::parent(const QModelIndex& child) const
{
    const Item* parent = itemAt(child).parent;
    return parent == nullptr || parent == &m_root
        ? QModelIndex()
        : createIndex(static_cast<int>(parent - parent->parent->children.data()), 0, parent);
}

int BranchModel::rowCount(const QModelIndex& parent) const
{
    return hasChildren(parent) ? static_cast<int>(childrenOf(itemAt(parent)).size()) : 0;
}

bool BranchModel::hasChildren(const QModelIndex& parent) const
{
    return parent.column() <= 0 && branchAt(parent).hasChildren;
}

QVariant BranchModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Branch& branch = branchAt(index);
    if (role == FunctionRole)
        return branch.function ? indexOf(*branch.function) : QVariant();
    if (index.column() != nameColumn() && m_slice->contrast)
        return changeCellData(branch.change, m_slice->contrast->unit(), changeColumns.at(index.column()),
                              role);
    if (index.column() != nameColumn())
        return costCellData(*m_slice, index.column() == 1 ? branch.self : branch.total, role);
    const auto& matches = m_exploration.matches();
    if (role == Qt::BackgroundRole && matches && branch.function && (*matches)[*branch.function] != 0)
        return matchColor(QGuiApplication::palette());
    switch (role) {
    case Qt::DisplayRole:
        return toQt(nameOf(*m_slice->profile, branch.function));
    case InlinedRole:
        return branch.function && m_slice->profile->isOnlyInlined[*branch.function] != 0;
    case Qt::DecorationRole:
        return m_exploration.colorOf(branch.function);
    case Qt::ToolTipRole:
        return functionTip(*m_slice, branch.function, {}, {});
    default:
        return {};
    }
}

QVariant BranchModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section > nameColumn())
        return {};
    const bool isChange = m_exploration.profile().jointness && section < nameColumn();
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(
            Qt::AlignVCenter
            | (section >= nameColumn() - (isChange ? 1 : 0) ? Qt::AlignLeft : Qt::AlignRight));
    if (role != Qt::DisplayRole)
        return {};
    if (section == nameColumn())
        return m_direction == Direction::TopDown ? "Function, then what it calls"
                                                 : "Function, then its callers";
    return isChange ? titleOf(changeColumns.at(section)) : std::array{"Total", "Self"}.at(section);
}

} // namespace calor

#include "moc_BranchModel.cpp"
