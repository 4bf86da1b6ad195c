// The page of a history. exporters/page/history/data.d.ts describes its data.
#include <algorithm>
#include <cmath>

#include "history/wording.hpp"
#include "history/writers.hpp"
#include "html/page.hpp"

namespace inferlap::history {
namespace {

// Times are packed as differences of their logarithms, in steps of one part in this many.
constexpr double kLogSteps = 10'000;

// Each point is its position and its times, all as differences from the point before.
template <typename Point, typename... Times>
std::string Packed(const std::vector<Point>& points, std::size_t Point::*position, Times... times) {
  const auto steps = [](double time) {
    return time > 0 ? std::llround(std::log(time) * kLogSteps) : 0;
  };
  html::PackedNumbers numbers;
  Point last;
  for (const Point& point : points) {
    numbers.Add(static_cast<std::int64_t>(point.*position - last.*position));
    (numbers.Add(steps(point.*times) - steps(last.*times)), ...);
    last = point;
  }
  return numbers.Text();
}

void AddPackedCourse(JsonWriter& json, std::string_view key, const TimeCourse& course) {
  json.Key(key).BeginObject();
  json.Field("runs", Packed(course.runs, &RunPoint::run, &RunPoint::usual, &RunPoint::measured));
  json.Field("builds", Packed(course.builds, &BuildPoint::build, &BuildPoint::usual,
                              &BuildPoint::measured, &BuildPoint::fitted));
  json.Field("now", course.builds.empty() ? NAN : course.builds.back().measured).EndObject();
}

void AddPageNetwork(JsonWriter& json, const History& history, std::size_t index) {
  const NetworkHistory& network = history.networks[index];
  json.Field("name", network.name).Field("explanation", Explanation(network));
  AddPackedCourse(json, "inference", network.inference);
  AddPackedCourse(json, "machine", network.machine);
  json.List("ranking", ChangeTotalsOf(history, index).ranking);
  std::vector<std::string> names;
  names.reserve(network.layers.size());
  for (const LayerHistory& layer : network.layers) names.push_back(DisplayName(layer));
  const html::ShortForms short_forms(names);
  json.Objects("layers", network.layers, [&](const LayerHistory& layer) {
    short_forms.Write(json, &layer - network.layers.data());
    json.Field("name", DisplayName(layer)).Field("op", layer.op).Field("backend", layer.backend);
    AddPackedCourse(json.Field("removed", layer.removed), "time", layer.time);
  });
}

void AddPageData(JsonWriter& json, const History& history) {
  json.Field("kind", "history").Field("series", history.series).Field("logSteps", kLogSteps);
  json.Field("threshold", history.threshold).Field("conclusion", Conclusion(history));
  AddBuilds(json, history.builds);
  json.List("runBuilds", history.runs, &HistoryRun::build).Key("networks").BeginArray();
  for (std::size_t i = 0; i < history.networks.size(); ++i) {
    AddPageNetwork(json.BeginObject(), history, i);
    json.EndObject();
  }
  json.EndArray();
  json.Objects("changes", history.changes, [&](const HistoryChange& change) {
    json.Field("kind", NameOf(change.kind)).Field("build", change.build);
    json.Field("lastBuild", change.last_build).Field("network", change.network);
    json.Field("layer", change.layer).Field("change", change.Change());
    json.Field("before", change.before).Field("after", change.after).Field("share", change.share);
    json.Field("differences", DescribeDifferences(change));
  });
  json.Objects("remarks", RemarksOf(history), [&](const Remark& remark) {
    json.Field("build", remark.build).Field("network", remark.network).Field("layer", remark.layer);
    json.Field("sentence", remark.sentence).Field("ofMachine", remark.is_of_machine);
  });
}

}  // namespace

void WritePage(const History& history, const HistoryStyle& /*style*/, std::ostream& out) {
  html::WritePage([&](JsonWriter& json) { AddPageData(json, history); }, out);
}

}  // namespace inferlap::history
