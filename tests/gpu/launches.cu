// Prints the nanoseconds that a launch takes its thread. With an argument, it then crashes.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void nothing() {}

int main(int argumentCount, char**)
{
    // Few enough at a time that the device's queue never fills.
    constexpr int bursts = 400;
    constexpr int launchesOfBurst = 100;
    nothing<<<1, 1>>>();
    std::chrono::nanoseconds spent{};
    for (int burst = 0; burst < bursts; ++burst) {
        cudaDeviceSynchronize();
        const auto start = std::chrono::steady_clock::now();
        for (int launch = 0; launch < launchesOfBurst; ++launch)
            nothing<<<1, 1>>>();
        spent += std::chrono::steady_clock::now() - start;
    }
    std::printf("%ld\n", spent.count() / (bursts * launchesOfBurst));
    if (argumentCount > 1) {
        sleep(1);
        std::abort();
    }
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
