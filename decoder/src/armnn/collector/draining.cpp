#include "armnn/collector/draining.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <list>
#include <utility>
#include <vector>

#include "armnn/collector/connection.hpp"
#include "armnn/collector/thread_priority.hpp"

namespace inferlap::collector {
namespace {

using std::chrono::milliseconds;

// More than a sender's socket holds by default, so one read empties it and ends with a packet.
constexpr std::size_t kReadBytes = std::size_t{256} << 10;
// Past this many peers that have not introduced themselves, the oldest is dropped, so that
// descriptors do not run out.
constexpr std::ptrdiff_t kMostUnintroduced = 64;
constexpr milliseconds kTick(5);
// Once told to stop reporting, applications are read until all are quiet, or up to a limit.
constexpr milliseconds kQuiet(250);
constexpr milliseconds kLongestStop(2000);

class Drain {
 public:
  Drain(Descriptor listener, const CollectorOptions& options, Spool& spool)
      : listener_(std::move(listener)), options_(options), spool_(spool), room_(kReadBytes) {}

  void ServeUntil(const Descriptor& stop) {
    while (!Step(stop)) {
    }
  }

  std::vector<Descriptor> Stop() {
    // An application may have come and gone so quickly that it is still in the queue.
    const Clock::time_point limit = Clock::now() + kLongestStop;
    while (Clock::now() < limit && Admit()) {
    }
    listener_ = Descriptor();
    for (Connection& connection : connections_) connection.TurnOffReporting();
    while (Clock::now() < limit && !std::ranges::all_of(connections_, IsQuiet)) Step(Descriptor());

    std::vector<Descriptor> survivors;
    for (Connection& connection : connections_) {
      // A full buffer may have kept its last bytes unread.
      const bool survives = connection.Introduced() && IsQuiet(connection);
      if (survives) connection.Read(room_);
      if (survives && !connection.Ended()) {
        survivors.push_back(connection.Release());
      } else {
        connection.HangUp(room_);
      }
    }
    return survivors;
  }

 private:
  // Waits once and serves whoever is ready. Returns whether `stop` is raised.
  bool Step(const Descriptor& stop) {
    const bool has_room = spool_.HasRoom();
    const bool admits = Clock::now() >= admit_after_;
    bool ticks = !has_room || !admits || !stop;
    // poll skips negative descriptors.
    polled_.assign({{stop.Number(), POLLIN}, {admits ? listener_.Number() : -1, POLLIN}});
    for (const Connection& connection : connections_) {
      const bool reads = has_room || !connection.Introduced();
      polled_.push_back({reads ? connection.Socket().Number() : -1, POLLIN});
      ticks = ticks || connection.NeedsTicks();
    }
    poll(polled_.data(), polled_.size(), ticks ? static_cast<int>(kTick.count()) : -1);

    auto entry = polled_.begin() + 2;
    for (Connection& connection : connections_) {
      if ((entry++)->revents != 0) priority_.OnRead(connection.Read(room_), Clock::now());
      connection.Tick();
    }
    std::erase_if(connections_, [](const Connection& connection) { return connection.Ended(); });
    if (polled_[1].revents != 0) Admit();
    return polled_[0].revents != 0;
  }

  // Returns whether anybody was waiting.
  bool Admit() {
    Descriptor socket = Accept(listener_);
    if (!socket) {
      // Without a free descriptor the listener stays readable, and would be polled without rest.
      if (errno != EAGAIN) admit_after_ = Clock::now() + kQuiet;
      return false;
    }
    const std::optional<Credentials> peer = CredentialsOf(socket);
    if (!peer) return true;
    if (!options_.any_user && peer->uid != 0 && peer->uid != geteuid()) {
      spool_.Warn(fmt::format(
          "process {} belongs to another user (uid {}) and was refused; --any-user admits it",
          peer->pid, peer->uid));
      return true;
    }
    priority_.OnArrival(Clock::now());
    connections_.emplace_back(std::move(socket), peer->pid, options_, spool_).Read(room_);
    if (std::ranges::count_if(connections_, IsUnintroduced) > kMostUnintroduced) {
      std::ranges::find_if(connections_, IsUnintroduced)->Drop("was one of too many silent peers");
    }
    std::erase_if(connections_, [](const Connection& connection) { return connection.Ended(); });
    return true;
  }

  static bool IsQuiet(const Connection& connection) {
    return Clock::now() - connection.LastExchange() >= kQuiet;
  }

  static bool IsUnintroduced(const Connection& connection) {
    return !connection.Introduced() && !connection.Ended();
  }

  Descriptor listener_;
  const CollectorOptions& options_;
  Spool& spool_;
  std::vector<std::byte> room_;
  std::list<Connection> connections_;
  std::vector<pollfd> polled_;
  Clock::time_point admit_after_;
  ThreadPriority priority_;
};

}  // namespace

std::vector<Descriptor> DrainSockets(Descriptor listener, const Descriptor& stop,
                                     const CollectorOptions& options, Spool& spool) {
  Drain drain(std::move(listener), options, spool);
  drain.ServeUntil(stop);
  return drain.Stop();
}

}  // namespace inferlap::collector
