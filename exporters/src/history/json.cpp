// A history for scripts: see docs/schemas/history-1.json.
#include <cmath>

#include "history/writers.hpp"

namespace inferlap::history {
namespace {

void PutCourse(JsonWriter& json, const TimeCourse& course) {
  json.Key("builds").BeginArray();
  for (const BuildPoint& point : course.builds) json.Value(point.build);
  json.EndArray();
  for (const auto& [key, time] : {std::pair{"usual_ns", &BuildPoint::usual},
                                  std::pair{"measured_ns", &BuildPoint::measured}}) {
    json.Key(key).BeginArray();
    for (const BuildPoint& point : course.builds) json.Value(std::llround(point.*time));
    json.EndArray();
  }
}

void PutNetwork(JsonWriter& json, const NetworkHistory& network) {
  json.BeginObject().Field("name", network.name).Key("inference").BeginObject();
  PutCourse(json, network.inference);
  json.EndObject().Key("machine");
  if (network.machine.builds.empty()) {
    json.Null();
  } else {
    json.BeginObject().Key("builds").BeginArray();
    for (const BuildPoint& point : network.machine.builds) json.Value(point.build);
    json.EndArray().Key("slowness").BeginArray();
    for (const BuildPoint& point : network.machine.builds) json.Value(point.usual);
    json.EndArray().EndObject();
  }
  json.EndObject();
}

void PutLayer(JsonWriter& json, const LayerHistory& layer, std::size_t network,
              std::size_t position) {
  json.BeginObject().Field("name", layer.name).Field("network", network);
  json.Field("position", position).Field("occurrence", layer.occurrence);
  json.TextField("operator", layer.op).TextField("backend", layer.backend);
  json.Field("removed", layer.removed).Field("queue_time", layer.queue_time);
  PutCourse(json, layer.time);
  json.EndObject();
}

// Of a change or an event.
template <typename Item>
void PutPlace(JsonWriter& json, const History& history, const Item& item) {
  const std::vector<LayerHistory>& layers = history.networks[item.network].layers;
  json.Field("build", history.builds[item.build].id);
  json.TextField("layer", item.layer ? layers[*item.layer].name : "");
  json.Field("kind", NameOf(item.kind))
      .Field("network", item.network)
      .Field("position", item.layer);
}

}  // namespace

void PutBuilds(JsonWriter& json, const std::vector<Build>& builds) {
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
  Buffer buffer(out);
  JsonWriter json(buffer, 2);
  json.BeginObject().Field("schema", "inferlap.history/1");
  json.Field("series", history.series).Field("threshold", history.threshold);
  PutBuilds(json, history.builds);

  json.Key("changes").BeginArray();
  for (const HistoryChange& change : history.changes) {
    PutPlace(json.BeginObject(), history, change);
    json.Field("change", change.Change()).Field("last_build", history.builds[change.last_build].id);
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
    PutPlace(json.BeginObject(), history, event);
    json.TextField("from", event.from).TextField("to", event.to);
    json.Field("usual_ns", event.time).EndObject();
  }

  json.EndArray().Key("networks").BeginArray();
  for (const NetworkHistory& network : history.networks) PutNetwork(json, network);
  json.EndArray().Key("layers").BeginArray();
  for (std::size_t n = 0; n < history.networks.size(); ++n) {
    const std::vector<LayerHistory>& layers = history.networks[n].layers;
    for (std::size_t i = 0; i < layers.size(); ++i) PutLayer(json, layers[i], n, i);
  }
  json.EndArray().EndObject();
  buffer << '\n';
  buffer.Flush();
}

}  // namespace inferlap::history
