// Estimates how each layer changed between two builds, with the machine's speed taken out. Every
// time here is a logarithm.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gate/estimate.hpp"
#include "gate/machine_speed.hpp"

namespace inferlap::gate {

// A layer that is in every run of both builds. Its peers are the others on the same back end.
struct Peer {
  Values before;  // Its usual time in each run.
  Values after;
  double error = 0;  // The standard error of one of those, from the scatter within its run.
  // Its operator, shapes, type or kernels differ between the builds, so it does not show the
  // machine's speed.
  bool altered = false;
};

class Correction {
 public:
  // At least kFewestPeers of the peers must be unaltered. `risk_share` is the peers' part of all
  // the layers that are tested.
  Correction(std::span<const Peer> peers, bool paired, double risk_share);

  // The shift that the speed layers have in common. The machine may have caused it, or the build.
  [[nodiscard]] const Estimate& Common() const { return common_; }
  // A peer's own shift, without the common one.
  [[nodiscard]] const Estimate& Of(std::size_t peer) const { return layers_[peer]; }
  [[nodiscard]] const std::vector<std::size_t>& SpeedPeers() const { return speed_layers_; }

  // A corrected shift has two explanations: this peer changed, or it stood still while the speed
  // layers changed. This returns whether the second is plausible, which it is if many peers moved
  // with this one. They must have moved at least half as far, or so far that the rest of its shift
  // is not surely above `margin`.
  [[nodiscard]] bool MayHaveStoodStill(std::size_t peer, double margin) const;

 private:
  // The shifts in a group of peers that are more than noise.
  struct SureShifts {
    std::size_t count = 0;  // Of all the peers in the group.
    Values shifts;          // In ascending order.

    void Add(const Estimate& layer);
    // The distance that more than `part` of the group surely moved in that direction, or 0.
    [[nodiscard]] double ShiftOfMoreThan(double part, int direction) const;
  };

  std::vector<std::size_t> speed_layers_;
  Estimate common_;
  std::vector<Estimate> layers_;
  SureShifts of_unaltered_;
  SureShifts of_speed_layers_;
};

}  // namespace inferlap::gate
