// Decides between the machine and the build, by looking at what the other layers did.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "history/levels.hpp"
#include "history/movements.hpp"

namespace inferlap::history {

// What a layer's movement is held against.
struct Surroundings {
  std::vector<Levels> layers;
  Levels machine;
  Levels load;  // How far interruptions take an inference's median above its usual time.
};

struct Suspect {
  std::size_t layer = 0;
  double margin = 0;
  bool does_other_work = false;  // Its shapes, type, kernels or back end changed too.
};

// Whether a layer's movement may be only what the correction got wrong. A machine does not slow all
// kinds of work alike.
bool MachineMayExplain(const Movement& movement, const Suspect& suspect,
                       const Surroundings& around);
// The same for a time that has no peers, such as the whole inference's.
bool MachineMayExplain(const Movement& movement, const Levels& levels);

// The layers that surely followed a movement of the machine less than halfway.
struct Stragglers {
  std::size_t count = 0;
  // Set if they are many, and their measured times stood still. It is their corrected shift.
  std::optional<double> shift;
};

Stragglers StragglersOf(const Movement& movement, std::span<const Levels> layers);

}  // namespace inferlap::history
