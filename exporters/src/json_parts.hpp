// Pieces that several JSON documents share.
#pragma once

#include "inferlap/model/model.hpp"
#include "inferlap/model/stats.hpp"
#include "text/json_writer.hpp"

namespace inferlap {

// Each adds keys to the object that is open.

// count, total_ns, min_ns and the rest.
void AddStats(JsonWriter& json, const Stats& stats);
// The same keys, with null for all that the input does not give.
void AddStats(JsonWriter& json, const Average& average, std::optional<double> total = {});
void AddDiagnostics(JsonWriter& json, const Model& model);
// As an object under `key`, unless there are none.
void AddProperties(JsonWriter& json, std::string_view key, const Model& model,
                   const std::vector<Property>& properties);
// id, name, backend, and whichever of tensors and parameters it has.
void AddLayerIdentity(JsonWriter& json, const Model& model, const Layer& layer);
void AddLayerIds(JsonWriter& json, std::string_view key, const Model& model,
                 const std::vector<LayerId>& layers);
// id, name and stream.
void AddNetworkIdentity(JsonWriter& json, const Network& network);

}  // namespace inferlap
