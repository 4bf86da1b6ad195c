// Decides whether the machine or the build caused a movement, by looking at what the other layers
// did.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "history/levels.hpp"
#include "history/movements.hpp"

namespace inferlap::history {

// All the levels of one network, with which a layer's movement is compared.
struct NetworkLevels {
  std::vector<Levels> layers;
  Levels machine;
  Levels load;  // How far interruptions take an inference's median above its usual time.
};

struct MovedLayer {
  std::size_t layer = 0;
  double margin = 0;
  bool does_other_work = false;  // Its shapes, type, kernels or back end changed too.
};

// Whether a layer's movement may be only an error of the correction. Such errors arise because a
// machine does not slow all kinds of work alike.
bool MachineMayExplain(const Movement& movement, const MovedLayer& moved,
                       const NetworkLevels& levels);
// The same for a time that has no peers, such as the whole inference's.
bool MachineMayExplain(const Movement& movement, const Levels& levels);

// The layers that surely followed a movement of the machine less than halfway.
struct LayersLeftBehind {
  std::size_t count = 0;
  // Their corrected shift. It is set only if they are many and their measured times stood still.
  std::optional<double> shift;
};

LayersLeftBehind FindLayersLeftBehind(const Movement& movement, std::span<const Levels> layers);

}  // namespace inferlap::history
