// A history for scripts: see docs/schemas/history-1.json.
#include <cmath>

#include "history/writers.hpp"

namespace inferlap::history {
namespace {

void AddCourse(JsonWriter& json, const TimeCourse& course) {
  json.List("builds", course.builds, &BuildPoint::build);
  json.List("usual_ns", course.builds, [](const BuildPoint& at) { return std::llround(at.usual); });
  json.List("measured_ns", course.builds,
            [](const BuildPoint& at) { return std::llround(at.measured); });
}

void AddNetwork(JsonWriter& json, const NetworkHistory& network) {
  json.BeginObject().Field("name", network.name).Key("inference").BeginObject();
  AddCourse(json, network.inference);
  json.EndObject().Key("machine");
  if (network.machine.builds.empty()) {
    json.Null();
  } else {
    json.BeginObject().List("builds", network.machine.builds, &BuildPoint::build);
    json.List("slowness", network.machine.builds, &BuildPoint::usual).EndObject();
  }
  json.EndObject();
}

void AddLayer(JsonWriter& json, const LayerHistory& layer, std::size_t network,
              std::size_t position) {
  json.BeginObject().Field("name", layer.name).Field("network", network);
  json.Field("position", position).Field("occurrence", layer.occurrence);
  json.TextField("operator", layer.op).TextField("backend", layer.backend);
  json.Field("removed", layer.removed).Field("queue_time", layer.queue_time);
  AddCourse(json, layer.time);
  json.EndObject();
}

// Of a change or an event.
template <typename Item>
void AddPlace(JsonWriter& json, const History& history, const Item& item) {
  const std::vector<LayerHistory>& layers = history.networks[item.network].layers;
  json.Field("build", history.builds[item.build].id);
  json.TextField("layer", item.layer ? layers[*item.layer].name : "");
  json.Field("kind", NameOf(item.kind))
      .Field("network", item.network)
      .Field("position", item.layer);
}

}  // namespace

void AddBuilds(JsonWriter& json, const std::vector<Build>& builds) {
  json.Key("builds").BeginArray();
  for (const Build& build : builds) {
    json.BeginObject().Field("id", build.id).Field("runs", build.runs);
    json.TextField("time", build.time).TextField("link", IsWebLink(build.link) ? build.link : "");
    json.Key("labels").BeginObject();
    for (const auto& [key, value] : build.labels) json.Field(key, value);
    json.EndObject().EndObject();
  }
  json.EndArray();
}

void WriteJson(const History& history, const HistoryStyle& /*style*/, std::ostream& out) {
  WriteJsonDocument(out, "inferlap.history/1", 2, [&](JsonWriter& json) {
    json.Field("series", history.series).Field("threshold", history.threshold);
    AddBuilds(json, history.builds);

    json.Key("changes").BeginArray();
    for (const HistoryChange& change : history.changes) {
      AddPlace(json.BeginObject(), history, change);
      json.Field("change", change.Change())
          .Field("last_build", history.builds[change.last_build].id);
      json.Field("before_ns", change.before).Field("after_ns", change.after);
      json.Field("share", change.share).Field("of_inference", change.of_inference);
      json.Key("differences").BeginArray();
      for (const auto& [what, before, after] : change.differences) {
        json.BeginObject().Field("what", what).Field("from", before).Field("to", after).EndObject();
      }
      json.EndArray().EndObject();
    }
    json.EndArray().Key("machine_changes").BeginArray();
    for (const MachineChange& change : history.machine_changes) {
      json.BeginObject().Field("build", history.builds[change.build].id);
      json.Field("kind", NameOf(change.kind)).Field("network", change.network);
      json.Field("change", change.change).Field("last_build", history.builds[change.last_build].id);
      json.Field("layers_behind", change.layers_behind).EndObject();
    }
    json.EndArray().Key("events").BeginArray();
    for (const HistoryEvent& event : history.events) {
      AddPlace(json.BeginObject(), history, event);
      json.TextField("from", event.from).TextField("to", event.to);
      json.Field("usual_ns", event.time).EndObject();
    }

    json.EndArray().Key("networks").BeginArray();
    for (const NetworkHistory& network : history.networks) AddNetwork(json, network);
    json.EndArray().Key("layers").BeginArray();
    for (std::size_t n = 0; n < history.networks.size(); ++n) {
      const std::vector<LayerHistory>& layers = history.networks[n].layers;
      for (std::size_t i = 0; i < layers.size(); ++i) AddLayer(json, layers[i], n, i);
    }
    json.EndArray();
  });
}

}  // namespace inferlap::history
