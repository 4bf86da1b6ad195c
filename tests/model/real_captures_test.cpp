// Properties that hold for real captures however their bytes are split, ordered or damaged.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "inferlap/decoder/capture_reader.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/validity.hpp"
#include "model/scenario.hpp"
#include "support/capture_builder.hpp"
#include "support/fixtures.hpp"

namespace inferlap::test {
namespace {

std::string RealCapture(const std::string& name) {
  return ReadFixture("captures/" + name + ".bin");
}

Model ModelOfChunks(std::string_view capture, const std::vector<std::size_t>& sizes = {SIZE_MAX}) {
  ModelBuilder builder({.keep_records = false});
  CaptureReader reader(builder);
  for (std::size_t i = 0; !capture.empty(); ++i) {
    const std::string_view chunk = capture.substr(0, sizes[i % sizes.size()]);
    reader.Feed(BytesOf(chunk));
    capture.remove_prefix(chunk.size());
  }
  reader.Finish();
  Model model = builder.Finish();
  EXPECT_EQ(FindFault(model), std::nullopt);
  return model;
}

// Each finished execution that has a layer, as its GUID, its layer's GUID and its duration.
std::set<std::tuple<Guid, Guid, Nanos>> MeasurementsOf(const Model& model) {
  std::set<std::tuple<Guid, Guid, Nanos>> measurements;
  for (const Execution& e : model.executions) {
    if (e.layer && e.span.Finished())
      measurements.emplace(e.id, model.layers[e.layer].id, e.span.duration);
  }
  return measurements;
}

template <typename Set>
bool IsSubset(const Set& part, const Set& whole) {
  return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

std::string AnyRealCapture() {
  return RealCapture(*rc::gen::element<std::string>("simple", "names", "late-start", "toggled",
                                                    "two-threads", "aborted", "armnn-20.02"));
}

RC_GTEST_PROP(RealCaptures, AnySplitIntoChunksGivesTheSameModel, ()) {
  const std::string capture = AnyRealCapture();
  const auto sizes = *rc::gen::nonEmpty(
      rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(1, 6000)));
  RC_ASSERT(Spelled(ModelOfChunks(capture, sizes)) == Spelled(ModelOfChunks(capture)));
}

RC_GTEST_PROP(RealCaptures, AnyOrderOfTimelinePacketsGivesTheSameModel, (std::uint32_t seed)) {
  const std::string capture = AnyRealCapture();
  std::vector<std::string> packets = SplitPackets(capture);
  const auto timeline =
      std::stable_partition(packets.begin(), packets.end(),
                            [](const auto& packet) { return WordAt(packet, 0) != kTimelineWord; });
  std::shuffle(timeline, packets.end(), std::mt19937(seed));
  RC_ASSERT(Spelled(ModelOfChunks(Joined(packets))) == Spelled(ModelOfChunks(capture)));
}

TEST(RealCaptures, EveryPrefixGivesOnlyTrueMeasurementsAndNeverFewer) {
  const std::string capture = RealCapture("simple");
  const auto truth = MeasurementsOf(ModelOfChunks(capture));
  std::set<std::size_t> packet_ends{0};
  for (const std::string& packet : SplitPackets(capture)) {
    packet_ends.insert(*packet_ends.rbegin() + packet.size());
  }
  std::size_t found = 0;
  for (std::size_t size = 0; size <= capture.size(); ++size) {
    const Model model = ModelOfChunks(std::string_view(capture).substr(0, size));
    const auto measurements = MeasurementsOf(model);
    ASSERT_TRUE(IsSubset(measurements, truth)) << size;
    ASSERT_GE(measurements.size(), std::exchange(found, measurements.size())) << size;
    ASSERT_TRUE(packet_ends.contains(size) || !model.IsWhole()) << size;
  }
  EXPECT_EQ(found, 9U);
}

TEST(RealCaptures, LosingAnyPacketButTheLastIsNoticed) {
  for (const std::string name : {"simple", "two-threads"}) {
    const std::vector<std::string> packets = SplitPackets(RealCapture(name));
    // The first four hold no GUID that counts up.
    for (std::size_t lost = 4; lost + 1 < packets.size(); ++lost) {
      std::vector<std::string> rest = packets;
      rest[lost].clear();
      EXPECT_TRUE(ModelOfChunks(Joined(rest)).LostData()) << name << " without packet " << lost;
    }
  }
}

TEST(RealCaptures, AHoleCostsOnlyThePacketsThatItTouches) {
  constexpr std::size_t kHoleBytes = 512;
  std::mt19937 random(1);
  for (const auto& [name, declared] : {std::pair("mobile", 16'642), std::pair("counters", 7'142),
                                       std::pair("armnn-20.02", 7'000)}) {
    const std::string capture = RealCapture(name);
    const auto truth = MeasurementsOf(ModelOfChunks(capture));
    for (int round = 0; round < 40; ++round) {
      const std::size_t at = declared + random() % (capture.size() - declared - kHoleBytes);
      std::string holed = capture;
      for (std::size_t i = at; i < at + kHoleBytes; ++i) {
        holed[i] = round % 2 == 0 ? '\0' : static_cast<char>(random());
      }
      std::string untouched;
      std::size_t start = 0;
      for (const std::string& packet : SplitPackets(capture)) {
        if (start + packet.size() <= at || start >= at + kHoleBytes) untouched += packet;
        start += packet.size();
      }
      const Model model = ModelOfChunks(holed);
      SCOPED_TRACE(fmt::format("{} at {} in round {}", name, at, round));
      EXPECT_FALSE(model.IsWhole());
      EXPECT_TRUE(IsSubset(MeasurementsOf(model), truth));
      EXPECT_TRUE(IsSubset(MeasurementsOf(ModelOfChunks(untouched)), MeasurementsOf(model)));
    }
  }
}

// Keeping records turns the short cut for runs off.
TEST(RealCaptures, TheShortCutForRunsChangesNothingWhateverByteIsWrong) {
  const std::string capture = RealCapture("simple");
  constexpr std::size_t kSecondExecution = 3402;
  ASSERT_EQ(WordAt(capture, kSecondExecution + 4), 47U);
  for (std::size_t i = 0; i < RecordRun::kWireBytes; ++i) {
    std::string altered = capture;
    altered[kSecondExecution + i] ^= 1;
    ModelBuilder builder({.keep_records = true});
    CaptureReader reader(builder);
    reader.Feed(BytesOf(altered));
    reader.Finish();
    ASSERT_EQ(Spelled(ModelOfChunks(altered)), Spelled(builder.Finish())) << i;
  }
}

TEST(RealCaptures, AHoleInALateDeclarationGivesNoLayerAnothersTime) {
  const std::string capture = RealCapture("late-start");
  const auto truth = MeasurementsOf(ModelOfChunks(capture));
  for (std::size_t at = 1750; at < 4170; at += 46) {
    const Model model = ModelOfChunks(std::string(capture).replace(at, 512, 512, '\0'));
    EXPECT_TRUE(IsSubset(MeasurementsOf(model), truth)) << at;
  }
}

TEST(RealCaptures, AZeroedLastPacketIsLoss) {
  const std::string capture = RealCapture("simple");
  EXPECT_TRUE(
      ModelOfChunks(capture.substr(0, capture.size() - 1000) + std::string(1000, '\0')).LostData());
}

TEST(RealCaptures, AStreamThatLostItsMetadataLeavesTheOneBeforeAlone) {
  const std::string first = RealCapture("mobile");
  const Model model = ModelOfChunks(first + RealCapture("names").replace(0, 512, 512, '\0'));
  ASSERT_EQ(model.processes.size(), 2U);
  EXPECT_TRUE(IsSubset(MeasurementsOf(ModelOfChunks(first)), MeasurementsOf(model)));
}

TEST(RealCaptures, GuidsInUnknownMessagesAndFarAwayAreNoLoss) {
  constexpr Guid kNextGuid = 143;
  const std::string capture =
      RealCapture("simple").replace(839, 451, Wire().Directory(true, 4, "p").Bytes());
  const Wire more =
      Wire().U32(9).U64(kNextGuid).U32(1).U64(kNextGuid + 1).U32(1).U64(Guid{1} << 40);
  EXPECT_THAT(CodesOf(ModelOfChunks(capture + Wire().Packet(kTimelineWord, more).Bytes())),
              ::testing::ElementsAre("unknown-message"));
}

TEST(ArmnnFixtures, EachGivesAValidModelAloneAndJoined) {
  std::size_t joined = 0;
  for (const char* folder : {"captures", "reports", "armnn"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(FixturePath(folder))) {
      std::string path = entry.path();
      if (entry.is_directory() || path.ends_with(".expected.json") ||
          path.ends_with("async.json.gz"))
        continue;
      const Model model = Load(path);
      EXPECT_EQ(FindFault(model), std::nullopt) << path;
      if (!path.ends_with(".bin.gz")) continue;
      path.replace(path.rfind("bin"), 3, "json");
      if (!std::filesystem::exists(path) || model.executions.empty()) continue;
      EXPECT_EQ(FindFault(JoinReport(model, Load(path))), std::nullopt) << path;
      ++joined;
    }
  }
  EXPECT_EQ(joined, 4);
}

TEST(RealCaptures, ALossLiesBetweenTheInferencesAroundIt) {
  const Model model = ModelOfChunks(RealCapture("dropped"));
  ASSERT_EQ(model.networks[0].losses.size(), 1);
  const Loss& loss = model.networks[0].losses[0];
  EXPECT_EQ(loss.inferences, 400 - 238);
  EXPECT_EQ(loss.span.start, model.inferences[84].span.End());
  EXPECT_EQ(loss.span.End(), model.inferences[85].span.start);
}

TEST(RealCaptures, InputsOutputsAndConstantsAreBookkeeping) {
  const Model model = Load(FixturePath("armnn/23.08/plain.bin.gz"));
  std::vector<std::string> names;
  for (const Layer& layer : model.layers) {
    if (model.FactsOf(layer).role == LayerRole::kBookkeeping) names.push_back(layer.name);
  }
  EXPECT_THAT(names, testing::ElementsAre("input", "weights", "output"));
}

TEST(RealCaptures, RunningTotalsOf2002AreLevels) {
  EXPECT_FALSE(ModelOfChunks(RealCapture("armnn-20.02")).counters.at(4).delta);
  EXPECT_TRUE(ModelOfChunks(RealCapture("counters")).counters.at(4).delta);
}

TEST(RealCaptures, InputAndOutputLayersOwnAWorkloadForEveryInference) {
  const Model model = ModelOfChunks(RealCapture("simple"));
  std::map<std::string, int> workloads;
  for (const Workload& workload : model.workloads) ++workloads[model.layers[workload.layer].name];
  EXPECT_EQ(workloads,
            (std::map<std::string, int>{{"input", 3}, {"normalization", 1}, {"output", 3}}));
}

}  // namespace
}  // namespace inferlap::test
