#include "model/compare/PairedCode.h"

#include "model/code/Annotation.h"
#include "model/code/SourceText.h"

namespace calor {
namespace {

struct Listed {
    const Profile& profile;
    Annotation annotation;
    double scale = 0;
};

/// `list` fills in a side, and gives the texts to align it by.
template <class List>
PairedCode pairUp(const Comparison& comparison, FunctionId joint, Syntax syntax, List list)
{
    const Matching::FunctionPair& pair = comparison.pairing->matching.functions[joint];
    PairedCode code;
    Sides<std::vector<std::string>> keys;
    onBothSides([&](Side side) {
        const Comparison::OfSide& ofSide = comparison.sides[side];
        if (!pair.members[side]) {
            code.sides[side].problem = pair.isUnnamedRest
                ? "This stands for all functions of its binary that have no names."
                : "This function was not sampled here.";
            return;
        }
        const Slice slice = Slice::of(ofSide.profile, ofSide.selection);
        const double scale = 1
            / static_cast<double>(comparison.asShares() ? std::max<Cost>(slice.whole(), 1)
                                                        : std::ssize(ofSide.runs));
        keys[side] = list(Listed{*ofSide.profile, annotate(slice, *pair.members[side], syntax), scale},
                          code.sides[side]);
    });
    const auto viewsOf = [&](Side side) {
        return std::vector<std::string_view>(keys[side].begin(), keys[side].end());
    };
    code.rows = alignLines(viewsOf(Before), viewsOf(After));
    return code;
}

std::vector<std::string> listSource(const Listed& listed, PairedCode::OfSide& side)
{
    if (listed.annotation.sources.empty()) {
        side.problem = listed.profile.isImported() ? "The imported file gives no source lines."
                                                   : "No source lines are known. Build with -g.";
        return {};
    }
    const Source& source = listed.profile.sources[listed.annotation.sources.front()];
    const Result<std::string> text = textOf(source);
    side.path = source.path;
    side.problem = text ? doubtAbout(source) : text.error().message;
    for (const std::string_view line : text ? linesOf(*text) : std::vector<std::string_view>())
        side.lines.push_back({std::to_string(side.lines.size() + 1), std::string(line)});
    std::vector<AnnotatedLine> costly = listed.annotation.lines;
    std::ranges::sort(costly, {}, &AnnotatedLine::position);
    const auto lineCount = std::ssize(side.lines);
    for (const AnnotatedLine& line : costly) {
        if (line.position.source != source.id || line.position.line <= 0)
            continue;
        const bool hasText = line.position.line <= lineCount;
        (hasText ? side.lines[line.position.line - 1]
                 : side.lines.emplace_back(PairedCode::Line{std::to_string(line.position.line)}))
            .cost = static_cast<double>(line.total) * listed.scale;
    }
    std::vector<std::string> keys(side.lines.size());
    std::ranges::transform(side.lines, keys.begin(), &PairedCode::Line::text);
    return keys;
}

/// Registers and offsets differ all over after a small change, so instructions are aligned by operation and
/// target.
std::vector<std::string> listAssembly(const Listed& listed, PairedCode::OfSide& side)
{
    if (listed.annotation.instructions.empty())
        side.problem = whyNoCode(listed.profile, listed.annotation.function);
    std::vector<std::string> keys;
    for (const AnnotatedInstruction& instruction : listed.annotation.instructions) {
        const std::string target = instruction.targetName.empty() ? "" : " <" + instruction.targetName + ">";
        const std::int32_t line = instruction.outerPosition.line;
        side.lines.push_back({line > 0 ? std::to_string(line) : "", instruction.text + target,
                              static_cast<double>(instruction.total) * listed.scale});
        keys.push_back(instruction.text.substr(0, instruction.text.find(' ')) + target);
    }
    return keys;
}

} // namespace

PairedCode PairedCode::sourceOf(const Comparison& comparison, FunctionId joint)
{
    return pairUp(comparison, joint, Syntax::None, listSource);
}

PairedCode PairedCode::assemblyOf(const Comparison& comparison, FunctionId joint, Syntax syntax)
{
    return pairUp(comparison, joint, syntax, listAssembly);
}

double PairedCode::differenceAt(std::size_t row) const
{
    const auto costOf = [&](Side side) { return lineAt(row, side) != nullptr ? lineAt(row, side)->cost : 0; };
    return costOf(After) - costOf(Before);
}

} // namespace calor
