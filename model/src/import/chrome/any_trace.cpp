// Reads a trace of which nothing is known but what --inference says. The slices inside each
// inference are its layers, and those of one name in one place are one layer.
#include "import/chrome/any_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "import/chrome/trace_importer.hpp"
#include "inferlap/decoder/error.hpp"
#include "support/sorting.hpp"

namespace inferlap::chrome {
namespace {

class AnyTraceImporter final : public TraceImporter {
 public:
  AnyTraceImporter(const Input& input, const LoadOptions& options)
      : TraceImporter(kRuntime, {}, input, options), chosen_(options.inference) {}

  void EndInput() override { reader_.Finish(false); }

  Model Finish() override {
    for (Slice& slice : slices_) {
      if (MatchesInferenceName(texts_[TextId(slice.what)], chosen_)) slice.order = 0;
    }
    SortSlices(slices_, Instants::kBefore);
    Model& model = builder_.Unfinished();
    const NetworkId network = builder_.AddNetwork();
    model.networks[network].inferences_are = fmt::format("each slice \"{}\"", chosen_);
    for (const Slice& slice : slices_) {
      const Open* const around = nesting_.Holding(slice);
      const std::string_view name = texts_[TextId(slice.what)];
      const bool is_inference = MatchesInferenceName(name, chosen_);
      // One that never ended would hold all the inferences after it.
      if (is_inference &&
          (around == nullptr || !model.inferences[around->inference].span.Finished())) {
        Enter(slice, {builder_.AddInference(network, slice.span, slice.thread)});
      } else if (around != nullptr) {
        const Open outer = *around;
        LayerId& layer = layers_[{outer.layer, slice.what}];
        if (!layer)
          layer = builder_.AddLayer(network, {.name = std::string(name), .parent = outer.layer});
        Enter(slice, {outer.inference, layer,
                      builder_.AddExecution(layer, outer.inference, slice.span, slice.thread,
                                            outer.execution)});
      }
    }
    if (model.inferences.empty()) {
      Refuse((chosen_.empty() ? "is a Chrome trace from an unknown program. Use --inference NAME "
                                "to say which slice is one inference."
                              : fmt::format("has no slice \"{}\".", chosen_)) +
             SuggestNames(LikelyNames()));
    }
    if (model.layers.empty()) {
      model.Note({Problem::kProfileLimitation, 1, std::nullopt,
                  "no slice lies inside an inference on its own thread, so there are no layers"});
    }
    return std::move(builder_).Finish();
  }

 private:
  struct Open {
    InferenceId inference;
    LayerId layer;
    ExecutionId execution;
  };

  void Take(const Event& event) override {
    if (event.phase == "E") return EndSlice(event, slices_);
    if (event.phase == "X" || event.phase == "B")
      BeginSlice(event, Intern(event.name).index, slices_);
  }

  void Enter(const Slice& slice, const Open& open) {
    CheckNestingLimit(nesting_.Depth(slice), builder_.GetLimits());
    if (!slice.span.Finished()) builder_.Unfinished().Note({Problem::kUnfinished});
    if (slice.span.Finished() || !open.layer) nesting_.Enter(slice, open);
  }

  // Names that may mark an inference. Those that repeat and hold other slices come first, and the
  // rest is decided by time.
  std::vector<NameCount> LikelyNames() const {
    struct Tally {
      std::size_t count = 0;
      bool holds_others = false;
      double time = 0;
    };
    std::map<std::string_view, Tally> tallies;
    Nesting<Tally*> nesting;
    for (const Slice& slice : slices_) {
      if (!slice.span.Finished()) continue;
      if (Tally** const around = nesting.Around(slice)) (*around)->holds_others = true;
      const std::string_view name = texts_[TextId(slice.what)];
      const std::string_view stem = name.substr(0, name.rfind('#'));
      Tally& tally = tallies[MatchesInferenceName(name, stem) ? stem : name];
      ++tally.count;
      tally.time += static_cast<double>(slice.span.duration);
      nesting.Enter(slice, &tally);
    }
    std::vector<std::pair<std::string_view, Tally>> ranked(tallies.begin(), tallies.end());
    const auto rank = [](const Tally& t) {
      return std::tuple(t.holds_others, t.count > 1, t.time);
    };
    StableSort(ranked,
               [&](const auto& a, const auto& b) { return rank(a.second) > rank(b.second); });
    std::vector<NameCount> names;
    for (const auto& [name, tally] : ranked) {
      if (tally.holds_others == ranked[0].second.holds_others)
        names.push_back({std::string(name), tally.count});
    }
    return names;
  }

  std::string chosen_;
  LargeVector<Slice> slices_;
  Nesting<Open> nesting_;
  std::map<std::pair<LayerId, std::uint32_t>, LayerId> layers_;  // By parent and name.
};

}  // namespace

const Runtime kRuntime{
    .name = "Chrome trace",
    .how_to_profile = "any other trace, with --inference NAME to say which slice is one inference",
    .describe = [](const Layer& /*layer*/) { return LayerFacts(); },
    .stable_name = [](const Layer& layer) { return layer.name; },
};

Recognition RecogniseAnyTrace(const Input& input) {
  return YesIf(BeginsLikeTrace(AsText(input.Head())));
}

std::unique_ptr<Importer> BeginAnyTrace(const Input& input, const LoadOptions& options) {
  return Begin<AnyTraceImporter>(input, options);
}

}  // namespace inferlap::chrome
