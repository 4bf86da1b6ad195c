#include "history/blame.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "gate/numbers.hpp"

namespace inferlap::history {
namespace {

// In real runs, depthwise convolutions moved twice as far as the machine, and activations hardly at
// all. So one kind of layer may be off by the machine's whole change, and a little more.
constexpr double kLargestMisfit = 1.5;
// What any layer may be off by, without another to show it.
constexpr double kLoneMisfit = 0.25;
// Other work on the machine evicts some layers' data from the caches, and not others'.
constexpr double kLoadMisfit = 0.4;
constexpr double kSureErrors = 2;

std::vector<Shift> ShiftsOf(std::span<const Levels> layers, const Movement& movement) {
  std::vector<Shift> shifts;
  for (const Levels& layer : layers) {
    if (const auto shift = ShiftBetween(layer, movement.before, movement.after)) {
      shifts.push_back(*shift);
    }
  }
  return shifts;
}

// Whether several layers, and not only far shorter ones, moved at least half as far.
bool HasCompany(const Shift& own, std::vector<Shift> shifts) {
  constexpr double kShorter = 1.4;  // About a quarter of its time.
  constexpr double kSeveral = 0.1;
  std::sort(shifts.begin(), shifts.end(), [](auto& a, auto& b) { return a.time > b.time; });
  const auto half = shifts.begin() + static_cast<std::ptrdiff_t>((shifts.size() + 1) / 2);
  const auto end = std::find_if(half, shifts.end(),
                                [&](const Shift& peer) { return peer.time < own.time - kShorter; });
  const auto moved = std::count_if(shifts.begin(), end, [&](const Shift& peer) {
    return std::abs(peer.size) > std::abs(own.size) / 2;
  });
  const auto others = static_cast<double>(moved - 1);
  return others >= std::max(2.0, kSeveral * static_cast<double>(end - shifts.begin()));
}

// Those that surely moved in the direction of `size`, and more than half as far.
std::vector<Shift> MovedAlike(std::vector<Shift> shifts, double size) {
  std::erase_if(shifts, [&](const Shift& shift) {
    return (size > 0 ? shift.size : -shift.size) <=
           std::max(std::abs(size) / 2, kSureErrors * shift.error);
  });
  return shifts;
}

bool AreMany(const std::vector<Shift>& some, const std::vector<Shift>& all) {
  return 5 * some.size() > all.size();
}

bool WithinMisfit(const Shift& shift) {
  return std::abs(shift.size) < kLargestMisfit * std::abs(shift.machine) + shift.error;
}

}  // namespace

bool MachineMayExplain(const Movement& movement, const Suspect& suspect,
                       const Surroundings& around) {
  const Shift own =
      ShiftBetween(around.layers[suspect.layer], movement.before, movement.after).value_or(Shift{});
  const std::vector<Shift> shifts = ShiftsOf(around.layers, movement);
  if (!suspect.does_other_work) {
    const double misfit = movement.on_other_backend ? 1 : kLoneMisfit;
    if (std::abs(movement.Size()) <= suspect.margin + misfit * std::abs(own.machine)) return true;
    const Shift load = ShiftBetween(around.load, movement.before, movement.after).value_or(Shift{});
    const bool within_load = std::abs(own.size) < kLoadMisfit * std::abs(load.size);
    if ((WithinMisfit(own) || within_load) && HasCompany(own, shifts)) return true;
  }
  // If many look as it does, then they may be the ones that stood still while the rest changed.
  // Only the measured times can decide.
  const auto speed = ShiftBetween(around.machine, movement.before, movement.after);
  const double measured = (own.size + own.machine) * (own.size > 0 ? 1 : -1);
  return speed && measured < std::max(std::abs(own.size) / 2, kSureErrors * speed->error) &&
         AreMany(MovedAlike(shifts, own.size), shifts);
}

bool MachineMayExplain(const Movement& movement, const Levels& levels) {
  return WithinMisfit(ShiftBetween(levels, movement.before, movement.after).value_or(Shift{}));
}

Stragglers StragglersOf(const Movement& movement, std::span<const Levels> layers) {
  constexpr double kStill = 0.1;  // Of the machine's movement.
  const std::vector<Shift> shifts = ShiftsOf(layers, movement);
  const std::vector<Shift> behind = MovedAlike(shifts, -movement.Size());
  std::vector<double> corrected;
  std::vector<double> measured;
  for (const Shift& shift : behind) {
    corrected.push_back(shift.size);
    measured.push_back(std::abs(shift.size + shift.machine));
  }
  Stragglers stragglers{behind.size()};
  if (AreMany(behind, shifts) && gate::Median(measured) < kStill * std::abs(movement.Size())) {
    stragglers.shift = gate::Median(corrected);
  }
  return stragglers;
}

}  // namespace inferlap::history
