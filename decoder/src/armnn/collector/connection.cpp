#include "armnn/collector/connection.hpp"

#include <fmt/format.h>

#include <utility>

namespace inferlap::collector {

Connection::Connection(Descriptor socket, std::uint32_t pid, const CollectorOptions& options,
                       Spool& spool)
    : socket_(std::move(socket)),
      pid_(pid),
      spool_(spool),
      dialogue_(options),
      introduction_due_(Clock::now() + options.patience) {}

std::size_t Connection::Read(std::span<std::byte> room) {
  const std::optional<Bytes> chunk = Receive(socket_, room);
  if (!chunk) End();
  if (!chunk || chunk->empty()) return 0;

  last_exchange_ = Clock::now();
  Keep(dialogue_.Hear(*chunk, last_exchange_));
  if (const auto warning = dialogue_.TakeWarning()) spool_.Warn(Name() + " " + *warning);
  if (dialogue_.Broken()) {
    Drop(Introduced() ? "began to send garbage" : "sent something that is no profiling stream");
  } else {
    Reply();
  }
  return chunk->size();
}

void Connection::Tick() {
  if (Ended() || !NeedsTicks()) return;
  const Clock::time_point now = Clock::now();
  if (!Introduced() && now >= introduction_due_) {
    Drop("sent no stream metadata in time");
    return;
  }
  dialogue_.Tick(now);
  Reply();
}

void Connection::TurnOffReporting() {
  last_exchange_ = Clock::now();
  dialogue_.TurnOffReporting();
  Reply();
}

void Connection::HangUp(std::span<std::byte> room) {
  RefuseMore(socket_);
  while (!Ended()) {
    if (Read(room) == 0) End();
  }
}

void Connection::Drop(std::string_view did) {
  spool_.Warn(fmt::format("{} {} and was dropped", Name(), did));
  End();
}

void Connection::Keep(Bytes bytes) {
  if (stream_) {
    spool_.Append(*stream_, bytes);
    return;
  }
  held_.insert(held_.end(), bytes.begin(), bytes.end());
  if (const std::optional<Metadata>& metadata = dialogue_.Introduction()) {
    stream_ =
        spool_.Open({.pid = pid_, .process = metadata->process, .software = metadata->software},
                    std::exchange(held_, {}));
  }
}

void Connection::Reply() { Send(socket_, dialogue_.TakeReplies()); }

Descriptor Connection::Release() {
  if (stream_ && !Ended()) spool_.Close(*stream_);
  return std::move(socket_);
}

std::string Connection::Name() const { return fmt::format("process {}", pid_); }

}  // namespace inferlap::collector
