#pragma once

#include "model/compare/Changes.h"

namespace calor {

/// What is said of a comparison before any table.
struct Headline {
    [[nodiscard]] static Headline of(const Comparison& comparison, const Paths& joint);

    [[nodiscard]] bool wantsRepeats() const { return !knowsNoise && !isOfImports; }

    struct Total {
        std::string name;
        std::string unit;
        Change change;
    };

    struct Difference {
        std::string name;
        Sides<std::string> values;
    };

    std::vector<Total> totals; ///< The elapsed time if both have times, then each common metric.
    std::vector<Difference> differences; ///< Between the runs themselves.
    std::string basis; ///< Where the intervals come from.
    /// To follow the conclusion: `, but the run after was stopped`, or nothing.
    std::string reservation;
    bool knowsNoise = false;
    /// Another tool's file says little about its run, and cannot be recorded again.
    bool isOfImports = false;
    std::vector<std::string> notes;
};

/// `2 functions are slower, and 1 is faster`
[[nodiscard]] std::string conclusionOf(const ChangeTable& functions);

} // namespace calor
