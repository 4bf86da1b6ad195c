#include "inferlap/decoder/report_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <sstream>

#include "inferlap/decoder/error.hpp"

namespace inferlap::report_reader_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Collected final : ReportSink {
  void OnReport(Report report) override { reports.push_back(std::move(report)); }
  void OnVersion(const LoggedVersion& version) override { facts.push_back(version.version); }
  void OnPhase(const LoggedPhase& phase) override {
    facts.push_back(fmt::format("{}={}", phase.name, phase.duration));
  }
  void OnFallback(const LoggedFallback& fallback) override {
    facts.push_back(fmt::format("{}/{}/{}", fallback.op, fallback.backend, fallback.reason));
  }
  void OnProblem(const Diagnostic& diagnostic) override { problems.push_back(diagnostic.problem); }

  std::vector<Report> reports;
  std::vector<std::string> facts;
  std::vector<Problem> problems;
};

Collected Read(std::string_view text, std::size_t chunk = 1 << 20, const Limits& limits = {}) {
  Collected collected;
  ReportReader reader(collected, limits);
  for (std::size_t at = 0; at < text.size(); at += chunk) {
    reader.Feed(std::as_bytes(std::span(text.substr(at, chunk))));
  }
  reader.Finish();
  return collected;
}

std::string Fixture(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(INFERLAP_SOURCE_DIR "/fixtures/reports/" + name, std::ios::binary).rdbuf();
  return text.str();
}

std::string Show(const ReportEvent& event) {
  std::string text = event.name + "{";
  for (const ReportMeasurement& measurement : event.measurements) {
    text += fmt::format("{}={};", measurement.name, fmt::join(measurement.values, ","));
  }
  for (const ReportEvent& child : event.children) text += Show(child);
  return text + "}";
}

std::string Show(const Collected& collected) {
  std::string text;
  for (const Report& report : collected.reports) {
    for (const ReportEvent& section : report.sections) text += Show(section);
  }
  return text;
}

std::string WithValues(std::string_view values, std::string_view unit) {
  return fmt::format(R"({{"ArmNN": {{"inference_measurements": {{"raw": [{}], "unit": "{}"}}}}}})",
                     values, unit);
}

std::vector<std::int64_t> Values(std::string_view values, std::string_view unit) {
  return Read(WithValues(values, unit)).reports.at(0).sections.at(0).measurements.at(0).values;
}

std::string Utf16(std::u16string_view text) {
  std::string bytes = "\xFF\xFE";
  for (const char16_t unit : text) bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  return bytes;
}

TEST(ReportDecimals, AreExactBeyondTheReachOfADouble) {
  EXPECT_THAT(Values("1700000000123456.789000, 376550174023.593994, -0.0015, 7", "us"),
              ElementsAre(1700000000123456789, 376550174023594, -2, 7000));
}

// One value a line, as Arm NN prints them, takes a path of its own.
TEST(ReportDecimals, AreExactWithAnyNumberOfDigitsAndTabs) {
  std::mt19937_64 chance(1);
  std::string lines;
  std::vector<std::int64_t> nanos;
  std::int64_t limit = 1;
  for (int digits = 1; digits <= 18; ++digits) {
    limit *= 10;
    for (std::size_t tabs = 0; tabs < 12; ++tabs) {
      nanos.push_back(tabs == 0 ? limit - 1 : static_cast<std::int64_t>(chance() % limit));
      lines += fmt::format("\n{}{}.499999,", std::string(tabs, '\t'), nanos.back());
    }
  }
  EXPECT_EQ(Values(lines + "\n", "ns"), nanos);
  EXPECT_THAT(Values("\n\t123456789.123456,\n\t0.000500\n", "ms"),
              ElementsAre(123456789123456, 500));
}

TEST(ReportDecimals, WithAStrayCharacterAreNoValues) {
  const std::string number = "1234567890.123456";
  for (std::size_t at = 0; at < number.size(); ++at) {
    for (const char stray : {'/', ':', 'x', '\xB5'}) {
      const std::string line = std::string(number).replace(at, 1, 1, stray);
      EXPECT_THAT(Values("\n\t7.000000,\n\t" + line + "\n", "us"), ElementsAre(7000)) << line;
    }
  }
}

TEST(ReportDecimals, FollowTheirUnit) {
  EXPECT_THAT(Values("1.234567", "ms"), ElementsAre(1234567));
  EXPECT_THAT(Values("12.000000", "ns"), ElementsAre(12));
  EXPECT_THAT(Values("1.5e3, 25E-3", "us"), ElementsAre(1500000, 25));
}

TEST(ReportDecimals, KeepTheirPlaceWhenUnreadable) {
  EXPECT_THAT(Values("-nan, 1, 99999999999999999999999, 1e99", "us"),
              ElementsAre(kUnreadableValue, 1000, kUnreadableValue, kUnreadableValue));
}

TEST(ReportDecimals, MayHaveADecimalComma) {
  EXPECT_THAT(Values("\n697,366000,\n3,500000\n", "us"), ElementsAre(697366, 3500));
  EXPECT_THAT(Values("697,366000", "us"), ElementsAre(697000, 366000000));
}

TEST(ReportReading, AnUnknownUnitIsNotGuessed) {
  const Collected collected = Read(WithValues("1", "ticks"));
  EXPECT_EQ(Show(collected), "inference_measurements{}");
  EXPECT_THAT(collected.problems, ElementsAre(Problem::kDamagedReport));
}

TEST(ReportReading, ChunksMakeNoDifference) {
  for (const char* name : {"console.log", "event-table.txt"}) {
    const std::string text = Fixture(name);
    const Collected whole = Read(text);
    ASSERT_THAT(Show(whole), HasSubstr("Workload_Execute{Wall clock time="));
    for (const std::size_t chunk : {1, 7, 4096}) {
      const Collected pieces = Read(text, chunk);
      EXPECT_EQ(Show(pieces), Show(whole));
      EXPECT_EQ(pieces.reports.back().offset, whole.reports.back().offset);
      EXPECT_EQ(pieces.facts, whole.facts);
    }
  }
}

TEST(ReportReading, Utf16IsDecodedAcrossChunks) {
  const std::string bytes = Utf16(u"é\r\n{\"ArmNN\": {\"a😀\": {}}}");
  for (const std::size_t chunk : {1, 3, 100}) {
    const Collected collected = Read(bytes, chunk);
    EXPECT_EQ(Show(collected), "a😀{}");
    EXPECT_EQ(collected.reports.at(0).line, 2);
  }
}

TEST(ReportReading, ALineLongerThanTheWindowIsReadInParts) {
  std::string values = "0";
  for (int i = 1; i < 5000; ++i) values += fmt::format(",{}.5", i);
  const std::string text = std::string(20'000, 'x') + WithValues(values, "us");
  const Collected collected = Read(text, 1000, {.label_bytes = 64});
  EXPECT_EQ(Show(collected), Show(Read(text)));
  const auto& read = collected.reports.at(0).sections.at(0).measurements.at(0).values;
  ASSERT_EQ(read.size(), 5000);
  EXPECT_EQ(read.back(), 4'999'500);
  EXPECT_EQ(collected.reports[0].offset, 20'001);
}

TEST(ReportReading, OffsetsPointAtKeys) {
  const std::string text = Fixture("simple.json");
  const Report report = Read(text).reports.at(0);
  EXPECT_EQ(report.offset, text.find("\"ArmNN\""));
  EXPECT_EQ(report.sections.at(0).children.at(2).offset, text.find("\"Execute_#"));
}

TEST(ReportReading, EveryCutIsNoticed) {
  const std::string text = WithValues("1.5,\n2.5", "us");
  for (std::size_t size = text.find("\"inference"); size < text.size(); ++size) {
    const Collected collected = Read(text.substr(0, size));
    EXPECT_THAT(collected.problems, testing::Contains(Problem::kCutOffReport)) << size;
    EXPECT_THAT(Show(collected),
                testing::AnyOf("", "inference_measurements{}",
                               "inference_measurements{Wall clock time=1500,2500;}"));
  }
}

TEST(ReportReading, AReportEndsTheOneThatWasCutOff) {
  const std::string text = Fixture("simple.json");
  for (std::size_t size = 30; size < 700; size += 7) {
    const Collected collected = Read(text.substr(0, size) + text);
    ASSERT_EQ(collected.reports.size(), 2) << size;
    EXPECT_FALSE(collected.reports[0].whole);
    EXPECT_EQ(Show(collected.reports[1].sections.at(0)), Show(Read(text))) << size;
  }
}

TEST(ReportReading, ChunksMakeNoDifferenceToDamage) {
  const std::string original = Fixture("armnn-21.08.json").substr(6000, 4000);
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string text = "{\"ArmNN\": {" + original;
    for (int i = 0; i < 20; ++i) text[11 + random() % 4000] = "{}[]\",:\n\\-e\x1B"[random() % 12];
    EXPECT_EQ(Show(Read(text, 13)), Show(Read(text)));
  }
}

TEST(ReportLog, GivesVersionPhasesAndFallbacks) {
  const Collected collected = Read(
      "Info: ArmNN v25.0.0\nInfo: Network loading time: 67854.87 ms\nInference time: 5 ms\n"
      "Warning: WARNING: Layer of type Rsqrt is not supported on requested backend CpuAcc for data "
      "type Float32 (reason: first (of two).\nsecond.\n), falling back to the next backend."
      "WARNING: Layer of type Pad is not supported on requested backend GpuAcc (reason: no), "
      "falling back to the next backend.\n"
      "ERROR: Layer of type Pad is not supported on any preferred backend [GpuAcc ]\n");
  EXPECT_THAT(collected.facts,
              ElementsAre("25.0.0", "loading=67854870000", "Rsqrt/CpuAcc/first (of two). second.",
                          "Pad/GpuAcc/no"));
  EXPECT_THAT(collected.reports, IsEmpty());
}

TEST(ReportLimits, AreNamed) {
  std::string deep = "{\"ArmNN\": {";
  for (int i = 0; i < 201; ++i) deep += "\n\"a\": {";
  EXPECT_THAT([&] { Read(deep); }, ThrowsMessage<LimitError>(testing::AllOf(HasSubstr("line 202"),
                                                                            HasSubstr("nesting"))));
  const std::string long_key = "{\"ArmNN\": {\"" + std::string(1 << 20, 'k') + "\": {}}}";
  EXPECT_THAT([&] { Read(long_key); }, ThrowsMessage<LimitError>(HasSubstr("label limit")));
  for (const char* name : {"mobile.json", "event-table.txt"}) {
    EXPECT_THAT([&] { Read(Fixture(name), 4096, {.memory_bytes = 2000}); },
                ThrowsMessage<LimitError>(HasSubstr("memory limit")));
  }
}

}  // namespace
}  // namespace inferlap::report_reader_test
