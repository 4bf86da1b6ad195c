// The collector through real sockets. The bytes that it must send are written out here from the
// protocol, and what peers send comes from real captures.
#include "inferlap/decoder/collector.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstring>
#include <list>

#include "collector/peer.hpp"
#include "inferlap/decoder/error.hpp"
#include "support/fixtures.hpp"

namespace inferlap::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

const std::string kAcknowledge = "\0\0\1\0\0\0\0\0"s;
const std::string kTimelineOn = "\0\0\6\0\0\0\0\0"s;
const std::string kTimelineOff = "\0\0\7\0\0\0\0\0"s;
const std::string kNoCounters = "\0\0\4\0\0\0\0\0"s;

std::string Capture(const std::string& name) { return ReadFixture("captures/" + name + ".bin"); }

std::string FirstPackets(const std::string& capture, int count) {
  std::size_t end = 0;
  for (std::uint32_t length = 0; count > 0; --count, end += 8 + length) {
    std::memcpy(&length, &capture.at(end + 4), sizeof length);
  }
  return capture.substr(0, end);
}

// A packet of 4096 bytes, of a type that no runtime has sent yet.
std::string Filler(char fill) { return "\0\0\1\x28\xf8\x0f\0\0"s + std::string(4088, fill); }

class Collecting : public ::testing::Test {
 protected:
  Collector& Start() {
    collector_ = std::make_unique<Collector>(options_, outputs_.Opener());
    return *collector_;
  }

  // Finishes, and requires that exactly these were recorded.
  void ExpectRecorded(const std::vector<std::string>& expected) {
    collector_->Finish();
    ASSERT_EQ(outputs_.recordings.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      EXPECT_EQ(outputs_.recordings[i].bytes.size(), expected[i].size());
      EXPECT_TRUE(outputs_.recordings[i].bytes == expected[i]) << "recording " << i;
      EXPECT_TRUE(outputs_.recordings[i].closed);
    }
  }

  std::unique_ptr<Peer> Greeted() {
    auto peer = std::make_unique<Peer>(options_);
    peer->Send(metadata_);
    EXPECT_EQ(peer->Receive(16), kAcknowledge + kTimelineOn);
    return peer;
  }

  // Returns null if this process may not take another user's place.
  std::unique_ptr<Peer> PeerOfAnotherUser() {
    constexpr long kNobody = 65534;
    std::unique_ptr<Peer> peer;
    // The bare system call changes only the thread that makes it.
    std::thread([&] {
      if (geteuid() == 0 && syscall(SYS_setresuid, -1L, kNobody, -1L) == 0) {
        peer = std::make_unique<Peer>(options_);
      }
    }).join();
    return peer;
  }

  const std::string capture_ = Capture("counters");
  const std::string metadata_ = FirstPackets(capture_, 1);
  const std::string opening_ = FirstPackets(capture_, 2);  // With the counter directory.
  CollectorOptions options_ = PrivateOptions();
  MemoryOutputs outputs_;
  std::unique_ptr<Collector> collector_;
};

TEST_F(Collecting, AcknowledgesTurnsTheTimelineOnAndSelectsEveryCounter) {
  Start();
  const auto peer = Greeted();
  peer->Send(opening_.substr(metadata_.size()));
  EXPECT_EQ(peer->Receive(22), "\0\0\4\0\x0e\0\0\0\x10\x27\0\0\0\0\1\0\2\0\3\0\4\0"s);
  ExpectRecorded({opening_});
  EXPECT_EQ(outputs_.recordings.at(0).application.pid, getpid());
  EXPECT_EQ(outputs_.recordings.at(0).application.software, "Armnn 22.0");
}

TEST_F(Collecting, SelectsCountersByNameAndUidAndNamesThoseThatAreMissing) {
  options_.counters = {"inferences RUN", "1", "4", "watts"};
  options_.period = 65'536us;
  Collector& collector = Start();
  const auto peer = Greeted();
  peer->Send(opening_.substr(metadata_.size()));
  EXPECT_EQ(peer->Receive(16), "\0\0\4\0\x08\0\0\0\0\0\1\0\1\0\4\0"s);
  EXPECT_THAT(collector.TakeWarnings(),
              ElementsAre(AllOf(HasSubstr("no counter \"watts\";"), HasSubstr("Inferences run"))));
}

TEST_F(Collecting, SilencesAnApplicationBeforeItHangsUp) {
  options_.counters.emplace();
  Start();
  const auto peer = Greeted();
  peer->Send(opening_.substr(metadata_.size()));
  ExpectRecorded({opening_});
  EXPECT_EQ(peer->Receive(), kTimelineOff + kNoCounters);
}

TEST_F(Collecting, LendsTheSocketOfAnApplicationThatStillRuns) {
  Collector& collector = Start();
  const auto stays = Greeted();
  Greeted();
  const Peer stranger(options_);
  std::vector<int> kept;
  collector.Finish([&](int socket) { kept.push_back(dup(socket)); });
  ASSERT_EQ(kept.size(), 1);
  EXPECT_TRUE(stays->Send("late"));
  close(kept[0]);
  ExpectRecorded({metadata_, metadata_});
}

TEST_F(Collecting, AcknowledgesRepeatedMetadataOnce) {
  Start();
  const auto peer = Greeted();
  peer->Send(metadata_);
  ExpectRecorded({metadata_ + metadata_});
  EXPECT_EQ(peer->Receive(), kTimelineOff + kNoCounters);
}

TEST_F(Collecting, HoldsTheTimelineBackForTheDelay) {
  options_.delay = 100ms;
  Start();
  Peer peer(options_);
  const auto start = std::chrono::steady_clock::now();
  peer.Send(metadata_);
  EXPECT_EQ(peer.Receive(24), kAcknowledge + kTimelineOff + kTimelineOn);
  EXPECT_GE(std::chrono::steady_clock::now() - start, options_.delay);
}

TEST_F(Collecting, AnswersABigEndianRuntimeInItsOwnOrder) {
  std::string swapped = metadata_;
  // The header and ten words; the table at the end is ignored.
  for (auto word = swapped.begin(); word < swapped.begin() + 48; word += 4) {
    std::reverse(word, word + 4);
  }
  Start();
  Peer peer(options_);
  peer.Send(swapped);
  EXPECT_EQ(peer.Receive(16), "\0\1\0\0\0\0\0\0\0\6\0\0\0\0\0\0"s);
  ExpectRecorded({swapped});
}

TEST_F(Collecting, KeepsEveryRealCaptureUnchanged) {
  Collector& collector = Start();
  std::vector<std::string> sent;
  for (const char* name : {"aborted", "armnn-20.02", "armnn-21.08", "armnn-23.02", "dropped",
                           "slow-handshake", "toggled", "two-threads"}) {
    ASSERT_TRUE(Peer(options_).Send(sent.emplace_back(Capture(name))));
  }
  ExpectRecorded(sent);
  EXPECT_THAT(collector.TakeWarnings(), IsEmpty());
}

TEST_F(Collecting, TakesBytesOneAtATime) {
  Collector& collector = Start();
  const std::string sent = FirstPackets(capture_, 3);
  Peer peer(options_);
  for (const char& byte : sent) {
    ASSERT_TRUE(peer.Send({&byte, 1}));
    std::this_thread::sleep_for(20us);
  }
  EXPECT_EQ(peer.Receive(20), kAcknowledge + kTimelineOn + "\0\0\4\0"s);
  ExpectRecorded({sent});
  EXPECT_THAT(collector.TakeWarnings(), IsEmpty());
}

TEST_F(Collecting, CountsInferencesInBothDialects) {
  Collector& collector = Start();
  Peer(options_).Send(Capture("mobile"));
  Peer(options_).Send(Capture("armnn-20.02"));
  collector.Finish();
  EXPECT_EQ(collector.Status().inferences, 10 + 3);
  EXPECT_EQ(collector.Status().written_bytes,
            Capture("mobile").size() + Capture("armnn-20.02").size());
  EXPECT_EQ(collector.Status().applications, 2);
  EXPECT_EQ(collector.Status().connected, 0);
}

TEST_F(Collecting, KeepsSimultaneousApplicationsApart) {
  Start();
  std::vector<std::string> sent(4, metadata_);
  std::list<std::jthread> senders;
  for (std::string& stream : sent) {
    senders.emplace_back([&stream, peer = Greeted(), fill = static_cast<char>(senders.size())] {
      for (int i = 0; i < 300 && peer->Send(Filler(fill)); ++i) stream += Filler(fill);
    });
  }
  senders.clear();
  EXPECT_EQ(sent.back().size(), metadata_.size() + 300 * std::size_t{4096});
  ExpectRecorded(sent);
}

TEST_F(Collecting, DropsGarbageWithoutDisturbingOthers) {
  Collector& collector = Start();
  const auto good = Greeted();
  for (const std::string& garbage :
       {"GET / HTTP/1.1\r\n\r\n"s, std::string(64, '\0'), std::string(64, '\xff'), Filler('x'),
        "\0\0\0\0\xff\xff\xff\0"s + metadata_.substr(8)}) {
    Peer bad(options_);
    bad.Send(garbage);
    EXPECT_EQ(bad.Receive(), "");
    EXPECT_THAT(collector.TakeWarnings(), ElementsAre(HasSubstr("no profiling stream")));
  }
  good->Send(capture_.substr(metadata_.size()));
  ExpectRecorded({capture_});
}

TEST_F(Collecting, KeepsWhatCameBeforeGarbage) {
  Collector& collector = Start();
  Peer peer(options_);
  peer.Send(opening_ + "this is no packet at all");
  peer.Receive();
  ExpectRecorded({opening_});
  EXPECT_THAT(collector.TakeWarnings(), ElementsAre(HasSubstr("began to send garbage")));
}

TEST_F(Collecting, DropsASilentPeer) {
  options_.patience = 50ms;
  Collector& collector = Start();
  EXPECT_EQ(Peer(options_).Receive(), "");
  EXPECT_THAT(collector.TakeWarnings(), ElementsAre(HasSubstr("no stream metadata")));
  ExpectRecorded({});
}

TEST_F(Collecting, ACrowdOfSilentPeersKeepsNoApplicationOut) {
  Collector& collector = Start();
  std::list<Peer> crowd;
  while (crowd.size() < 200) crowd.emplace_back(options_);
  Greeted();
  EXPECT_EQ(crowd.front().Receive(), "");
  EXPECT_THAT(collector.TakeWarnings(), Contains(HasSubstr("further warnings")));
  ExpectRecorded({metadata_});
}

TEST_F(Collecting, RefusesAnotherUser) {
  Collector& collector = Start();
  const auto peer = PeerOfAnotherUser();
  if (!peer) GTEST_SKIP() << "only root can act as another user";
  peer->Send(metadata_);
  EXPECT_EQ(peer->Receive(), "");
  EXPECT_THAT(collector.TakeWarnings(), ElementsAre(HasSubstr("uid 65534")));
  ExpectRecorded({});
}

TEST_F(Collecting, AdmitsAnotherUserWhenAsked) {
  options_.any_user = true;
  Start();
  const auto peer = PeerOfAnotherUser();
  if (!peer) GTEST_SKIP() << "only root can act as another user";
  peer->Send(metadata_);
  ExpectRecorded({metadata_});
}

TEST_F(Collecting, GoesOnDrainingWhileTheOutputBlocks) {
  outputs_.blocked = true;
  Collector& collector = Start();
  const auto peer = Greeted();
  std::string sent = metadata_;
  for (int i = 0; i < 2000 && peer->Send(Filler('a')); ++i) sent += Filler('a');
  EXPECT_EQ(collector.Status().written_bytes, 0);
  EXPECT_GT(collector.Status().peak_buffer_bytes, 7'000'000);
  outputs_.blocked = false;
  ExpectRecorded({sent});
  EXPECT_EQ(collector.Status().stalls, 0);
}

TEST_F(Collecting, StopsReadingAtItsBoundAndThenGoesOn) {
  options_.buffer_bytes = 1 << 20;
  outputs_.blocked = true;
  Collector& collector = Start();
  const auto peer = Greeted();
  std::string sent = metadata_;
  // As Arm NN does, this sender forgets a packet that the socket will not take.
  const auto offer = [&] {
    for (int i = 0; i < 100; ++i) {
      if (peer->Send(Filler('b'), MSG_DONTWAIT)) sent += Filler('b');
    }
    return collector.Status().stalls > 0;
  };
  EXPECT_TRUE(Eventually(offer));
  for (int i = 0; i < 20; ++i, std::this_thread::sleep_for(1ms)) offer();
  EXPECT_LE(collector.Status().peak_buffer_bytes, options_.buffer_bytes + (300 << 10));
  outputs_.blocked = false;
  EXPECT_TRUE(Eventually([&] { return collector.Status().written_bytes == sent.size(); }));
  ExpectRecorded({sent});
}

TEST_F(Collecting, FinishesThoughAnApplicationNeverStops) {
  Start();
  std::string sent = metadata_;
  std::jthread sender([&sent, peer = Greeted()] {
    for (; peer->Send(Filler('c')); std::this_thread::sleep_for(1ms)) sent += Filler('c');
  });
  collector_->Finish();
  sender.join();
  ExpectRecorded({sent});
}

TEST_F(Collecting, ReportsAFailedWriteAndKeepsWhatCameBefore) {
  outputs_.disk_bytes = metadata_.size();
  Collector& collector = Start();
  const auto peer = Greeted();
  ASSERT_TRUE(Eventually([&] { return collector.Status().written_bytes > 0; }));
  peer->Send(Filler('d'));
  collector.Finish();
  EXPECT_EQ(collector.Status().failure, "the disk is full");
  EXPECT_EQ(outputs_.recordings.at(0).bytes, metadata_);
}

TEST_F(Collecting, SaysWhoMayHaveTheNameAndGivesItUpAtTheEnd) {
  Collector& first = Start();
  const auto second = [&] { const Collector collector(options_, outputs_.Opener()); };
  EXPECT_THAT(second, ThrowsMessage<Error>(HasSubstr("gatord or another recorder")));
  first.Finish();
  EXPECT_NO_THROW(second());
}

TEST_F(Collecting, RejectsANameThatDoesNotFit) {
  options_.socket.resize(108, 'n');
  EXPECT_THAT([&] { Start(); }, ThrowsMessage<Error>(HasSubstr("1 to 107 bytes")));
}

}  // namespace
}  // namespace inferlap::test
