#!/bin/bash
# The checks that need an NVIDIA GPU: tests/gpu/check.sh [FOLDER for a small recording to keep]
# It needs nvcc, and for its second half a python3 with PyTorch. CALOR names another program than the built one.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
calor=${CALOR:-$here/../../build/bin/calor}
keep=${1:+$(realpath "$1")}
if ! nvidia-smi -L >/dev/null 2>&1; then
    echo "Skipped: there is no NVIDIA GPU here."
    exit 77
fi
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

failures=0
# expect WHAT ACTUAL EXPECTED [TOLERANCE, as a fraction]
expect() {
    if awk -v a="$2" -v e="$3" -v t="${4:-0}" 'BEGIN { exit !(a != "" && a >= e * (1 - t) && a <= e * (1 + t)) }'; then
        echo "ok    $1: $2"
    else
        echo "FAIL  $1: $2, and not $3"
        failures=$((failures + 1))
    fi
}
# cell RESULT TABLE ROW COLUMN
cell() {
    "$calor" devices "$1.calor" --table "$2" --format csv |
        awk -F, -v row="$3" -v column="$4" '{ sub(/\r$/, "") } NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i } $1 == row { print $at[column] }'
}

nvcc -O2 -g -arch=native "$here/streams.cu" -o streams
events=$("$calor" record -o streams.calor -- ./streams)
expect "kernels on four streams" "$(cell streams kernels bump count)" 400
expect "kernels of a graph" "$(cell streams kernels node count)" 50
expect "long kernels" "$(cell streams kernels grind count)" 20
expect "their time beside CUDA's events" "$(cell streams kernels grind time)" "$events" 0.05
expect "bytes copied" "$(cell streams transfers 'memcpy HtoD' bytes)" $((400 << 20))
expect "bytes filled" "$(cell streams transfers memset bytes)" $((4 << 20))
expect "NVTX ranges" "$(cell streams ranges streams count)" 1
expect "stacks without main" "$("$calor" export streams.calor --format folded --metric device-time | grep -vc ';main;' || true)" 0
[ -z "$keep" ] || cp streams.calor "$keep/cuda.calor"

nvcc -O2 -g -arch=native "$here/launches.cu" -o launches
for _ in 1 2 3 4 5; do
    ./launches >>plain
    "$calor" record --force -o launches.calor -- ./launches >>recorded
done
echo "A launch takes $(sort -n plain | sed -n 3p) ns, and $(sort -n recorded | sed -n 3p) ns when recorded."
expect "kernels in bursts" "$(cell launches kernels nothing count)" 40001
"$calor" record -o crash.calor -- ./launches crash >/dev/null || true
expect "kernels before a crash" "$(cell crash kernels nothing count)" 40001

if python3 -c 'import torch' 2>/dev/null; then
    cat >step.py <<'PYTHON'
import sys
import torch

def train() -> None:
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(512, 2048), torch.nn.ReLU(), torch.nn.Linear(2048, 10)).cuda()
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(5):
        optimiser.zero_grad()
        model(torch.randn(256, 512).cuda()).square().mean().backward()
        optimiser.step()
    torch.cuda.synchronize()

if len(sys.argv) > 1:
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profiler:
        train()
    profiler.export_chrome_trace(sys.argv[1])
else:
    train()
PYTHON
    python3 step.py trace.json
    "$calor" record -o step.calor -- python3 step.py
    expect "PyTorch's kernels beside its own profiler" \
        "$("$calor" devices step.calor --table kernels --format json | python3 -c 'import json, sys; print(sum(row["count"] for row in json.load(sys.stdin)["kernels"]))')" \
        "$(grep -o '"cat": *"kernel"' trace.json | wc -l)"
else
    echo "Skipped: python3 has no PyTorch."
fi
exit $((failures > 0))
