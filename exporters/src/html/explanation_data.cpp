#include "html/explanation_data.hpp"

#include <unordered_map>

#include "html/page.hpp"
#include "inferlap/model/latency.hpp"

namespace inferlap::html {

void AddExplanations(JsonWriter& json, const Model& model, const Summary& summary,
                     const Thinning& thinning, const LayerPositions& positions) {
  constexpr std::size_t kMaxExplained = 10'000;
  constexpr std::size_t kLayersPerExplanation = 8;
  std::vector<InferenceId> chosen;
  for (const InferenceId id : thinning.by_interest) {
    if (chosen.size() == kMaxExplained) break;
    if (model.inferences[id].span.Finished()) chosen.push_back(id);
  }
  PackedNumbers packed;
  std::vector<std::string_view> shapes;
  std::unordered_map<std::uint32_t, std::int64_t> shape_numbers;
  for (Explanation& explanation :
       ExplainInferences(model, summary, chosen, kLayersPerExplanation)) {
    const Inference& inference = model.inferences[explanation.inference];
    std::erase_if(explanation.parts, [&](const Explanation::Part& part) {
      return model.layers[part.layer].network != inference.network;
    });
    packed.Add(inference.network.index);
    packed.Add(inference.number);
    packed.Add(explanation.excess);
    packed.Add(explanation.rest);
    packed.Add(explanation.between);
    packed.Add(explanation.between_added);
    const auto [shape, is_new] =
        shape_numbers.try_emplace(inference.input_shapes.index, std::ssize(shapes));
    if (is_new) shapes.push_back(model.text[inference.input_shapes]);
    packed.Add(shape->second);
    packed.Add(std::ssize(explanation.parts));
    for (const Explanation::Part& part : explanation.parts) {
      packed.Add(positions[part.layer]);
      packed.Add(part.cost);
      packed.Add(part.added);
    }
  }
  json.Field("explanations", packed.Text());
  json.List("inputShapes", shapes);
}

}  // namespace inferlap::html
