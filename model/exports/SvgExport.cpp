#include "model/base/Text.h"
#include "model/exports/Export.h"
#include "model/formats/Json.h"
#include "model/query/Flame.h"
#include "model/query/Names.h"

#include <absl/strings/str_replace.h>

#include <ostream>

namespace calor {

namespace {

constexpr int svgWidth = 1200;
constexpr int svgRowHeight = 18;
constexpr int svgTop = 34;
constexpr double svgLetterWidth = 7.3;

/// A click zooms into a box. Without scripts the picture is still whole.
constexpr std::string_view zoomScript = R"(
const boxes = [...document.querySelectorAll('g[data-start]')];
for (const zoomed of boxes) zoomed.onclick = () => {
  const from = +zoomed.dataset.start, length = zoomed.dataset.end - from;
  for (const box of boxes) {
    const x = Math.max((box.dataset.start - from) / length, 0) * 1200;
    const width = Math.max(Math.min((box.dataset.end - from) / length, 1) * 1200 - x, 0);
    const [title, rect, text] = box.children, name = title.textContent.split('\n')[0], room = Math.floor((width - 6) / 7.3);
    rect.setAttribute('x', x);
    rect.setAttribute('width', width);
    text.setAttribute('x', x + 3);
    text.textContent = room < 3 ? '' : name.length <= room ? name : name.slice(0, room - 1) + '…';
  }
};
)";

std::string xmlText(std::string_view text)
{
    return absl::StrReplaceAll(
        validUtf8(printable(text)),
        {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\xef\xbf\xbe", "?"}, {"\xef\xbf\xbf", "?"}});
}

} // namespace

void writeFlameGraph(const Slice& slice, std::ostream& output)
{
    constexpr std::array colours{"#a6c8ee", "#f8c58a", "#92d6c0", "#e0aed6",
                                 "#ebdc8c", "#bdb8ec", "#f5b0b8", "#b5e0f0"};
    const Profile& profile = *slice.profile;
    const std::vector<FlameBox> boxes = slice.whole() > 0
        ? flameGraph(slice, NodeId::Root, std::int64_t{10} * svgWidth)
        : std::vector<FlameBox>();
    const std::uint32_t height = svgTop + (boxes.empty() ? 0 : boxes.back().depth + 1) * svgRowHeight + 4;
    output << fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="monospace" font-size="12">
<style>g {{ cursor: pointer }} g rect {{ stroke: white; stroke-width: 0.5 }} g:hover rect {{ stroke: black }}</style>
<rect width="100%" height="100%" fill="white"/>
<text x="4" y="20" font-size="15">{2}</text>
)",
        svgWidth, height,
        xmlText(fmt::format("{}: {}  {}", titleOf(profile.metrics[slice.selection.metric]),
                            formatCost(slice.whole(), slice.unit()),
                            shortenName(profile.runs.empty() ? "" : profile.runs.front().command, 90))));
    const double scale = svgWidth / static_cast<double>(std::max<Cost>(slice.whole(), 1));
    for (const FlameBox& box : boxes) {
        const std::optional<FunctionId> function = slice.functionOf(box.node);
        const std::string_view name = box.node == NodeId::Root ? "all" : nameOf(profile, function);
        const Module* module = function ? &profile.modules[profile.functions[*function].module] : nullptr;
        const double left = static_cast<double>(box.start) * scale;
        const double width = static_cast<double>(box.end - box.start) * scale;
        const auto room = static_cast<std::size_t>(std::max((width - 6) / svgLetterWidth, 0.0));
        const std::uint32_t top = svgTop + box.depth * svgRowHeight;
        output << fmt::format(
            "<g data-start=\"{}\" data-end=\"{}\"><title>{}\n{} ({}){}</title>"
            "<rect x=\"{:.2f}\" y=\"{}\" width=\"{:.2f}\" height=\"{}\" fill=\"{}\"/><text x=\"{:.2f}\" "
            "y=\"{}\">{}</text></g>\n",
            box.start, box.end, xmlText(name), xmlText(formatCost(box.end - box.start, slice.unit())),
            xmlText(formatShare(box.end - box.start, slice.whole())),
            module != nullptr ? " in " + xmlText(module->name) : "", left, top, width, svgRowHeight,
            module != nullptr ? colours.at(indexOf(module->id) % colours.size()) : "#d8d8d8", left + 3,
            top + 13, room < 3 ? "" : xmlText(shortenName(name, room)));
    }
    output << "<script><![CDATA[" << zoomScript << "]]></script>\n</svg>\n";
}

} // namespace calor
