#include "html/timeline_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <unordered_map>

#include "html/page.hpp"
#include "trace/trace.hpp"

namespace inferlap::html {
namespace {

using trace::Role;

constexpr std::array<std::string_view, trace::kCategories.size()> kRoleNames = {
    "inference", "layer", "overhead", "kernel", "entity", "event", "loss"};

// Spans in a further lane, or nested more deeply, are left out and counted.
constexpr std::uint32_t kMaxLanes = 64;
// Shared among all counters.
constexpr std::size_t kMaxCounterSamples = 100'000;

// Spans that do not overlap, packed as TimelineRow in data.d.ts describes.
class PackedRow {
 public:
  // `number` is that of its inference, or -1.
  void Add(const trace::Slice& slice, std::uint32_t kind, std::int64_t number, Role role) {
    const Nanos gap = slice.start - end_;
    const Successor next{kind, number - last_number_};
    const auto [foreseen, is_new] = successors_.try_emplace(last_kind_, next);
    if (!is_new && foreseen->second == next) {
      numbers_.Add(gap);
    } else {
      numbers_.Add(-gap - 1);
      numbers_.Add(kind);
      numbers_.Add(next.second);
      foreseen->second = next;
    }
    const bool finished = slice.duration != kNoTime;
    numbers_.Add(finished ? slice.duration : -1);
    if (role == Role::kKernel) {
      const Nanos queued_at = slice.queued_at == kNoTime ? -1 : slice.queued_at;
      numbers_.Add(queued_at - std::exchange(last_queued_at_, queued_at));
    }
    last_kind_ = kind;
    last_number_ = number;
    end_ = finished ? slice.start + slice.duration : slice.start;
    ++count_;
  }

  [[nodiscard]] std::size_t Count() const { return count_; }
  [[nodiscard]] const std::string& Text() const { return numbers_.Text(); }

 private:
  using Successor = std::pair<std::uint32_t, std::int64_t>;  // A kind, and the step in number.

  PackedNumbers numbers_;
  std::size_t count_ = 0;
  Nanos end_ = 0;
  Nanos last_queued_at_ = 0;
  std::int64_t last_number_ = 0;
  std::uint32_t last_kind_ = 0;
  std::unordered_map<std::uint32_t, Successor> successors_;  // What last followed each kind.
};

// Splits each track of nested slices into a row for each role and depth.
class TimelineSink final : public trace::Sink {
 public:
  TimelineSink(const Model& model, const LayerPositions& positions)
      : model_(model), positions_(positions) {}

  void OnProcess(std::uint32_t /*pid*/, std::string_view /*name*/) override {}
  void OnCounter(std::uint32_t /*pid*/, const Counter& /*counter*/, Nanos /*origin*/) override {}

  void OnTrack(const trace::Track& track) override {
    const auto [group, is_new] =
        group_numbers_.try_emplace({track.process, track.group}, groups_.size());
    if (is_new) {
      groups_.push_back(model_.processes.size() < 2
                            ? track.group
                            : fmt::format("{}, stream {}", track.group, track.process.index));
    }
    places_[track.tid] = {track.process, group->second, track.lane};
  }

  // A trace has a kind for each entity, since it lists their properties. The page shows none.
  void OnKind(const trace::SliceKind& kind) override {
    const auto next = static_cast<std::uint32_t>(kinds_.size());
    const std::uint32_t own =
        kind.role == Role::kEntity
            ? entities_.try_emplace({kind.name, kind.type}, next).first->second
            : next;
    own_kinds_.push_back(own);
    if (own == next) kinds_.emplace_back(kind).arguments = std::vector<trace::Argument>();
  }

  void OnSlice(const trace::Slice& slice) override {
    const Place& place = places_.at(slice.tid);
    if (place.lane >= kMaxLanes || slice.depth >= kMaxLanes) {
      ++crowded_out_;
      return;
    }
    const std::uint32_t kind = own_kinds_[slice.kind];
    const Role role = kinds_[kind].role;
    const std::int64_t number =
        slice.inference ? std::int64_t{model_.inferences[slice.inference].number} : -1;
    rows_[{place.process, place.group, role, place.lane, slice.depth}].Add(slice, kind, number,
                                                                           role);
  }

  void OnInstant(std::uint32_t tid, std::uint32_t kind, Nanos time) override {
    OnSlice({tid, kind, time, 0});
  }

  void Write(JsonWriter& json) const {
    json.Objects("kinds", kinds_, [&](const auto& kind) { WriteKind(json, kind); });
    json.Objects("rows", rows_, [&](const auto& entry) {
      const auto [process, group, role, lane, depth] = entry.first;
      json.Field("group", groups_[group])
          .Field("role", kRoleNames[static_cast<std::size_t>(role)])
          .Field("lane", lane)
          .Field("depth", depth)
          .Field("count", entry.second.Count())
          .Field("spans", entry.second.Text());
    });
    json.Field("crowdedOut", crowded_out_);
  }

 private:
  struct Place {
    ProcessId process;
    std::size_t group = 0;
    std::uint32_t lane = 0;
  };

  void WriteKind(JsonWriter& json, const trace::SliceKind& kind) const {
    if (kind.kernel) {
      const Kernel& kernel = model_.kernels[kind.kernel];
      json.Field("name", DisplayName(kernel)).Field("placed", kernel.stream.empty());
      if (!kernel.launch.empty()) json.Field("detail", kernel.launch);
    } else if (!kind.layer) {
      json.Field("name", kind.name);
    }
    if (kind.type) json.Field("detail", model_.text[kind.type]);
    if (kind.waits_for_gpu) json.Field("waitsForGpu", true);
    if (kind.network) json.Field("network", kind.network.index);
    if (kind.layer) json.Field("layer", positions_[kind.layer]);
  }

  const Model& model_;
  const LayerPositions& positions_;
  std::vector<std::string> groups_;
  std::map<std::pair<ProcessId, std::string>, std::size_t> group_numbers_;
  std::unordered_map<std::uint32_t, Place> places_;
  std::vector<trace::SliceKind> kinds_;
  std::vector<std::uint32_t> own_kinds_;  // For each of the layout's, its position in `kinds_`.
  std::map<std::pair<std::string, TextId>, std::uint32_t> entities_;
  // By process, group, role, lane and depth, which is their order on the page.
  std::map<std::tuple<ProcessId, std::size_t, Role, std::uint32_t, std::uint32_t>, PackedRow> rows_;
  std::size_t crowded_out_ = 0;
};

void WriteCounterTrack(JsonWriter& json, const Counter& counter, std::size_t limit, Nanos origin) {
  const std::vector<std::size_t> kept = ThinSamples(counter, limit);
  PackedNumbers steps;
  Nanos last = origin;
  json.Key("values").BeginArray();
  for (const std::size_t position : kept) {
    const CounterSample& sample = counter.samples[position];
    json.Value(counter.ValueOf(sample));
    steps.Add(sample.time - last);
    last = sample.time;
  }
  json.EndArray().Field("steps", steps.Text());
}

}  // namespace

void WriteTimeline(JsonWriter& json, const Model& model, const Thinning& thinning,
                   const LayerPositions& positions) {
  TimelineSink sink(model, positions);
  trace::LayOut(model,
                {.launches = false,
                 .unfinished_lasts_forever = false,
                 .thinning = &thinning,
                 .places_averages = false},
                sink);
  sink.Write(json);

  const Nanos origin = model.Origin();
  json.Objects("counters", model.counters, [&](const Counter& counter) {
    const std::size_t limit = std::max<std::size_t>(2, kMaxCounterSamples / model.counters.size());
    WriteCounterTrack(json, counter, limit, origin);
  });

  json.Key("thinned");
  if (thinning.KeepsAll()) {
    json.Null();
    return;
  }
  json.BeginObject()
      .Field("inferences", model.inferences.size())
      .Field("outlined", thinning.outlined)
      .Field("full", thinning.full)
      .Field("looseStride", thinning.loose_stride)
      .EndObject();
}

}  // namespace inferlap::html
