// Works out each row's time in one inference, from whichever figures its form of table gives.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "inferlap/decoder/litert/profile.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap::litert {

struct Runs {
  std::optional<std::uint64_t> count;
  // "times called" counts all inferences, as it does from LiteRT 2.1.2 on.
  bool calls_are_totals = false;
};

// Works out from the outermost graph how many inferences the tables cover.
Runs CountRuns(const Benchmark& benchmark, const Block& graph);

Average AverageOfRow(const Row& row, const Block& block, const Runs& runs);
// The time of all rows together in one inference.
double TimeOfBlock(const Block& block, const Runs& runs);

// The number after the name's last colon: the node's index, or the kernel's in its partition.
std::optional<std::uint64_t> IndexOfRow(const Row& row);
bool IsKernelRow(const Row& row);

// Whether InRunOrder is right even if a row was called more than once.
bool KnowsRunOrder(const Block& block);
// The rows in the order in which they ran, or as they are listed if that order is unknown.
std::vector<const Row*> InRunOrder(const Block& block);

}  // namespace inferlap::litert
