#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "decoder/transcript.hpp"
#include "support/capture_builder.hpp"

namespace inferlap::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Wire CaptureHead() { return Wire().Metadata().Directory(true, 4); }
Wire EntityMessage(std::uint64_t guid) { return Wire().U32(1).U64(guid); }

TEST(CaptureReader, ReadsEveryByteOrderDialectAndThreadIdSize) {
  for (int variant = 0; variant < 8; ++variant) {
    SCOPED_TRACE(variant);
    const std::endian order = (variant & 1) != 0 ? std::endian::big : std::endian::little;
    const bool current = (variant & 2) != 0;
    const std::uint8_t thread_bytes = (variant & 4) != 0 ? 8 : 4;
    Wire messages(order);
    messages.U32(0).U64(0x8000000000000001).String("conv").U32(1).U64(2).U32(2).U64(3);
    if (current) messages.U64(4);
    messages.Words({3, 2}).U64(5).U64(6).U64(7);
    if (current) messages.U64(8);
    messages.U32(4).U64(1'000'000'000'000).Number(0x10000002A, thread_bytes).U64(9);

    const Transcript read(Wire(order)
                              .Metadata(1234)
                              .Directory(current, thread_bytes)
                              .Packet(kTimelineWord, messages)
                              .Bytes());
    EXPECT_THAT(read.records, ElementsAre("label 9223372036854775809 conv", "entity 2",
                                          current ? "class 3 4" : "class 3 0",
                                          current ? "data 5 6 7 8" : "data 5 6 7 0",
                                          thread_bytes == 8 ? "event 9 1000000000000 4294967338"
                                                            : "event 9 1000000000000 42"));
    EXPECT_THAT(read.problems, IsEmpty());
    EXPECT_EQ(read.metadata.pid, 1234U);
    EXPECT_EQ(read.metadata.big_endian, order == std::endian::big);
  }
}

TEST(CaptureReader, ReadsRealMetadataAndTheShortDirectoryWithoutComplaint) {
  const Transcript read(ReadFixture("captures/simple.bin"));
  EXPECT_EQ(read.metadata.software, "Armnn 22.0");
  EXPECT_EQ(read.metadata.process, "armnn_client");
  EXPECT_EQ(read.metadata.pid, 7299U);
  EXPECT_EQ(read.packet_offsets.size(), 14U);
  EXPECT_THAT(read.problems, IsEmpty());
}

TEST(CaptureReader, NamesReleasesByAbiNumber) {
  EXPECT_EQ(ReleaseOf("Armnn 20.02"), "Arm NN 20.02");
  EXPECT_EQ(ReleaseOf("Armnn 32.1"), "Arm NN 23.05");
  EXPECT_EQ(ReleaseOf("ArmNN v25.0.0"), "Arm NN 21.05");
  EXPECT_EQ(ReleaseOf("ArmNN v20190800"), "Arm NN 19.08");
  EXPECT_EQ(ReleaseOf("Armnn 99.0"), "Arm NN (ABI 99.0)");
  EXPECT_EQ(ReleaseOf("other 1.0"), "other 1.0");
}

TEST(CaptureReader, RepeatedMetadataIsOneStreamAndLaterMetadataAnother) {
  const std::string capture = ReadFixture("captures/slow-handshake.bin");
  EXPECT_EQ(Transcript(capture).streams, 1);
  EXPECT_EQ(Transcript(capture + capture).streams, 2);
  EXPECT_EQ(Transcript(capture + Wire(std::endian::big).Metadata().Bytes() + capture).streams, 3);
}

TEST(CaptureReader, ReadsBothRealCounterDirectoryLayouts) {
  for (const std::string name : {"counters", "armnn-20.02"}) {
    const CounterDirectory directory =
        Transcript(ReadFixture("captures/" + name + ".bin")).counters;
    EXPECT_EQ(directory.legacy_layout, name == "armnn-20.02");
    ASSERT_EQ(directory.counters.size(), 5U);
    const CounterDeclaration& last = directory.counters.back();
    EXPECT_EQ(std::tie(last.uid, last.name, last.unit, last.category, last.multiplier),
              std::tuple(4, "Inferences run", "inferences", "ArmNN_Runtime", 1.0));
  }
}

TEST(CaptureReader, ReadsDevicesSetsAndCountersPerCore) {
  Wire directory;
  directory.Words({1 << 16, 24, 1 << 16, 28, 1 << 16, 32}).Words({12, 24, 36});
  directory.Words({5 << 16 | 2, 8}).String("npu").Words({6 << 16, 8}).String("set");
  directory.Words({1 << 16, 12, 16}).U32(12).String("cat");
  directory.Words({11 << 16 | 10, 5 << 16 | 6, 1 << 16}).U64(std::bit_cast<std::uint64_t>(0.5));
  directory.Words({32, 40, 0}).String("hot").String("how");

  const Transcript read(CaptureHead().Packet(0x20000, directory).Bytes());
  ASSERT_EQ(read.counters.counters.size(), 1U);
  const CounterDeclaration& c = read.counters.counters.front();
  EXPECT_EQ(std::tie(c.uid, c.last_uid, c.delta, c.multiplier), std::tuple(10, 11, false, 0.5));
  EXPECT_EQ(std::tie(c.name, c.description, c.unit, c.device, c.set, c.category),
            std::tuple("hot", "how", "", "npu", "set", "cat"));
}

TEST(CaptureReader, ReadsSelectionsAndSamples) {
  const Transcript read(CaptureHead()
                            .Packet(0x40000, Wire().U32(10000).U16(1).U16(2))
                            .Packet(0x40000, Wire())
                            .Packet(0x50000, Wire().U64(77).U16(3))
                            .Packet(0x0C000000, Wire().U64(5).U16(1).U32(10).U16(2).U32(20))
                            .Packet(0x0C080000, Wire().U64(6).U64(77).U16(3).U32(30))
                            .Packet(0x0C090000, Wire().U64(7).U64(77).U16(3).U32(31))
                            .Bytes());
  EXPECT_THAT(read.records, ElementsAre("select 10000 0 1,2", "select 0 0 ", "select 0 77 3",
                                        "sample 5 0 false 1=10", "sample 5 0 false 2=20",
                                        "sample 6 77 false 3=30", "sample 7 77 true 3=31"));
  EXPECT_THAT(read.problems, IsEmpty());
}

TEST(CaptureReader, SkipsUnknownPacketsAndDeclaredMessages) {
  Wire capture = Wire().Metadata().Directory(true, 4, "@tsIlp");
  const std::size_t unknown = capture.Bytes().size();
  capture.Packet(0x1C050000, Wire().Raw("anything")).Packet(0x00630000, Wire());
  capture.Packet(kTimelineWord,
                 Wire().U32(9).U64(1).U32(2).String("three").U32(4).U64(5).U64(6).U32(1).U64(8));
  const Transcript read(capture.Bytes());
  EXPECT_THAT(read.records, ElementsAre("unknown declareNovelty 6", "entity 8"));
  EXPECT_THAT(read.problems, ElementsAre(fmt::format("unknown-packet at {}", unknown),
                                         fmt::format("unknown-packet at {}", unknown + 16)));
}

TEST(CaptureReader, ReadsSequenceNumbersAndStreamIds) {
  const Wire capture = CaptureHead().Words({kTimelineWord | 3, 1 << 24 | 12, 99}).U32(1).U64(5);
  EXPECT_THAT(Transcript(capture.Bytes()).records, ElementsAre("entity 5"));
}

TEST(CaptureReader, APacketMayEndInZeros) {
  for (const std::size_t zeros : {1, 4, 16, 100}) {
    const Transcript read(CaptureHead()
                              .Packet(kTimelineWord, EntityMessage(1).Raw(std::string(zeros, '\0')))
                              .Packet(kTimelineWord, EntityMessage(0))
                              .Bytes());
    EXPECT_THAT(read.records, ElementsAre("entity 1", "entity 0"));
    EXPECT_THAT(read.problems, ElementsAre(::testing::StartsWith("padding")));
  }
}

TEST(Resynchronising, ACutKeepsTheWholeMessagesOfItsPacket) {
  const std::string head = CaptureHead().Bytes();
  const std::string packet = Wire().Packet(kTimelineWord, EntityMessage(1).U32(1).U64(2)).Bytes();
  const Transcript read(head + packet.substr(0, packet.size() - 1));
  EXPECT_THAT(read.records, ElementsAre("entity 1"));
  EXPECT_THAT(read.problems, ElementsAre(fmt::format("cut-off at {}", head.size())));
}

TEST(Resynchronising, ReportsTheRangeThatItSkipped) {
  const std::vector<std::pair<std::string, std::string>> damages{
      {std::string(100, '\0'), "a stretch of zeros"},
      {"some garbage that is no packet", "bytes that are no packet"},
      {Wire().Words({kTimelineWord, 0x7E000000}).Bytes(), "past the packet size limit"},
      {Wire().Packet(0x0C000000, Wire().U64(1).U8(1)).Bytes(), "unreadable counter-sample"},
  };
  const std::string before = CaptureHead().Packet(kTimelineWord, EntityMessage(1)).Bytes();
  const std::string after = Wire().Packet(kTimelineWord, EntityMessage(2)).Bytes();
  for (const auto& [damage, cause] : damages) {
    const Transcript read(Joined({before, damage, after}));
    EXPECT_THAT(read.records, ElementsAre("entity 1", "entity 2"));
    ASSERT_THAT(read.problems, ElementsAre(fmt::format("damaged-bytes at {}", before.size())));
    EXPECT_THAT(read.details[0], ::testing::StartsWith(fmt::format("bytes {} to {} ", before.size(),
                                                                   before.size() + damage.size())));
    EXPECT_THAT(read.details[0], ::testing::HasSubstr(cause));
  }
}

TEST(Resynchronising, AnUndeclaredMessageCostsTheRestOfItsPacket) {
  const Transcript read(CaptureHead()
                            .Packet(kTimelineWord, EntityMessage(1).U32(77).U32(1).U64(2))
                            .Packet(kTimelineWord, EntityMessage(3))
                            .Bytes());
  EXPECT_THAT(read.records, ElementsAre("entity 1", "entity 3"));
  EXPECT_THAT(read.details, ElementsAre(::testing::HasSubstr("undeclared id 77")));
}

TEST(Resynchronising, AWrongLengthCostsNoOtherPacket) {
  const std::vector<std::string> packets = SplitPackets(ReadFixture("captures/simple.bin"));
  const std::vector<std::uint64_t> offsets = Transcript(Joined(packets)).packet_offsets;
  for (std::size_t victim = 1; victim < packets.size(); ++victim) {
    for (const std::uint32_t length : {0U, 13U, 2001U, 0x00FFFFFFU, 0xFFFFFFFFU}) {
      std::vector<std::string> damaged = packets;
      damaged[victim].replace(4, 4, Wire().U32(length).Bytes());
      const Transcript read(Joined(damaged));
      std::vector<std::uint64_t> others = offsets;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(victim));
      EXPECT_TRUE(std::includes(read.packet_offsets.begin(), read.packet_offsets.end(),
                                others.begin(), others.end()))
          << "packet " << victim << " with length " << length;
      EXPECT_FALSE(read.problems.empty());
    }
  }
}

TEST(Resynchronising, ACutCaptureDoesNotRunIntoTheNextStream) {
  const std::string capture = ReadFixture("captures/simple.bin");
  for (std::size_t cut = 2500; cut < 2820; ++cut) {
    EXPECT_EQ(Transcript(capture.substr(0, cut) + capture).streams, 2) << "cut at " << cut;
  }
}

TEST(Resynchronising, TellsTheDialectWhenTheHeadIsMissing) {
  for (const std::string name : {"simple", "armnn-20.02"}) {
    const std::string capture = ReadFixture("captures/" + name + ".bin");
    const std::vector<std::string> packets = SplitPackets(capture);
    const Transcript read(capture.substr(packets[0].size() + packets[1].size() + 30));
    EXPECT_EQ(read.records, Transcript(capture).records);
    EXPECT_THAT(read.problems, ::testing::Contains(::testing::StartsWith("missing-head")));
  }
}

TEST(Resynchronising, DoesNotDependOnChunks) {
  std::string capture = ReadFixture("captures/counters.bin").substr(0, 20'000);
  capture.replace(5000, 512, 512, '\0').replace(9046, 4, "junk").erase(15'000, 7);
  const Transcript whole(capture);
  ASSERT_GE(whole.problems.size(), 4U);
  for (const std::size_t chunk : {1, 2, 7, 100, 4097}) {
    const Transcript split(capture, chunk);
    EXPECT_EQ(split.records, whole.records);
    EXPECT_EQ(split.details, whole.details);
  }
}

}  // namespace
}  // namespace inferlap::test
