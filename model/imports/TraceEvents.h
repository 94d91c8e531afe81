#pragma once

#include "model/imports/ImportSource.h"

#include <map>
#include <memory>

namespace calor {

/// Clang ends its trace with a span for the sum of each name.
constexpr std::string_view traceCategoryOfTotals = "Totals";

/// The events of a Chrome trace, with what Calor uses of their arguments. Texts last as long as it does.
struct TraceEvents {
    struct Event {
        std::string_view name;
        std::string_view category;
        std::string_view detail; ///< Such as the file that a compiler read.
        std::uint32_t task = 0;
        char phase = 0;
        Nanoseconds time = 0;
        Nanoseconds duration = 0;
        /// Of a flow or an asynchronous span, the correlation of a launch, or a counter's series.
        std::string_view id;
        std::int64_t value = 0; ///< For an operation on a device, its position below plus 1.
        double reading = 0; ///< A counter's.
    };

    /// A trace may give either as text.
    struct Task {
        std::string_view pid;
        std::string_view tid;
        std::string_view name;
    };

    struct OnDevice {
        std::int64_t device = 0;
        std::int64_t stream = 0;
        std::int64_t bytes = 0;
        Shape shape;
    };

    /// Also of an array that was never closed. Throws ImportFailure.
    [[nodiscard]] static TraceEvents parse(const ImportSource& source);

    std::vector<Event> events; ///< Without metadata, and with one for each series of a counter.
    std::vector<Task> tasks;
    std::vector<OnDevice> onDevices;
    std::map<std::string_view, std::string_view> processNames;
    std::map<std::int64_t, std::string_view> deviceNames;
    std::optional<std::int32_t> rank;
    Nanoseconds baseTime = 0;
    std::int64_t count = 0; ///< In the file.
    std::int64_t withoutTime = 0;
    std::shared_ptr<void> texts;
};

} // namespace calor
