#include "history/machine_slowness.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

#include "gate/layer_differences.hpp"
#include "gate/machine_speed.hpp"

namespace inferlap::history {
namespace {

// A layer's recent time is forgotten only if it jumps by both of these. If every bit of noise did
// that, the machine would seem to drift.
constexpr double kLeastJump = 0.15;
constexpr double kNoiseToJump = 8;

// A layer's corrected time in the recent builds, with which the next build is compared. Comparing
// each build only with the one before it would add up the errors of all of them.
struct RecentTime {
  const LayerSample* layer = nullptr;  // As the latest build had it.
  double time = 0;
  double builds = 0;

  // A layer that is known to do other work than before says nothing of the machine.
  [[nodiscard]] bool AppliesTo(const LayerSample& now) const {
    return layer == &now || (layer != nullptr && layer->backend == now.backend &&
                             !gate::DoesOtherWork(gate::DifferencesOf(*layer, now)));
  }

  // It forgets the past once the time jumps by more than `jump`.
  void Update(const LayerSample& now, double new_time, double jump) {
    constexpr double kLongestMemory = 20;
    const bool starts_anew = !AppliesTo(now) || std::abs(new_time - time) > jump;
    builds = starts_anew ? 1 : std::min(builds + 1, kLongestMemory);
    time += (new_time - time) / builds;
    layer = &now;
  }
};

// One layer in one build.
struct Member {
  std::span<Reading> readings;
  RecentTime* recent = nullptr;
  const LayerSample* layer = nullptr;
};

struct Speed {
  gate::Values slowness;  // In each run. It is empty if the layers are too few.
  // How far a typical layer is from its recent time, once the slowness is taken out.
  double noise = 0;
};

// The layers of one build that ran on one back end, and so share its speed.
struct Group {
  std::vector<Member> members;
  double work = 0;
  Speed speed;
};

// If too few layers have a recent time to compare with, the machine is taken to be as slow as
// `before`.
Speed SpeedOf(std::vector<Member> members, std::size_t runs, double before) {
  std::erase_if(members, [&](const Member& member) {
    return member.readings.size() != runs || member.layer->queue_time;
  });
  if (members.size() < gate::kFewestPeers) return {};
  const auto is_new = [&](const Member& member) {
    return !member.recent->AppliesTo(*member.layer);
  };
  const auto newcomers = std::count_if(members.begin(), members.end(), is_new);
  const bool has_past = members.size() - newcomers >= gate::kFewestPeers;
  if (has_past) std::erase_if(members, is_new);

  std::vector<gate::Values> layers;
  layers.reserve(members.size());
  for (const Member& member : members) {
    layers.push_back(gate::Each(member.readings, &Reading::usual));
  }
  const std::vector<std::size_t> speed_layers =
      gate::SpeedLayers(gate::Each(members, [&](const Member& member) {
        return std::exp(has_past ? member.recent->time : member.readings.front().usual);
      }));
  Speed speed{gate::RemoveSpeed(layers, speed_layers, 0.5)};
  double common = before - gate::Mean(speed.slowness);
  if (has_past) {
    const gate::Values shifts = gate::Each(speed_layers, [&](std::size_t i) {
      return gate::Mean(layers[i]) - members[i].recent->time;
    });
    common = gate::Median(shifts);
    speed.noise = gate::MedianDeviation(shifts);
  }
  for (double& slowness : speed.slowness) slowness += common;
  return speed;
}

// Goes through the builds in order.
class MachineReader {
 public:
  explicit MachineReader(NetworkTrack& network)
      : network_(network), pasts_(network.layers.size()) {}

  std::vector<Reading> Run() && {
    ForEachBuild(network_.runs, [&](std::span<const NetworkRun> runs) { ReadBuild(runs); });
    return std::move(machine_);
  }

 private:
  struct Past {
    std::size_t appearances = 0;  // How many of each were in earlier builds.
    std::size_t readings = 0;
    RecentTime recent;
  };

  std::map<std::string_view, Group> GroupsOf(std::uint32_t build) {
    std::map<std::string_view, Group> groups;
    for (std::size_t i = 0; i < pasts_.size(); ++i) {
      LayerTrack& track = network_.layers[i];
      Past& past = pasts_[i];
      if (past.appearances == track.appearances.size()) continue;
      if (track.appearances[past.appearances].build != build) continue;
      const LayerSample& layer = *track.appearances[past.appearances++].layer;
      const std::size_t first = past.readings;
      while (past.readings < track.readings.size() &&
             track.readings[past.readings].build == build) {
        ++past.readings;
      }
      if (past.readings == first) continue;
      Group& group = groups[layer.backend];
      group.members.push_back(
          {std::span(track.readings).subspan(first, past.readings - first), &past.recent, &layer});
      if (!layer.queue_time) group.work += std::exp(track.readings[first].usual);
    }
    return groups;
  }

  void ReadBuild(std::span<const NetworkRun> runs) {
    std::map<std::string_view, Group> groups = GroupsOf(runs.front().build);
    const Group* main = nullptr;
    for (auto& [backend, group] : groups) {
      group.speed = SpeedOf(group.members, runs.size(), last_slowness_);
      if (!group.speed.slowness.empty() && (main == nullptr || group.work > main->work))
        main = &group;
    }
    const std::vector<double> slowness =
        main != nullptr ? main->speed.slowness : std::vector(runs.size(), last_slowness_);
    last_slowness_ = gate::Mean(slowness);
    for (std::size_t r = 0; main != nullptr && r < runs.size(); ++r) {
      machine_.push_back({runs[r].run, runs[r].build, static_cast<float>(slowness[r])});
    }
    for (const auto& [backend, group] : groups) {
      // A back end with too few layers takes the slowness of the main one.
      const bool borrows = group.speed.slowness.empty();
      for (const Member& member : group.members) {
        double sum = 0;
        std::size_t r = 0;
        for (Reading& reading : member.readings) {
          while (runs[r].run != reading.run) ++r;
          reading.machine = static_cast<float>(borrows ? slowness[r] : group.speed.slowness[r]);
          reading.on_other_backend = borrows;
          sum += reading.Corrected();
        }
        member.recent->Update(*member.layer, sum / static_cast<double>(member.readings.size()),
                              std::max(kLeastJump, kNoiseToJump * group.speed.noise));
      }
    }
  }

  NetworkTrack& network_;
  std::vector<Past> pasts_;
  std::vector<Reading> machine_;
  double last_slowness_ = 0;
};

}  // namespace

std::vector<Reading> ReadMachine(NetworkTrack& network) { return MachineReader(network).Run(); }

}  // namespace inferlap::history
