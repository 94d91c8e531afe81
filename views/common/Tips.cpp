#include "views/common/Tips.h"

#include "model/base/Text.h"
#include "model/query/Names.h"
#include "views/common/Strings.h"

#include <QStringList>

namespace calor {

QString functionTip(const Slice& slice, std::optional<FunctionId> function, std::optional<Cost> self,
                    std::optional<Cost> total)
{
    const Profile& profile = *slice.profile;
    std::string text = "Stacks whose outer frames are missing";
    if (function) {
        const Function& row = profile.functions[*function];
        text = fmt::format("{}\n{}", row.signature.empty() ? row.name : row.signature,
                           profile.modules[row.module].path);
        if (profile.isOnlyInlined[*function] != 0)
            text += ", inlined";
        if (row.source)
            text += "\n" + withLine(profile.sources[*row.source].path, row.line);
    }
    return plainTip(text) + costsTip(slice, self, total);
}

QString costsTip(const Slice& slice, std::optional<Cost> self, std::optional<Cost> total)
{
    QStringList costs;
    if (total)
        costs << "Total <b>" + costWithShare(slice, *total).toHtmlEscaped() + "</b>";
    if (self)
        costs << "Self <b>" + costWithShare(slice, *self).toHtmlEscaped() + "</b>";
    return costs.empty() ? "" : "<div style='white-space:pre'>" + costs.join(" &nbsp; ") + "</div>";
}

QString costWithShare(const Slice& slice, Cost cost)
{
    return toQt(fmt::format("{} ({})", formatCost(cost, slice.unit()), formatShare(cost, slice.whole())));
}

} // namespace calor
