// Writes timeline records as Arm NN would, for feeding to a model through the record interface.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "inferlap/model/builder.hpp"

namespace inferlap::test {

class Scenario {
 public:
  using Record = std::variant<Label, Entity, EventClass, Event, Relationship>;

  // Label GUIDs differ from Arm NN's usual ones, as they do with another standard library.
  explicit Scenario(bool current_dialect = true) : current_(current_dialect) {
    for (const char* word : {"type", "child", "execution_of", "workload_execution"}) Text(word);
    records.emplace_back(EventClass{kStart, current_ ? Text("start_of_life") : 0});
    records.emplace_back(EventClass{kEnd, current_ ? Text("end_of_life") : 0});
  }

  Guid Text(const std::string& text) {
    const auto [at, added] = labels_.emplace(text, kEnd + 2 + labels_.size());
    if (added) records.emplace_back(Label{at->second, at->first});
    return at->second;
  }

  Guid Add(const std::string& type = "", const std::string& name = "") {
    const Guid entity = next_++;
    records.emplace_back(Entity{entity});
    if (!type.empty()) Set(entity, "type", type);
    if (!name.empty()) Set(entity, "name", name);
    return entity;
  }

  void Set(Guid entity, const std::string& key, const std::string& value) {
    const Guid link = Link(LinkKind::kLabel, entity, Text(value), Text(key));
    if (!current_) Link(LinkKind::kLabel, link, Text(key), 0);
  }

  void Retain(Guid head, Guid tail, const std::string& attribute) {
    const Guid link = Link(LinkKind::kRetention, head, tail, Text(attribute));
    if (!current_ && attribute == "connection") Set(link, "type", "connection");
  }

  Guid Happen(std::uint64_t time) {
    records.emplace_back(Event{next_, time, thread});
    return next_++;
  }
  void Mark(Guid entity, Guid event, Guid event_class) {
    Link(LinkKind::kExecution, entity, event, event_class);
    if (!current_) Link(LinkKind::kData, event, event_class, 0);
  }
  void Start(Guid entity, std::uint64_t time) { Mark(entity, Happen(time), kStart); }
  void End(Guid entity, std::uint64_t time) { Mark(entity, Happen(time), kEnd); }

  Guid AddLayer(Guid network, const std::string& name) {
    const Guid layer = Add("layer", name);
    Retain(network, layer, "child");
    return layer;
  }
  Guid AddWorkload(Guid layer, const std::string& backend = "CpuRef") {
    const Guid workload = Add("workload");
    Set(workload, "backendId", backend);
    Retain(layer, workload, "child");
    return workload;
  }
  Guid BeginInference(Guid network, std::uint64_t time) {
    const Guid inference = Add("inference");
    Retain(network, inference, "execution_of");
    Start(inference, time);
    return inference;
  }
  Guid Execute(Guid inference, Guid workload, std::uint64_t start, std::uint64_t end) {
    const Guid execution = Add("workload_execution");
    Retain(inference, execution, "child");
    Retain(workload, execution, "execution_of");
    Start(execution, start);
    End(execution, end);
    return execution;
  }

  [[nodiscard]] Model Build(const BuildOptions& options = {}) const {
    ModelBuilder builder(options);
    for (const Record& record : records) {
      if (const auto* r = std::get_if<Label>(&record)) builder.OnLabel(*r);
      if (const auto* r = std::get_if<Entity>(&record)) builder.OnEntity(*r);
      if (const auto* r = std::get_if<EventClass>(&record)) builder.OnEventClass(*r);
      if (const auto* r = std::get_if<Event>(&record)) builder.OnEvent(*r);
      if (const auto* r = std::get_if<Relationship>(&record)) builder.OnRelationship(*r);
    }
    return builder.Finish();
  }

  static constexpr Guid kStart = wire::kFirstStaticGuid + 1;
  static constexpr Guid kEnd = wire::kFirstStaticGuid;
  std::vector<Record> records;
  std::uint64_t thread = 1;

 private:
  Guid Link(LinkKind kind, Guid head, Guid tail, Guid attribute) {
    records.emplace_back(Relationship{kind, next_, head, tail, current_ ? attribute : 0});
    return next_++;
  }

  bool current_;
  Guid next_ = 0;
  std::map<std::string, Guid> labels_;
};

inline std::vector<std::string_view> CodesOf(const Model& model) {
  std::vector<std::string_view> codes;
  codes.reserve(model.diagnostics.size());
  for (const Diagnostic& diagnostic : model.diagnostics)
    codes.push_back(InfoOf(diagnostic.problem).code);
  return codes;
}

// The finished durations of each layer, as "name: 1 2 3", in the order in which the layers run.
inline std::vector<std::string> DurationsOf(const Model& model) {
  Table<std::string, Layer> lines;
  for (const Layer& layer : model.layers) lines.Add(layer.name + ':');
  for (const Execution& execution : model.executions) {
    if (!execution.layer || !execution.span.Finished()) continue;
    lines[execution.layer] += ' ' + std::to_string(execution.span.duration);
  }
  std::vector<std::string> ordered;
  for (const Network& network : model.networks) {
    for (const LayerId layer : network.layers) ordered.push_back(lines[layer]);
  }
  return ordered;
}

// All that a model says of its timeline, so that two models can be compared.
inline std::string Spelled(const Model& model) {
  std::string text = fmt::format("{}\n", fmt::join(CodesOf(model), " "));
  for (const Thread& thread : model.threads) text += fmt::format("T {}\n", thread.id.value_or(0));
  for (const Network& network : model.networks) {
    for (const LayerId id : network.layers) {
      const Layer& layer = model.layers[id];
      text += fmt::format("L {} {} {} {}", network.id, layer.id, layer.name, layer.backend);
      for (const LayerId input : layer.inputs) text += fmt::format(" <{}", input.index);
      text += '\n';
    }
  }
  for (const Workload& w : model.workloads) text += fmt::format("W {} {}\n", w.id, w.layer.index);
  for (const Inference& i : model.inferences) {
    text += fmt::format("I {} {} {} {} {} {} {}\n", i.id, i.network.index, i.number, i.span.start,
                        i.span.duration, i.thread.index, i.execution_count);
  }
  for (const Execution& e : model.executions) {
    text += fmt::format("E {} {} {} {} {} {}\n", e.id, e.workload.index, e.inference.index,
                        e.span.start, e.span.duration, e.thread.index);
  }
  for (const OtherEntity& o : model.others) {
    text += fmt::format("O {} {} {}\n", o.id, model.text[o.name], o.span.duration);
  }
  return text +
         fmt::format("{} instants, {} counters", model.instants.size(), model.counters.size());
}

}  // namespace inferlap::test
