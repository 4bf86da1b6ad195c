#include "history/machine_or_build.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "gate/numbers.hpp"

namespace inferlap::history {
namespace {

// Depthwise convolutions can move twice as far as the machine, and activations hardly at all. So
// the correction of one kind of layer may be wrong by more than the machine's whole change.
constexpr double kLargestCorrectionError = 1.5;
// Any one layer's correction may be wrong by this part of that change, even if no other's is.
constexpr double kLoneLayerError = 0.25;
// Other programs evict only some layers' data from the caches. So a layer may move by this part of
// a change in their load.
constexpr double kLoadError = 0.4;

std::vector<Shift> ShiftsOf(std::span<const Levels> layers, const Movement& movement) {
  std::vector<Shift> shifts;
  for (const Levels& layer : layers) {
    if (const auto shift = ShiftBetween(layer, movement.before, movement.after)) {
      shifts.push_back(*shift);
    }
  }
  return shifts;
}

// Whether several other layers moved at least half as far. Far shorter layers do not count.
bool SeveralMovedAlike(const Shift& own, std::vector<Shift> shifts) {
  // A layer that is shorter by this takes about a quarter of the time.
  constexpr double kShorter = 1.4;
  constexpr double kSeveral = 0.1;
  std::sort(shifts.begin(), shifts.end(), [](auto& a, auto& b) { return a.time > b.time; });
  const auto half = shifts.begin() + static_cast<std::ptrdiff_t>((shifts.size() + 1) / 2);
  const auto end = std::find_if(half, shifts.end(),
                                [&](const Shift& peer) { return peer.time < own.time - kShorter; });
  const auto alike = std::count_if(shifts.begin(), end, [&](const Shift& peer) {
    return std::abs(peer.size) > std::abs(own.size) / 2;
  });
  const auto others = static_cast<double>(alike - 1);
  return others >= std::max(2.0, kSeveral * static_cast<double>(end - shifts.begin()));
}

// Keeps the shifts that are surely in the direction of `size`, and more than half as large.
std::vector<Shift> MovedAlike(std::vector<Shift> shifts, double size) {
  std::erase_if(shifts, [&](const Shift& shift) {
    return (size > 0 ? shift.size : -shift.size) <=
           std::max(std::abs(size) / 2, gate::kSureErrors * shift.error);
  });
  return shifts;
}

bool AreMany(const std::vector<Shift>& some, const std::vector<Shift>& all) {
  return 5 * some.size() > all.size();
}

bool IsWithinCorrectionError(const Shift& shift) {
  return std::abs(shift.size) < kLargestCorrectionError * std::abs(shift.machine) + shift.error;
}

}  // namespace

bool MachineMayExplain(const Movement& movement, const MovedLayer& moved,
                       const NetworkLevels& levels) {
  const Shift own =
      ShiftBetween(levels.layers[moved.layer], movement.before, movement.after).value_or(Shift{});
  const std::vector<Shift> shifts = ShiftsOf(levels.layers, movement);
  if (!moved.does_other_work) {
    const double error = movement.on_other_backend ? 1 : kLoneLayerError;
    if (std::abs(movement.Size()) <= moved.margin + error * std::abs(own.machine)) return true;
    const Shift load = ShiftBetween(levels.load, movement.before, movement.after).value_or(Shift{});
    const bool within_load = std::abs(own.size) < kLoadError * std::abs(load.size);
    if ((IsWithinCorrectionError(own) || within_load) && SeveralMovedAlike(own, shifts))
      return true;
  }
  // If many layers moved as this one did, they may have stood still while the rest changed. Only
  // the measured times can decide that.
  const auto speed = ShiftBetween(levels.machine, movement.before, movement.after);
  const double measured = (own.size + own.machine) * (own.size > 0 ? 1 : -1);
  return speed && measured < std::max(std::abs(own.size) / 2, gate::kSureErrors * speed->error) &&
         AreMany(MovedAlike(shifts, own.size), shifts);
}

bool MachineMayExplain(const Movement& movement, const Levels& levels) {
  return IsWithinCorrectionError(
      ShiftBetween(levels, movement.before, movement.after).value_or(Shift{}));
}

LayersLeftBehind FindLayersLeftBehind(const Movement& movement, std::span<const Levels> layers) {
  constexpr double kStill = 0.1;  // Of the machine's movement.
  const std::vector<Shift> shifts = ShiftsOf(layers, movement);
  const std::vector<Shift> behind = MovedAlike(shifts, -movement.Size());
  std::vector<double> corrected;
  std::vector<double> measured;
  for (const Shift& shift : behind) {
    corrected.push_back(shift.size);
    measured.push_back(std::abs(shift.size + shift.machine));
  }
  LayersLeftBehind left_behind{behind.size()};
  if (AreMany(behind, shifts) && gate::Median(measured) < kStill * std::abs(movement.Size())) {
    left_behind.shift = gate::Median(corrected);
  }
  return left_behind;
}

}  // namespace inferlap::history
