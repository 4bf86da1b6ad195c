#include "import/armnn/timeline/guid_ranges.hpp"

#include <algorithm>
#include <tuple>

namespace inferlap::timeline {
namespace {

// Building a network draws GUIDs that are never sent: one for each layer that the optimiser
// copies, and more for those that it fuses or removes.
class BuildAllowances {
 public:
  explicit BuildAllowances(const std::vector<NetworkGuids>& networks) {
    constexpr std::uint64_t kGuidsPerLayer = 3;
    for (const NetworkGuids& network : networks) {
      for (const Guid guid : network.declarations) {
        const bool on_loading = network.declared_on_loading && guid == network.declarations.front();
        declarations_.push_back({guid, &network, on_loading, kGuidsPerLayer * network.layers});
      }
    }
    std::sort(declarations_.begin(), declarations_.end(),
              [](const Declaration& a, const Declaration& b) { return a.guid < b.guid; });
  }

  bool Explain(const Gap& gap, Guid next_link) {
    auto at = std::partition_point(declarations_.begin(), declarations_.end(),
                                   [&](const Declaration& d) { return d.guid < gap.first; });
    // Nothing was sent from here to a declaration: reporting was off, or the build was under way.
    if (at != declarations_.end() && at->guid == next_link &&
        (!at->on_loading || gap.first > at->network->lowest_layer)) {
      return true;
    }
    // Other threads were running, so the build's GUIDs are scattered among theirs.
    constexpr int kMostBuildsAtOnce = 64;
    for (int tries = 0; at != declarations_.end() && tries < kMostBuildsAtOnce; ++at, ++tries) {
      const NetworkGuids& network = *at->network;
      const bool during = gap.first > network.lowest_layer;
      const bool removed_first_layers =
          gap.first + gap.size == network.lowest_layer && gap.size <= network.layers;
      if (at->guid == network.declarations.front() && (during || removed_first_layers) &&
          gap.size <= at->allowance) {
        at->allowance -= gap.size;
        return true;
      }
    }
    return false;
  }

 private:
  struct Declaration {
    Guid guid;
    const NetworkGuids* network;
    bool on_loading;
    std::uint64_t allowance;
  };
  std::vector<Declaration> declarations_;
};

}  // namespace

[[gnu::noinline]] void GuidRanges::Open(Guid guid, std::uint32_t packet) {
  if (open_.first < open_.end && open_.first < wire::kFirstStaticGuid) ranges_.push_back(open_);
  open_ = {guid, guid, kNoLink, packet, directories_, directories_};
  // Threads break each other's ranges all the time. Merging keeps only the true gaps in memory.
  if (ranges_.size() > 2 * merged_ + 4096) Merge();
}

void GuidRanges::Merge() {
  std::sort(ranges_.begin(), ranges_.end(), [](const Range& a, const Range& b) {
    return std::tie(a.first, a.packet) < std::tie(b.first, b.packet);
  });
  merged_ = 0;
  for (const Range& range : ranges_) {
    if (merged_ == 0 || range.first > ranges_[merged_ - 1].end) {
      ranges_[merged_++] = range;
      continue;
    }
    Range& last = ranges_[merged_ - 1];
    last.first_link = std::min(last.first_link, range.first_link);
    if (range.end > last.end) last.directories_at_end = range.directories_at_end;
    last.end = std::max(last.end, range.end);
  }
  ranges_.resize(merged_);
}

std::vector<Guid> GuidRanges::CloseGapsWith(std::span<const Guid> guids) {
  std::vector<Guid> taken;
  if (guids.empty()) return taken;
  Open(0, 0);
  Merge();
  for (std::size_t i = 0; i + 1 < ranges_.size(); ++i) {
    const Guid size = ranges_[i + 1].first - ranges_[i].end;
    while (!guids.empty() && guids.front() < ranges_[i].end) guids = guids.subspan(1);
    if (size > guids.size() || guids[size - 1] + 1 != ranges_[i + 1].first) continue;
    taken.insert(taken.end(), guids.begin(), guids.begin() + static_cast<std::ptrdiff_t>(size));
    ranges_[i].end += size;
  }
  return taken;
}

std::vector<Gap> GuidRanges::Losses(const std::vector<NetworkGuids>& networks) {
  Open(0, 0);
  Merge();
  // Another producer's GUIDs need not count up. Then most stand alone, and gaps mean nothing.
  const std::size_t alone = std::count_if(ranges_.begin(), ranges_.end(), [](const Range& range) {
    return range.end - range.first == 1;
  });
  if (2 * alone > ranges_.size() &&
      std::all_of(ranges_.begin(), ranges_.end(), [](const Range& range) {
        return range.end - range.first < RecordRun::kRecords;
      })) {
    return {};
  }
  BuildAllowances builds(networks);
  // Whatever precedes the first link happened before reporting began.
  const auto first = std::find_if(ranges_.begin(), ranges_.end(),
                                  [](const Range& range) { return range.first_link != kNoLink; });
  std::vector<Gap> losses;
  Guid next_link = kNoLink;
  for (auto range = ranges_.end(); range - first > 1;) {
    --range;
    const Range& before = range[-1];
    next_link = std::min(next_link, range->first_link);
    const Gap gap{before.end, range->first - before.end, range->packet};
    const bool was_off = range->directories_at_first > before.directories_at_end;
    // Losing this many would take over a hundred gigabytes of packets.
    const bool is_leap = gap.size > Guid{1} << 32;
    if (!was_off && !is_leap && !builds.Explain(gap, next_link)) losses.push_back(gap);
  }
  std::reverse(losses.begin(), losses.end());
  return losses;
}

}  // namespace inferlap::timeline
