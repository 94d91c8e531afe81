#pragma once

#include "model/query/Overview.h"

namespace calor {

struct Fact {
    std::string name;
    std::string value;
};

/// `exit status 3`, `ended by SIGSEGV`. Empty where no program was started.
[[nodiscard]] std::string describeEnd(const Run& run);
[[nodiscard]] bool hasFailed(const Run& run);

/// `through the collector`
[[nodiscard]] std::string_view describe(Method method);

/// `12 ms of CPU time`, `40 samples`
[[nodiscard]] std::string describeCost(const Metric& metric, Cost cost);

/// For a result of several hosts.
[[nodiscard]] std::string describeClocks(const Tables& tables);

/// What was run, where and for how long, for a person to read.
[[nodiscard]] std::vector<Fact> factsOf(const Profile& profile, const Overview& overview);

} // namespace calor
