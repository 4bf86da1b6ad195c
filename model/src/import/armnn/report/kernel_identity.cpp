#include "import/armnn/report/kernel_identity.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "inferlap/model/stats.hpp"

namespace inferlap::report {
namespace {

using KernelPositions = std::vector<std::uint32_t>;
using KernelRow = std::span<KernelSample>;  // Those of one inference.

double Mismatch(double a, Nanos b) {
  return std::abs(std::log(std::max(1.0, a) / std::max(1.0, static_cast<double>(b))));
}

// The least mismatch of any choice of `later.size()` candidates, in their order.
double LeastMismatch(std::span<const double> later, std::span<const Nanos> first,
                     const KernelPositions& candidates) {
  std::vector<double> by_skipped(candidates.size() - later.size() + 1);
  for (std::size_t i = 0; i < later.size(); ++i) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t skipped = 0; skipped < by_skipped.size(); ++skipped) {
      least =
          std::min(least, by_skipped[skipped] + Mismatch(later[i], first[candidates[i + skipped]]));
      by_skipped[skipped] = least;
    }
  }
  return by_skipped.back();
}

// Kernels that run only once come first as a rule, unless other kernels' durations fit far better.
// Empty if they do.
KernelPositions ChooseKernels(std::span<const double> later, std::span<const Nanos> first,
                              KernelPositions candidates) {
  constexpr std::size_t kMostCompared = std::size_t{1} << 16;
  constexpr double kLeastGain = 0.2;
  if (later.size() * (candidates.size() - later.size()) > kMostCompared) return {};
  const double least = LeastMismatch(later, first, candidates);
  candidates.erase(candidates.begin(),
                   candidates.end() - static_cast<std::ptrdiff_t>(later.size()));
  const double of_last = LeastMismatch(later, first, candidates);
  const double gain = of_last - least;
  const bool denied = gain > std::log(2.0) || (gain > kLeastGain && least < of_last / 4);
  return denied ? KernelPositions() : candidates;
}

std::vector<double> MedianDurations(std::span<const KernelRow> rows) {
  constexpr std::size_t kEnoughRows = 15;
  std::vector<double> medians;
  std::vector<double> durations;
  for (std::size_t i = 0; i < rows.front().size(); ++i) {
    durations.clear();
    for (const KernelRow row : rows.first(std::min(rows.size(), kEnoughRows))) {
      durations.push_back(static_cast<double>(row[i].duration));
    }
    medians.push_back(Quantile(durations, 0.5));
  }
  return medians;
}

// The inferences that ran fewer kernels, by how many they ran.
std::map<std::size_t, std::vector<KernelRow>> ShortRows(std::size_t kernels, KernelRow rest) {
  std::map<std::size_t, std::vector<KernelRow>> rows;
  while (!rest.empty()) {
    std::size_t size = 1;
    while (size < rest.size() && rest[size].inference == rest.front().inference) ++size;
    if (rest.front().inference > 0 && size < kernels && rest.front().kernel == kernels - size) {
      rows[size].push_back(rest.first(size));
    }
    rest = rest.subspan(size);
  }
  return rows;
}

}  // namespace

KernelIdentity IdentifyKernels(std::string_view op, std::span<const Nanos> first,
                               Timings& timings) {
  KernelPositions all(first.size());
  std::iota(all.begin(), all.end(), 0);
  KernelPositions steady = all;
  std::erase_if(steady,
                [&](std::uint32_t k) { return PreparesWeights(timings.kernels[k].name, op); });

  KernelIdentity identity = KernelIdentity::kAsFiled;
  for (const auto& [size, rows] : ShortRows(first.size(), timings.kernel_samples)) {
    const KernelPositions chosen =
        ChooseKernels(MedianDurations(rows), first, steady.size() >= size ? steady : all);
    if (chosen.empty()) {
      identity = KernelIdentity::kUnknown;
    } else if (chosen.front() != first.size() - size) {
      identity = std::max(identity, KernelIdentity::kMoved);
    }
    for (const KernelRow row : rows) {
      for (std::size_t i = 0; i < size; ++i) {
        row[i].kernel = chosen.empty() ? static_cast<std::uint32_t>(first.size()) : chosen[i];
      }
    }
  }
  return identity;
}

}  // namespace inferlap::report
