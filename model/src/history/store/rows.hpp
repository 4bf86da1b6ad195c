// Turns runs into the rows of a store, and back. Call these functions inside a transaction.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "history/store/database.hpp"
#include "inferlap/model/history_store.hpp"

namespace inferlap::history {

void WriteRun(const Database& database, std::int64_t build_id, const RunRecord& run);

// Fills `series.graphs` and `series.runs`. `build_ids` has one for each of its builds.
void ReadTimes(const Database& database, std::span<const std::int64_t> build_ids,
               SeriesTimes& series);
std::vector<RunSample> ReadSamples(const Database& database, std::int64_t build_id);

// The quantiles that the columns from `min_ns` to `max_ns` hold.
inline constexpr std::array kStoredQuantiles{0.0, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1.0};
// The stored names of the values of BackendKind and of LayerRole, in their order.
inline constexpr auto kBackendKinds =
    std::to_array<std::string_view>({"unknown", "reference", "default", "tuned"});
inline constexpr auto kRoles =
    std::to_array<std::string_view>({"computes", "moves-data", "bookkeeping", "opaque"});

// Empty text is stored as null.
inline std::optional<std::string_view> OrNull(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace inferlap::history
