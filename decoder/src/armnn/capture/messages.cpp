#include "armnn/capture/messages.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace inferlap::capture {
namespace {

Dialect ArmnnDialect(bool current, std::uint8_t thread_id_bytes) {
  return Dialect({.guid_bytes = 8,
                  .thread_id_bytes = thread_id_bytes,
                  .messages = {
                      {0, "declareLabel", "", "ps"},
                      {1, "declareEntity", "", "p"},
                      {2, "declareEventClass", "", current ? "pp" : "p"},
                      {3, "declareRelationship", "", current ? "Ipppp" : "Ippp"},
                      {4, "declareEvent", "", "@tp"},
                  }});
}

// Says whether the bytes are a run, and the sink took it.
//
// They are little-endian, and in the usual dialect. Knowing their size lets the compiler drop the
// cursor's checks, and `differs` gathers the comparisons so that there is one branch.
bool DeliverRecordRun(std::span<const std::byte, RecordRun::kWireBytes> bytes, RecordSink& sink) {
  Cursor in(bytes, std::endian::little);
  if (in.U32() != static_cast<std::uint32_t>(wire::MessageId::kEntity)) return false;
  const Guid entity = in.U64();
  Guid guid = entity;
  std::uint64_t differs = entity > wire::kFirstStaticGuid - RecordRun::kRecords ? 1 : 0;
  const auto begin_link = [&](LinkKind kind) {
    differs |= in.U32() ^ static_cast<std::uint32_t>(wire::MessageId::kRelationship);
    differs |= in.U32() ^ static_cast<std::uint32_t>(kind);
    differs |= in.U64() ^ ++guid;
  };
  const auto read_owner = [&] {
    begin_link(LinkKind::kRetention);
    const Guid head = in.U64();
    differs |= in.U64() ^ entity;
    return RecordRun::Owner{head, in.U64()};
  };
  const auto read_mark = [&](std::uint32_t& thread) {
    differs |= in.U32() ^ static_cast<std::uint32_t>(wire::MessageId::kEvent);
    const std::uint64_t time = in.U64();
    thread = in.U32();
    const Guid event = ++guid;
    differs |= in.U64() ^ event;
    begin_link(LinkKind::kExecution);
    differs |= in.U64() ^ entity;
    differs |= in.U64() ^ event;
    return RecordRun::Mark{time, in.U64()};
  };
  begin_link(LinkKind::kLabel);
  differs |= in.U64() ^ entity;
  const Guid value = in.U64();
  const Guid key = in.U64();
  const std::array owners{read_owner(), read_owner()};
  if (differs != 0) return false;
  std::uint32_t thread = 0;
  std::uint32_t end_thread = 0;
  const RecordRun run{entity, value, key, owners, {read_mark(thread), read_mark(end_thread)},
                      thread};
  return differs == 0 && end_thread == thread && sink.OnRecordRun(run);
}

// The bytes were read on another core, and are slow to come from its cache. A prefetch past their
// end is harmless.
void Prefetch(const std::byte* run) {
  constexpr std::uintptr_t kAhead = 1024;
  constexpr std::uintptr_t kLineBytes = 64;
  for (std::uintptr_t at = kAhead; at < kAhead + RecordRun::kWireBytes; at += kLineBytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(run) + at));
  }
}

}  // namespace

Dialect::Dialect(const MessageDirectory& directory)
    : long_thread_ids_(directory.thread_id_bytes == 8) {
  for (const MessageDeclaration& declaration : directory.messages) {
    declarations_[declaration.id] = declaration;
    if (declaration.id < shapes_.size()) shapes_[declaration.id] = ShapeOf(declaration);
  }
  usual_ = !long_thread_ids_ && shapes_[1] == Shape::kEntity &&
           shapes_[3] == Shape::kRelationship && shapes_[4] == Shape::kEvent;
}

std::span<const Dialect> Dialect::Known() {
  static const std::array dialects{ArmnnDialect(true, 4), ArmnnDialect(true, 8),
                                   ArmnnDialect(false, 8), ArmnnDialect(false, 4)};
  return dialects;
}

Dialect::Shape Dialect::ShapeOf(const MessageDeclaration& declaration) {
  struct Signature {
    std::string_view name;
    wire::MessageId id;
    std::string_view types;
    Shape shape;
  };
  using wire::MessageId;
  static constexpr auto kSignatures = std::to_array<Signature>({
      {"declareLabel", MessageId::kLabel, "ps", Shape::kLabel},
      {"declareEntity", MessageId::kEntity, "p", Shape::kEntity},
      {"declareEventClass", MessageId::kEventClass, "pp", Shape::kEventClass},
      {"declareEventClass", MessageId::kEventClass, "p", Shape::kUnnamedEventClass},
      {"declareRelationship", MessageId::kRelationship, "Ipppp", Shape::kRelationship},
      {"declareRelationship", MessageId::kRelationship, "Ippp", Shape::kPlainRelationship},
      {"declareEvent", MessageId::kEvent, "@tp", Shape::kEvent},
  });
  // The name decides. The usual id stands in for a name that is damaged.
  Shape by_id = Shape::kOther;
  for (const Signature& known : kSignatures) {
    if (known.types != declaration.argument_types) continue;
    if (known.name == declaration.name) return known.shape;
    if (static_cast<std::uint32_t>(known.id) == declaration.id) by_id = known.shape;
  }
  return by_id;
}

bool Dialect::DeliverOne(Cursor& payload, RecordSink& sink) const {
  const std::uint32_t id = payload.U32();
  const Shape shape = id < shapes_.size() ? shapes_[id] : Shape::kOther;
  // The commonest first.
  if (shape == Shape::kRelationship || shape == Shape::kPlainRelationship) {
    const Relationship link{static_cast<LinkKind>(payload.U32()), payload.U64(), payload.U64(),
                            payload.U64(), shape == Shape::kRelationship ? payload.U64() : 0};
    if (!payload.Ok() || link.kind > LinkKind::kLabel) return false;
    sink.OnRelationship(link);
  } else if (shape == Shape::kEvent) {
    Event event;
    event.time = payload.U64();
    event.thread = long_thread_ids_ ? payload.U64() : payload.U32();
    event.guid = payload.U64();
    if (payload.Ok()) sink.OnEvent(event);
  } else if (shape == Shape::kEntity) {
    const Entity entity{payload.U64()};
    if (payload.Ok()) sink.OnEntity(entity);
  } else if (shape == Shape::kLabel) {
    const Label label{payload.U64(), payload.String()};
    if (payload.Ok()) sink.OnLabel(label);
  } else if (shape == Shape::kEventClass || shape == Shape::kUnnamedEventClass) {
    const EventClass event_class{payload.U64(), shape == Shape::kEventClass ? payload.U64() : 0};
    if (payload.Ok()) sink.OnEventClass(event_class);
  } else {
    // A copy, so that the loop's own cursor never leaves the registers.
    Cursor rest = payload;
    if (!DeliverOther(id, rest, sink)) return false;
    payload = rest;
  }
  return payload.Ok();
}

[[gnu::noinline]] bool Dialect::DeliverOther(std::uint32_t id, Cursor& payload,
                                             RecordSink& sink) const {
  const auto found = declarations_.find(id);
  if (found == declarations_.end()) return false;
  UnknownMessage message{found->second};
  for (const char type : found->second.argument_types) {
    if (type == 's') {
      payload.String();
    } else if (type == 'i' || type == 'I' || (type == 't' && !long_thread_ids_)) {
      payload.U32();
    } else if (type == 'p') {
      message.guids.push_back(payload.U64());
    } else if (std::string_view("@lLt").find(type) != std::string_view::npos) {
      payload.U64();
    } else {
      payload.Fail();  // 'F' too: no producer has used it, so its size is unconfirmed.
    }
    if (!payload.Ok()) return false;
  }
  if (payload.Ok()) sink.OnUnknownMessage(message);
  return payload.Ok();
}

[[gnu::flatten]] Walk Dialect::Deliver(Cursor payload, RecordSink& sink,
                                       std::size_t& position) const {
  const Cursor whole = payload;
  const bool has_runs = usual_ && payload.Order() == std::endian::little;
  std::size_t last = 0;
  while (payload.Remaining() > 0) {
    const std::size_t start = payload.Position();
    position = start;
    if (has_runs && payload.Remaining() >= RecordRun::kWireBytes &&
        DeliverRecordRun(payload.Rest().first<RecordRun::kWireBytes>(), sink)) {
      constexpr std::size_t kLinkBytes = 40;
      Prefetch(payload.Rest().data());
      payload.Take(RecordRun::kWireBytes);
      last = payload.Position() - kLinkBytes;
      continue;
    }
    if (!DeliverOne(payload, sink)) return Stopped(whole.At(start), last);
    last = start;
  }
  return {Walk::End::kWhole, payload.Position(), last};
}

[[gnu::noinline]] Walk Dialect::Stopped(Cursor message, std::size_t last) const {
  Walk walk{Walk::End::kBroken, message.Position(), last};
  const Bytes rest = message.Rest();
  const auto nonzero =
      std::find_if(rest.begin(), rest.end(), [](std::byte byte) { return byte != std::byte{0}; });
  const std::uint32_t id = message.U32();
  const auto declared = declarations_.find(id);
  if (nonzero == rest.end() && walk.stop > 0) {
    walk.end = Walk::End::kPadded;
  } else if (nonzero == rest.end() || nonzero - rest.begin() >= 16) {
    walk.cause = "a stretch of zeros";
  } else if (!message.Ok()) {
    walk.cause = "a packet that ends inside a message";
  } else if (declared == declarations_.end()) {
    walk.cause = fmt::format("a message with the undeclared id {}", id);
  } else {
    walk.cause = fmt::format("an unreadable {} message", declared->second.name);
  }
  return walk;
}

Walk Dialect::Try(const Cursor& payload) const {
  RecordSink nowhere;
  std::size_t position = 0;
  return Deliver(payload, nowhere, position);
}

}  // namespace inferlap::capture
