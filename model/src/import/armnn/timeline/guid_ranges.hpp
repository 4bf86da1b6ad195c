// Which GUIDs a stream has used. They count up, so a missing range shows that packets were lost.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "inferlap/decoder/armnn/records.hpp"

namespace inferlap::timeline {

// The facts that explain the gaps around a network's declaration.
struct NetworkGuids {
  std::vector<Guid> declarations;  // The link that gives its type, each time that it was sent.
  Guid lowest_layer = std::numeric_limits<Guid>::max();
  std::uint64_t layers = 0;
  bool declared_on_loading = false;
};

struct Gap {
  Guid first = 0;
  std::uint64_t size = 0;
  std::uint32_t packet = 0;  // In which the GUID after it appeared.
};

class GuidRanges {
 public:
  // An entity may be declared long after its GUID was drawn. Links and events are sent at once.
  void AddEntity(Guid guid, std::uint32_t packet) {
    if (guid != open_.end) [[unlikely]] {
      Open(guid, packet);
    }
    ++open_.end;
  }

  void AddLink(Guid guid, std::uint32_t packet) {
    AddEntity(guid, packet);
    open_.first_link = std::min(open_.first_link, guid);
  }

  // Links and events whose GUIDs follow straight on from the last that was added.
  void AddFollowingLinks(std::uint64_t count) {
    open_.first_link = std::min(open_.first_link, open_.end);
    open_.end += count;
  }

  // A message directory is sent when reporting is turned on.
  void MarkDirectory(std::uint32_t packet) {
    ++directories_;
    Open(open_.end, packet);
  }

  // Where some of `guids`, which are sorted, fill a whole gap, marks them as used. Returns those.
  std::vector<Guid> CloseGapsWith(std::span<const Guid> guids);

  // The gaps that nothing but loss explains.
  std::vector<Gap> Losses(const std::vector<NetworkGuids>& networks);

  [[nodiscard]] std::size_t Bytes() const { return ranges_.size() * sizeof(Range); }

 private:
  static constexpr Guid kNoLink = std::numeric_limits<Guid>::max();

  struct Range {
    Guid first = 0;
    Guid end = 0;
    Guid first_link = kNoLink;
    std::uint32_t packet = 0;
    std::uint32_t directories_at_first = 0;
    std::uint32_t directories_at_end = 0;
  };

  void Open(Guid guid, std::uint32_t packet);
  void Merge();

  Range open_;
  std::vector<Range> ranges_;
  std::size_t merged_ = 0;
  std::uint32_t directories_ = 0;
};

}  // namespace inferlap::timeline
