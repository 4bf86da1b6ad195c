#include "html/timeline_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <unordered_map>

#include "html/page.hpp"

namespace inferlap::html {
namespace {

// In the order of a thread's rows.
enum class Role : std::uint8_t { kInference, kLayer, kOverhead, kKernel, kEntity, kEvent };
constexpr std::array<std::string_view, 6> kRoleNames = {"inference", "layer",  "overhead",
                                                        "kernel",    "entity", "event"};

// Spans of one role that overlap go to further rows. Past this many they are left out and counted.
constexpr std::size_t kMaxLanes = 64;
// Shared among all counters.
constexpr std::size_t kMaxCounterSamples = 100'000;

// What many spans have in common.
struct Kind {
  std::string name;
  std::string detail;
  NetworkId network;
  LayerId layer;
  bool waits_for_gpu = false;
};

struct Item {
  Span span;
  std::uint32_t kind = 0;
  std::uint32_t number = 0;  // Of an inference.
};

// Spans that do not overlap, packed as TimelineRow in data.d.ts describes.
class Lane {
 public:
  // `item` starts at End() or later.
  void Add(const Item& item, Role role) {
    const Nanos gap = item.span.start - end_;
    const std::int64_t step = item.number - last_number_;
    const auto [successor, is_new] = successors_.try_emplace(last_kind_, item.kind);
    if (!is_new && successor->second == item.kind && (role != Role::kInference || step == 1)) {
      numbers_.Add(gap);
    } else {
      numbers_.Add(-gap - 1);
      numbers_.Add(item.kind);
      if (role == Role::kInference) numbers_.Add(step);
    }
    numbers_.Add(item.span.Finished() ? item.span.duration : -1);
    successor->second = last_kind_ = item.kind;
    last_number_ = item.number;
    end_ = item.span.Finished() ? item.span.End() : item.span.start;
    ++count_;
  }

  [[nodiscard]] Nanos End() const { return end_; }
  [[nodiscard]] std::size_t Count() const { return count_; }
  [[nodiscard]] const std::string& Text() const { return numbers_.Text(); }

 private:
  PackedNumbers numbers_;
  std::size_t count_ = 0;
  Nanos end_ = 0;
  std::int64_t last_number_ = 0;
  std::uint32_t last_kind_ = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> successors_;  // What last followed each kind.
};

// Sorts what is kept of a model into threads and roles.
class Collector {
 public:
  Collector(const Model& model, const Thinning& thinning) : model_(model), thinning_(thinning) {
    AddInferences();
    AddExecutions();
    AddOverheads();
    AddKernels();
    AddOthers();
  }

  std::vector<Kind> kinds;
  std::map<std::pair<ThreadId, Role>, std::vector<Item>> rows;

 private:
  bool Keeps(InferenceId inference) {
    return inference ? thinning_.details[inference] == InferenceDetail::kFull
                     : ++loose_ % thinning_.loose_stride == 0;
  }

  // Spans with the same role and `key` share a kind, which `make_kind` describes once.
  template <typename MakeKind>
  void Add(ThreadId thread, Role role, std::pair<std::uint32_t, std::uint32_t> key, Item item,
           MakeKind make_kind) {
    if (!item.span.Started()) return;
    const auto [entry, is_new] =
        kind_of_.try_emplace({role, key}, static_cast<std::uint32_t>(kinds.size()));
    if (is_new) kinds.push_back(make_kind());
    item.kind = entry->second;
    rows[{thread, role}].push_back(item);
  }

  [[nodiscard]] std::string Text(TextId id) const { return std::string(model_.text[id]); }

  void AddInferences() {
    for (const Inference& inference : model_.inferences) {
      if (thinning_.details[model_.inferences.IdOf(inference)] == InferenceDetail::kNone) continue;
      Add(inference.thread, Role::kInference, {inference.network.index, 0},
          {.span = inference.span, .number = inference.number},
          [&] { return Kind{.name = "inference", .network = inference.network}; });
    }
  }

  void AddExecutions() {
    for (const Execution& execution : model_.executions) {
      if (!Keeps(execution.inference)) continue;
      const LayerId layer = execution.layer;
      Add(execution.thread, Role::kLayer, {layer.index, 0}, {execution.span}, [&] {
        return Kind{.name = layer ? DisplayName(model_.layers[layer]) : "(unknown layer)",
                    .layer = layer};
      });
    }
  }

  void AddOverheads() {
    for (const Overhead& overhead : model_.overheads) {
      if (!Keeps(overhead.inference)) continue;
      const ThreadId thread =
          overhead.inference ? model_.inferences[overhead.inference].thread : ThreadId();
      Add(thread, Role::kOverhead, {overhead.name.index, overhead.waits_for_gpu}, {overhead.span},
          [&] {
            return Kind{.name = Text(overhead.name), .waits_for_gpu = overhead.waits_for_gpu};
          });
    }
  }

  void AddKernels() {
    for (const KernelRun& run : model_.kernel_runs) {
      const Execution execution = run.execution ? model_.executions[run.execution] : Execution();
      if (!Keeps(execution.inference)) continue;
      const Kernel& kernel = model_.kernels[run.kernel];
      Add(execution.thread, Role::kKernel, {run.kernel.index, 0}, {run.span}, [&] {
        return Kind{.name = kernel.name, .detail = kernel.launch, .layer = kernel.layer};
      });
    }
  }

  void AddOthers() {
    for (const OtherEntity& other : model_.others) {
      if (!Keeps({})) continue;
      Add(other.thread, Role::kEntity, {other.name.index, other.type.index}, {other.span}, [&] {
        return Kind{.name = other.name ? Text(other.name) : "(entity)", .detail = Text(other.type)};
      });
    }
    for (const Instant& instant : model_.instants) {
      if (!Keeps({})) continue;
      Add(instant.thread, Role::kEvent, {instant.event_class.index, 0}, {{instant.time, 0}}, [&] {
        return Kind{.name = instant.event_class ? Text(instant.event_class) : "(event)"};
      });
    }
  }

  const Model& model_;
  const Thinning& thinning_;
  std::map<std::pair<Role, std::pair<std::uint32_t, std::uint32_t>>, std::uint32_t> kind_of_;
  std::size_t loose_ = 0;
};

// Puts each span into the first lane that is free, and counts those that find none.
std::vector<Lane> PackLanes(std::vector<Item>& items, Role role, Nanos origin,
                            std::size_t& crowded_out) {
  std::stable_sort(items.begin(), items.end(),
                   [](const Item& a, const Item& b) { return a.span.start < b.span.start; });
  std::vector<Lane> lanes;
  for (Item item : items) {
    item.span.start -= origin;
    auto lane = std::find_if(lanes.begin(), lanes.end(), [&](const Lane& candidate) {
      return candidate.End() <= item.span.start;
    });
    if (lane == lanes.end()) {
      if (lanes.size() == kMaxLanes) {
        ++crowded_out;
        continue;
      }
      lane = lanes.emplace(lanes.end());
    }
    lane->Add(item, role);
  }
  return lanes;
}

std::string ThreadTitle(const Model& model, ThreadId id) {
  if (!id) return "Unknown thread";
  const Thread& thread = model.threads[id];
  std::string title = thread.id ? fmt::format("Thread {}", *thread.id) : "Main thread";
  if (model.processes.size() < 2 || !thread.process) return title;
  return fmt::format("{}, stream {}", title, thread.process.index + 1);
}

void WriteKind(JsonWriter& json, const Model& model, const LayerPositions& positions,
               const Kind& kind) {
  json.Field("name", kind.name);
  if (!kind.detail.empty()) json.Field("detail", kind.detail);
  if (kind.waits_for_gpu) json.Field("waitsForGpu", true);
  const NetworkId network = kind.layer ? model.layers[kind.layer].network : kind.network;
  if (!network) return;
  json.Field("network", network.index);
  if (kind.layer) json.Field("layer", positions[kind.layer]);
}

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
  const Nanos origin = model.Origin();
  Collector collector(model, thinning);
  WriteObjects(json, "kinds", collector.kinds,
               [&](const Kind& kind) { WriteKind(json, model, positions, kind); });

  std::size_t crowded_out = 0;
  json.Key("rows").BeginArray();
  for (auto& [key, items] : collector.rows) {
    const auto [thread, role] = key;
    for (const Lane& lane : PackLanes(items, role, origin, crowded_out)) {
      json.BeginObject()
          .Field("thread", ThreadTitle(model, thread))
          .Field("role", kRoleNames[static_cast<std::size_t>(role)])
          .Field("count", lane.Count())
          .Field("spans", lane.Text())
          .EndObject();
    }
  }
  json.EndArray().Field("crowdedOut", crowded_out);

  WriteObjects(json, "counters", model.counters, [&](const Counter& counter) {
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
