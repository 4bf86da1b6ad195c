// The reader of Chrome events, on text whose events the test itself wrote.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "inferlap/decoder/chrome/events.hpp"
#include "support/fixtures.hpp"

namespace inferlap::chrome {
namespace {

struct EventLog final : EventSink {
  void OnEvent(const Event& event) override {
    lines.push_back(fmt::format("{} {} {} {} {}", event.offset, event.name, event.start,
                                event.duration, event.arguments[0]));
  }
  void OnProblem(const Diagnostic& diagnostic) override {
    lines.emplace_back(InfoOf(diagnostic.problem).code);
  }
  std::vector<std::string> lines;
};

std::vector<std::string> EventsIn(std::string_view text, std::size_t chunk) {
  static constexpr std::array<std::string_view, 1> kKeys = {"list"};
  EventLog log;
  EventReader reader(log, kKeys);
  for (std::size_t at = 0; at < text.size(); at += chunk) {
    reader.Feed(test::BytesOf(text.substr(at, chunk)));
  }
  reader.Finish(true);
  return log.lines;
}

TEST(ChromeEvents, TimesAreExactToTheNanosecond) {
  const std::string text = R"([{"name":"a","ts":1790857026123456.789,"dur":1.0011},
                               {"name":"b","ts":"-2","dur":1e3}])";
  for (const std::size_t chunk : {1, 7, 1000}) {
    EXPECT_THAT(EventsIn(text, chunk),
                testing::ElementsAre("1 a 1790857026123456789 1001 ", "85 b -2000 1000000 "));
  }
}

// Batches are cut where an event seems to begin, which here is mostly inside one.
TEST(ChromeEvents, ObjectsLikeEventsInsideAnEventOrAfterTheListAreNoEvents) {
  const std::string list = R"([{"name":"x"},{"name":"},{\"name\":"},{"ph":"y"}])";
  std::string text = R"({"before":[{"name":"no"}],"traceEvents":[)";
  std::vector<std::string> expected;
  for (int i = 0; i < 15'000; ++i) {
    text += i > 0 ? "," : "";
    expected.push_back(fmt::format("{} e{} {} 2000 {}", text.size(), i, i * 1000, list));
    text += fmt::format(R"({{"name":"e{}","args":{{"list":{} }},"ts":{},"dur":2}})", i, list, i);
  }
  text += R"(],"after":[{"name":"no"})";
  for (int i = 0; i < 40'000; ++i) text += R"(,{"name":"no"})";
  text += "]}";
  for (const std::size_t chunk : {4093, 131'072}) EXPECT_EQ(EventsIn(text, chunk), expected);
}

}  // namespace
}  // namespace inferlap::chrome
