// Tells the machine's speed from the layers that share it, and takes it out of their times.
// It knows only numbers: every time is a logarithm, unless it says otherwise.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gate/evidence.hpp"
#include "gate/numbers.hpp"

namespace inferlap::gate {

// With fewer layers than this, their own changes cannot be told from the machine's.
inline constexpr std::size_t kLeastPeers = 8;

// With fewer runs than this on a side, an odd one cannot be told from the others.
inline constexpr std::size_t kRunsToOutvote = 3;

// The positions of the layers to read the speed from: the longest, which are the steadiest.
// `times` are in nanoseconds, and a layer with 0 is taken only if there is no other.
std::vector<std::size_t> SpeedLayers(const Values& times);

// Each of `layers` has a time for every occasion, such as an inference or a run. Takes from each
// occasion how much slower than usual the speed layers were, and returns that. A layer's usual
// time is the quantile `usual` of its own.
Values RemoveSpeed(std::span<Values> layers, std::span<const std::size_t> speed_layers,
                   double usual);

// A layer that is in every run of both builds, on the same back end as its peers.
struct Peer {
  Values before;  // Its usual time in each run.
  Values after;
  double error = 0;      // The standard error of one of those, from the scatter within its run.
  bool altered = false;  // It is known to differ between the builds, so it says nothing of others.
};

class Correction {
 public:
  // At least kLeastPeers must be unaltered. `risk_share` is their part of all the layers tested.
  Correction(std::span<const Peer> peers, bool paired, double risk_share);

  // The shift that the speed layers have in common. The machine may have caused it, or the build.
  [[nodiscard]] const Evidence& Common() const { return common_; }
  // A peer's own shift, without the common one.
  [[nodiscard]] const Evidence& Of(std::size_t peer) const { return layers_[peer]; }
  [[nodiscard]] const std::vector<std::size_t>& SpeedPeers() const { return speed_layers_; }

  // Whether so many peers went along with this corrected shift that they may be the ones that stood
  // still, while the speed layers changed. They went at least half as far, or so far that the rest
  // of its shift is not surely above `margin`.
  [[nodiscard]] bool IsShared(std::size_t peer, double margin) const;

 private:
  struct Witnesses {
    std::size_t count = 0;
    Values sure_shifts;  // Those that are more than noise, sorted.

    void Add(const Evidence& layer);
    // How far more than that part of them surely moved in that direction, or 0.
    [[nodiscard]] double ShiftOfMoreThan(double part, int direction) const;
  };

  std::vector<std::size_t> speed_layers_;
  Evidence common_;
  std::vector<Evidence> layers_;
  Witnesses all_witnesses_;   // The unaltered peers.
  Witnesses long_witnesses_;  // The speed layers.
};

}  // namespace inferlap::gate
