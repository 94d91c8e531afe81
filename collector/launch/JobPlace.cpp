#include "collector/launch/JobPlace.h"

#include "collector/events/Processes.h"
#include "collector/launch/Preload.h"
#include "model/base/File.h"
#include "model/base/Text.h"

#include <unistd.h>

#include <array>

namespace calor {

namespace {

/// What follows `start` in a word of a file such as /proc/PID/environ, up to its NUL.
std::optional<std::string> wordAfter(const std::string& start, const std::string& words)
{
    const std::size_t found = ('\0' + words).find('\0' + start);
    return found != std::string::npos ? std::optional<std::string>(words.c_str() + found + start.size())
                                      : std::nullopt;
}

std::string wordsOfProcess(std::int32_t pid, const char* file)
{
    return readFile(fmt::format("/proc/{}/{}", pid, file)).value_or("");
}

/// Hydra puts nothing of the job into the environment, but each of its proxies is told where mpiexec listens.
std::string addressOfHydra()
{
    for (auto status = statusOf(getpid()); status && status->parent > 0; status = statusOf(status->parent)) {
        if (auto address =
                wordAfter(std::string("--control-port") + '\0', wordsOfProcess(status->parent, "cmdline")))
            return *address;
    }
    return {};
}

} // namespace

std::optional<JobPlace> JobPlace::of(std::int32_t pid)
{
    struct Variables {
        const char* rank;
        const char* size;
        const char* sizeOnNode;
    };
    // Slurm's come last, because ranks that mpirun starts inherit those of their batch script.
    constexpr std::array<Variables, 6> launchers{{
        {"OMPI_COMM_WORLD_RANK=", "OMPI_COMM_WORLD_SIZE=", "OMPI_COMM_WORLD_LOCAL_SIZE="},
        {"PMI_RANK=", "PMI_SIZE=", "MPI_LOCALNRANKS="},
        {"PMI_ID=", "PMI_SIZE=", "MPI_LOCALNRANKS="},
        {"PMIX_RANK=", "SLURM_STEP_NUM_TASKS=", "PMIX_LOCAL_SIZE="},
        {"PALS_RANKID=", "PMI_SIZE=", "PALS_LOCAL_SIZE="},
        {"SLURM_PROCID=", "SLURM_STEP_NUM_TASKS=", "PMI_LOCAL_SIZE="},
    }};
    const std::string environment = wordsOfProcess(pid, "environ");
    const auto numberOf = [&](const char* name) {
        return parseNumber<std::int32_t>(wordAfter(name, environment).value_or(""));
    };
    for (const Variables& names : launchers) {
        const auto rank = numberOf(names.rank);
        // A batch script and an interactive shell are task 0 too.
        if (rank && (&names != &launchers.back() || numberOf(names.size) > 1))
            return JobPlace{*rank, numberOf(names.size), numberOf(names.sizeOnNode)};
    }
    return std::nullopt;
}

std::string nameOfOwnJob()
{
    for (const char* name : {"PMIX_NAMESPACE", "I_MPI_HYDRA_UUID", "PALS_APID"}) {
        if (const char* value = getenv(name))
            return value;
    }
    if (std::string address = addressOfHydra(); !address.empty() || getenv("SLURM_STEP_ID") == nullptr)
        return address;
    return valueIn({}, "SLURM_JOB_ID") + "." + valueIn({}, "SLURM_STEP_ID");
}

} // namespace calor
