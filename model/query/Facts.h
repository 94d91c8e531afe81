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
/// By a signal that asks it to, as from Ctrl-C or the Stop button. That counts as failing too.
[[nodiscard]] bool wasStopped(const Run& run);
/// `did not succeed: exit status 3`, for a run that has failed.
[[nodiscard]] std::string describeFailure(const Run& run);

/// `through the collector`
[[nodiscard]] std::string_view describe(Method method);

/// `12 ms of CPU time`, `40 samples`
[[nodiscard]] std::string describeCost(const Metric& metric, Cost cost);

/// For a result of several hosts.
[[nodiscard]] std::string describeClocks(const Tables& tables);

/// What was run, where and for how long, for a person to read.
[[nodiscard]] std::vector<Fact> factsOf(const Profile& profile, const Overview& overview);

} // namespace calor
