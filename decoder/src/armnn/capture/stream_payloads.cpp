// The packets that describe a stream: its metadata and its message directory.
#include "armnn/capture/payloads.hpp"

namespace inferlap::capture {

std::optional<Metadata> ParseMetadata(Cursor payload) {
  if (payload.U32() != wire::kMagic) return std::nullopt;
  Metadata metadata;
  metadata.version = payload.U32();
  metadata.max_packet_bytes = payload.U32();
  metadata.pid = payload.U32();
  for (std::string* text :
       {&metadata.info, &metadata.hardware, &metadata.software, &metadata.process}) {
    const std::uint32_t offset = payload.U32();
    Cursor at = payload.At(offset);
    if (offset != 0) *text = at.PlainText();
    if (!at.Ok()) return std::nullopt;
  }
  // The packet version table follows. Older releases fill it with wrong headers.
  return metadata;
}

std::optional<MessageDirectory> ParseMessageDirectory(Cursor payload) {
  MessageDirectory directory;
  directory.stream_version = payload.U8();
  directory.guid_bytes = payload.U8();
  directory.thread_id_bytes = payload.U8();
  for (std::uint32_t left = payload.U32(); left > 0 && payload.Ok(); --left) {
    MessageDeclaration& message = directory.messages.emplace_back();
    message.id = payload.U32();
    message.name = payload.String();
    message.display_name = payload.String();
    message.argument_types = payload.String();
    if (left > 1) {
      message.argument_names = payload.String();
    } else {
      // Arm NN gives this packet a length that is four bytes short, which cuts its last string.
      payload.U32();
      message.argument_names = payload.PlainText();
    }
  }
  const bool readable = directory.guid_bytes == 8 &&
                        (directory.thread_id_bytes == 4 || directory.thread_id_bytes == 8);
  if (!payload.Ok() || !readable) return std::nullopt;
  return directory;
}

}  // namespace inferlap::capture
