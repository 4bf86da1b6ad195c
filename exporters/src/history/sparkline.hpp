// A time over the builds as one row of block characters.
#pragma once

#include <cstddef>
#include <string>

#include "inferlap/model/history.hpp"

namespace inferlap::history {

// One character for each of the series' `builds`, or for several where they are more than `width`.
// A dot stands for builds that have no time.
std::string Sparkline(const TimeCourse& course, std::size_t builds, std::size_t width);

}  // namespace inferlap::history
