// The writer's bytes, read back by the decoder and held against a capture of real Arm NN.
#include "inferlap/writer/timeline_writer.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <set>
#include <sstream>
#include <thread>

#include "inferlap/decoder/capture_reader.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/builder.hpp"
#include "support/fixtures.hpp"

namespace inferlap::writer {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using namespace std::chrono_literals;

const NetworkDescription kThreeLayers{
    .layers = {{.name = "input", .workload_per_inference = true},
               {.name = "normalization", .inputs = {0}},
               {.name = "output", .inputs = {1}, .workload_per_inference = true}}};

void RunLayers(const Network& network, int runs, std::size_t layers = 3) {
  for (int run = 0; run < runs; ++run) {
    const Inference inference(network);
    for (std::size_t layer = 0; layer < layers; ++layer)
      const Execution execution(inference, layer);
  }
}

template <typename Use>
std::string Capture(const Use& use, const Options& options = {}) {
  std::ostringstream out;
  TimelineWriter timeline(StreamSink(out), options);
  use(timeline);
  timeline.Flush();
  return out.str();
}

void Decode(std::string_view capture, RecordSink& sink) {
  CaptureReader reader(sink);
  reader.Feed(test::BytesOf(capture));
  reader.Finish();
}

Model ModelOf(std::string_view capture) {
  ModelBuilder builder;
  Decode(capture, builder);
  Model model = builder.Finish();
  for (const Diagnostic& diagnostic : model.diagnostics) ADD_FAILURE() << Describe(diagnostic);
  return model;
}

// The messages in words, with counted GUIDs relative to the message's own.
class Transcript final : public RecordSink {
 public:
  explicit Transcript(std::string_view capture) { Decode(capture, *this); }

  std::vector<Packet> packets;
  std::vector<std::string> lines;
  std::vector<Guid> guids;
  Metadata metadata;

 private:
  void OnPacket(const Packet& packet) override { packets.push_back(packet); }
  void OnMetadata(const Metadata& read) override { metadata = read; }
  void OnLabel(const Label& label) override {
    texts_[label.guid] = label.text;
    lines.push_back("label " + std::string(label.text));
  }
  void OnEventClass(const EventClass& declared) override {
    texts_[declared.guid] = "class " + texts_.at(declared.name);
    lines.push_back(texts_[declared.guid]);
  }
  void OnEntity(const Entity& entity) override { Add(entity.guid, "entity"); }
  void OnEvent(const Event& event) override { Add(event.guid, "event"); }
  void OnRelationship(const Relationship& link) override {
    const std::string tail = link.tail >= wire::kFirstStaticGuid
                                 ? texts_.at(link.tail)
                                 : std::to_string(link.guid - link.tail) + " back";
    Add(link.guid, std::string(NameOf(link.kind)) + " " + texts_.at(link.attribute) + " " + tail);
  }
  void Add(Guid guid, const std::string& line) {
    guids.push_back(guid);
    lines.push_back(line);
  }

  std::map<Guid, std::string> texts_;
};

void ExpectSoundPackets(const std::string& capture) {
  const Transcript transcript(capture);
  for (std::size_t i = 0; i < transcript.guids.size(); ++i) ASSERT_EQ(transcript.guids[i], i);
  for (const Packet& packet : transcript.packets) ASSERT_LE(packet.payload_bytes + 8, 4096U);
}

std::string ThreeRuns() {
  return Capture(
      [](TimelineWriter& timeline) { RunLayers(timeline.DeclareNetwork(kThreeLayers), 3); },
      {.process_name = "test"});
}

TEST(TimelineWriter, BeginsAsArmnnDoes) {
  const std::string armnn_bytes = test::ReadFixture("captures/simple.bin");
  const std::string our_bytes = ThreeRuns();
  const Transcript armnn(armnn_bytes);
  const Transcript ours(our_bytes);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(ours.packets.at(i).type, armnn.packets[i].type);
  // The message directory and the well-known labels are the same to the byte.
  for (const std::size_t i : {2U, 3U}) {
    const std::size_t size = armnn.packets[i].payload_bytes;
    EXPECT_EQ(our_bytes.substr(ours.packets[i].offset + 8, size),
              armnn_bytes.substr(armnn.packets[i].offset + 8, size));
  }
  EXPECT_EQ(ours.metadata.version, armnn.metadata.version);
  EXPECT_EQ(ours.metadata.max_packet_bytes, armnn.metadata.max_packet_bytes);
  EXPECT_EQ(ours.metadata.pid, static_cast<std::uint32_t>(getpid()));
  EXPECT_EQ(ours.metadata.process, "test");
  EXPECT_THAT(ours.metadata.software, ::testing::MatchesRegex("inferlap [0-9.]+"));
}

TEST(TimelineWriter, SendsInferencesMessageForMessageAsArmnnDoes) {
  const auto inferences = [](const std::string& capture) {
    std::vector<std::string> lines = Transcript(capture).lines;
    const auto is_connection = [](const std::string& line) {
      return line.find(" connection ") != std::string::npos;
    };
    lines.erase(lines.begin(), std::find_if(lines.rbegin(), lines.rend(), is_connection).base());
    return lines;
  };
  const auto expected = inferences(test::ReadFixture("captures/simple.bin"));
  ASSERT_EQ(expected.size(), 3U * (2 * 5 + 7 + 3 * 8));
  EXPECT_EQ(inferences(ThreeRuns()), expected);
}

TEST(TimelineWriter, ReadsItsTimesFromTheClock) {
  const auto now = [] { return (std::chrono::steady_clock::now().time_since_epoch()) / 1ns; };
  Nanos before = 0;
  Nanos inside = 0;
  Nanos after = 0;
  const Model model = ModelOf(Capture([&](TimelineWriter& timeline) {
    const Network network = timeline.DeclareNetwork(kThreeLayers);
    const Inference inference(network);
    before = now();
    {
      const Execution execution(inference, 1);
      inside = now();
    }
    after = now();
  }));
  const inferlap::Inference& inference = *model.inferences.begin();
  const Span span = model.ExecutionsOf(inference)[0].span;
  const std::vector times{inference.span.start, before, span.start,          inside,
                          span.End(),           after,  inference.span.End()};
  EXPECT_TRUE(std::is_sorted(times.begin(), times.end())) << ::testing::PrintToString(times);
  EXPECT_EQ(model.threads[inference.thread].id, static_cast<std::uint64_t>(gettid()));
}

TEST(TimelineWriter, LosesNothingFromManyThreads) {
  const std::string capture = Capture(
      [](TimelineWriter& timeline) {
        const Network shared = timeline.DeclareNetwork(kThreeLayers);
        std::vector<std::jthread> threads(4);
        for (std::jthread& thread : threads) {
          thread = std::jthread([&] {
            RunLayers(shared, 100);
            timeline.Sample(0, 1);
            timeline.Flush();
            RunLayers(timeline.DeclareNetwork(kThreeLayers), 100);
          });
        }
      },
      {.counters = {{.name = "threads"}}, .buffer_bytes = 8192});
  ExpectSoundPackets(capture);
  const Model model = ModelOf(capture);
  EXPECT_EQ(model.networks.size(), 5U);
  EXPECT_EQ(model.inferences.size(), 800U);
  EXPECT_EQ(model.counters.at(0).samples.size(), 4U);
  std::set<std::optional<std::uint64_t>> threads;
  for (const inferlap::Inference& inference : model.inferences) {
    ASSERT_EQ(inference.execution_count, 3U);
    for (const auto& execution : model.ExecutionsOf(inference)) {
      ASSERT_EQ(execution.thread, inference.thread);
    }
    threads.insert(model.threads[inference.thread].id);
  }
  EXPECT_EQ(threads.size(), 4U);
}

TEST(TimelineWriter, WaitsForAStalledSink) {
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future();
  std::ostringstream out;
  TimelineWriter timeline(
      [&, write = StreamSink(out)](std::span<const std::byte> bytes) {
        released.wait();
        write(bytes);
      },
      {.buffer_bytes = 4096});
  auto recording = std::async(std::launch::async,
                              [&] { RunLayers(timeline.DeclareNetwork(kThreeLayers), 200); });
  EXPECT_EQ(recording.wait_for(100ms), std::future_status::timeout);
  release.set_value();
  recording.get();
  timeline.Flush();
  ExpectSoundPackets(out.str());
  EXPECT_EQ(ModelOf(out.str()).executions.size(), 600U);
}

TEST(TimelineWriter, SendsWithoutBeingAskedTo) {
  std::promise<void> sent;
  const TimelineWriter timeline([&](std::span<const std::byte> /*bytes*/) { sent.set_value(); });
  EXPECT_EQ(sent.get_future().wait_for(30s), std::future_status::ready);
}

TEST(TimelineWriter, SendsTheRestWhenDestroyed) {
  std::ostringstream out;
  {
    TimelineWriter timeline(StreamSink(out));
    RunLayers(timeline.DeclareNetwork(kThreeLayers), 2);
  }
  EXPECT_EQ(ModelOf(out.str()).executions.size(), 6U);
}

TEST(TimelineWriter, ReportsAFailedSinkAndGivesItNothingMore) {
  std::atomic<int> calls = 0;
  TimelineWriter timeline(
      [&](std::span<const std::byte> /*bytes*/) {
        if (++calls == 2) throw Error("the cable is out");
      },
      {.buffer_bytes = 4096});
  timeline.Flush();
  EXPECT_FALSE(timeline.Failed());
  RunLayers(timeline.DeclareNetwork(kThreeLayers), 200);
  for (int again = 0; again < 2; ++again) {
    EXPECT_THAT([&] { timeline.Flush(); }, ThrowsMessage<Error>("the cable is out"));
  }
  EXPECT_TRUE(timeline.Failed());
  EXPECT_EQ(calls, 2);
}

TEST(TimelineWriter, SinksNameTheirFailure) {
  EXPECT_THAT([] { FileSink("/dev/null/capture.bin"); },
              ThrowsMessage<Error>("/dev/null/capture.bin: cannot write: Not a directory"));
  EXPECT_THAT([] { TimelineWriter(FileSink("/dev/full")).Flush(); },
              ThrowsMessage<Error>("/dev/full: cannot write: No space left on device"));
  std::ostream nowhere(nullptr);
  EXPECT_THROW(TimelineWriter(StreamSink(nowhere)).Flush(), Error);
}

TEST(TimelineWriter, RecordsEntitiesAndMarks) {
  Guid parent = 0;
  const Model model = ModelOf(Capture([&](TimelineWriter& timeline) {
    const Network network = timeline.DeclareNetwork(kThreeLayers);
    RunLayers(network, 1);
    parent = network.Id();
    const Guid copy = timeline.DeclareEntity(
        {.name = "weights", .type = "dma", .parent = parent, .properties = {{"bytes", "4096"}}});
    const Lifetime lifetime(timeline, copy);
    timeline.Mark(copy, "stall");
  }));
  ASSERT_EQ(model.others.size(), 1U);
  const OtherEntity& entity = *model.others.begin();
  EXPECT_EQ(model.text[entity.name], "weights");
  EXPECT_EQ(model.text[entity.type], "dma");
  EXPECT_EQ(entity.parent, parent);
  ASSERT_EQ(entity.properties.size(), 1U);
  EXPECT_EQ(model.text[entity.properties[0].key], "bytes");
  EXPECT_EQ(model.text[entity.properties[0].value], "4096");
  ASSERT_TRUE(entity.span.Finished());
  ASSERT_EQ(model.instants.size(), 1U);
  EXPECT_EQ(model.text[model.instants[0].event_class], "stall");
  EXPECT_EQ(model.instants[0].entity, entity.id);
  EXPECT_GE(model.instants[0].time, entity.span.start);
  EXPECT_LE(model.instants[0].time, entity.span.End());
}

TEST(TimelineWriter, RecordsCounters) {
  const Model model = ModelOf(Capture(
      [](TimelineWriter& timeline) {
        timeline.Sample(1, 7);
        RunLayers(timeline.DeclareNetwork(kThreeLayers), 1);
        timeline.Sample(0, 4'000'000'000);
        timeline.Sample(1, 9);
      },
      {.counters = {{"Heat", "Of the die", "celsius", 0.5}, {.name = "Misses", .delta = true}}}));
  ASSERT_EQ(model.counters.size(), 2U);
  const Counter& heat = model.counters[0];
  EXPECT_EQ(std::tie(heat.name, heat.description, heat.unit, heat.delta),
            std::tuple("Heat", "Of the die", "celsius", false));
  EXPECT_EQ(heat.ValueOf(heat.samples.at(0)), 2e9);
  const Counter& misses = model.counters[1];
  EXPECT_EQ(std::tie(misses.name, misses.unit, misses.delta), std::tuple("Misses", "", true));
  EXPECT_EQ(misses.samples.at(0).raw, 7U);
  EXPECT_EQ(misses.samples.at(1).raw, 9U);
}

TEST(TimelineWriter, TakesADeclarationLargerThanItsBuffer) {
  NetworkDescription description;
  for (std::size_t i = 0; i < 20; ++i) {
    description.layers.push_back({.name = std::string(kMaxTextBytes - i, 'x')});
  }
  const std::string capture = Capture(
      [&](TimelineWriter& timeline) { RunLayers(timeline.DeclareNetwork(description), 1, 20); },
      {.buffer_bytes = 0});
  ExpectSoundPackets(capture);
  const Model model = ModelOf(capture);
  ASSERT_EQ(model.layers.size(), 20U);
  std::size_t length = kMaxTextBytes;
  for (const LayerId id : model.networks.begin()->layers) {
    EXPECT_EQ(model.layers[id].name, std::string(length--, 'x'));
  }
}

TEST(TimelineWriter, RefusesWhatItCannotWriteAndWritesNoneOfIt) {
  const std::string capture = Capture([](TimelineWriter& timeline) {
    const auto refused = [&](const LayerDescription& layer, const char* reason) {
      const NetworkDescription network{.layers = {{.name = "first"}, layer}};
      EXPECT_THAT([&] { (void)timeline.DeclareNetwork(network); },
                  ThrowsMessage<Error>(HasSubstr(reason)));
    };
    refused({.name = std::string(kMaxTextBytes + 1, 'x')}, "name has 4072 bytes");
    refused({.properties = {{"key", std::string(1, '\0')}}}, "value holds a NUL");
    refused({.inputs = {2}}, "there is no layer 2");
    EXPECT_THROW(timeline.Sample(0, 1), Error);
  });
  EXPECT_THAT(Transcript(capture).guids, ::testing::IsEmpty());

  TimelineWriter timeline([](std::span<const std::byte> /*bytes*/) {});
  EXPECT_THROW(RunLayers(timeline.DeclareNetwork(kThreeLayers), 1, 4), Error);
  EXPECT_THAT([] { TimelineWriter({}, {.counters = std::vector<CounterDescription>(100)}); },
              ThrowsMessage<Error>(HasSubstr("the directory of counters needs")));
}

}  // namespace
}  // namespace inferlap::writer
