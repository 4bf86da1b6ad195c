// Reads an ETDump through FlatBuffers' verifier, one table at a time, so that damage loses little.
#include <flatbuffers/flatbuffers.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "inferlap/decoder/error.hpp"
#include "inferlap/decoder/executorch/etdump.hpp"
#include "tables/readers.hpp"

namespace inferlap::executorch {
namespace {

using flatbuffers::Table;
using flatbuffers::uoffset_t;
using flatbuffers::voffset_t;
using Tables = flatbuffers::Vector<uoffset_t>;

constexpr std::string_view kIdentifier = "ED00";
constexpr std::size_t kWord = sizeof(uoffset_t);

constexpr voffset_t FieldAt(int position) { return static_cast<voffset_t>(4 + 2 * position); }
constexpr voffset_t kDumpBlocks = FieldAt(1);
constexpr voffset_t kBlockName = FieldAt(0);
constexpr voffset_t kBlockEvents = FieldAt(3);
constexpr voffset_t kEventOfProfile = FieldAt(0);
constexpr voffset_t kName = FieldAt(0);
constexpr voffset_t kChain = FieldAt(1);
constexpr voffset_t kInstruction = FieldAt(2);
constexpr voffset_t kDelegateNumber = FieldAt(3);
constexpr voffset_t kDelegateName = FieldAt(4);
constexpr voffset_t kStart = FieldAt(6);
constexpr voffset_t kEnd = FieldAt(7);

// The runtime puts the size first. A tool that wrote the buffer again may not have.
std::optional<std::size_t> PositionOfRoot(std::string_view content) {
  for (const std::size_t root : {kWord, std::size_t{0}}) {
    if (content.size() > root + kWord && content.substr(root + kWord).starts_with(kIdentifier)) {
      return root;
    }
  }
  return std::nullopt;
}

// Follows offsets. Each function returns nothing for a field that is absent or damaged. Damage is
// remembered until TakeFault is called.
class CheckedBuffer {
 public:
  explicit CheckedBuffer(std::string_view content)
      : start_(reinterpret_cast<const std::uint8_t*>(content.data())),
        verifier_(start_, content.size(), 2, FLATBUFFERS_MAX_BUFFER_SIZE) {}

  [[nodiscard]] std::size_t OffsetOf(const void* part) const {
    return static_cast<const std::uint8_t*>(part) - start_;
  }
  bool TakeFault() { return std::exchange(has_fault_, false); }

  const Table* TableFrom(std::size_t position) {
    const std::size_t distance = verifier_.VerifyOffset(position);
    if (!Check(distance != 0)) return nullptr;
    const auto* table = reinterpret_cast<const Table*>(start_ + position + distance);
    // Tables are checked one by one, so the verifier's count of depth and of tables starts anew.
    flatbuffers::Verifier verifier = verifier_;
    return Check(table->VerifyTableStart(verifier)) ? table : nullptr;
  }
  const Table* TableIn(const Table& table, voffset_t field) {
    const voffset_t at = table.GetOptionalFieldOffset(field);
    return at == 0 ? nullptr : TableFrom(OffsetOf(&table) + at);
  }
  const Table* TableIn(const Tables& tables, uoffset_t index) {
    return TableFrom(OffsetOf(tables.data() + index));
  }
  const Tables* TablesIn(const Table& table, voffset_t field) {
    if (!Check(table.VerifyOffset(verifier_, field))) return nullptr;
    const auto* tables = table.GetPointer<const Tables*>(field);
    return Check(verifier_.VerifyVector(tables)) ? tables : nullptr;
  }
  std::string_view TextIn(const Table& table, voffset_t field) {
    if (!Check(table.VerifyOffset(verifier_, field))) return {};
    const auto* text = table.GetPointer<const flatbuffers::String*>(field);
    if (text == nullptr || !Check(verifier_.VerifyString(text))) return {};
    return {text->c_str(), text->size()};
  }
  template <typename Number>
  Number NumberIn(const Table& table, voffset_t field, Number absent) {
    const bool is_sound = Check(table.VerifyField<Number>(verifier_, field, sizeof(Number)));
    return is_sound ? table.GetField<Number>(field, absent) : absent;
  }

 private:
  bool Check(bool is_sound) {
    has_fault_ = has_fault_ || !is_sound;
    return is_sound;
  }

  const std::uint8_t* start_;
  flatbuffers::Verifier verifier_;
  bool has_fault_ = false;
};

class DumpReader final : public tables::WholeReader {
 public:
  DumpReader(Dump& dump, const Limits& limits) : WholeReader(dump, limits), dump_(dump) {}

 private:
  void Read(std::string content) override {
    if (content.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) {
      throw LimitError("it is larger than the limit of 2 GiB that every FlatBuffer has");
    }
    dump_.content = std::move(content);
    const std::size_t size = dump_.content.size();
    const std::optional<std::size_t> root = PositionOfRoot(dump_.content);
    if (!root) return Note(Problem::kDamagedProfile, 0, "bytes 8 to 11 are not \"ED00\"");
    const std::uint64_t stated = flatbuffers::ReadScalar<uoffset_t>(dump_.content.data()) + kWord;
    is_cut_ = *root > 0 && stated > size;
    if (is_cut_) {
      Note(Problem::kCutOff, size, fmt::format("it has {} of its {} bytes", size, stated));
    }
    // Offsets may share a target, which would make a small file endless.
    visits_left_ = size / kWord;
    CheckedBuffer buffer(dump_.content);
    const Table* const table = buffer.TableFrom(*root);
    const Tables* const blocks = table == nullptr ? nullptr : buffer.TablesIn(*table, kDumpBlocks);
    NoteFault(buffer, *root, "the list of blocks");
    for (uoffset_t i = 0; blocks != nullptr && i < blocks->size() && Visit(); ++i) {
      if (const Table* block = buffer.TableIn(*blocks, i)) ReadBlock(buffer, *block);
      NoteFault(buffer, buffer.OffsetOf(blocks->data() + i), "a block");
    }
  }

  void ReadBlock(CheckedBuffer& buffer, const Table& table) {
    Charge(sizeof(Block));
    Block& block =
        dump_.blocks.emplace_back(Block{buffer.OffsetOf(&table), buffer.TextIn(table, kBlockName)});
    const Tables* const events = buffer.TablesIn(table, kBlockEvents);
    NoteFault(buffer, block.offset, "a block");
    for (uoffset_t i = 0; events != nullptr && i < events->size() && Visit(); ++i) {
      const Table* event = buffer.TableIn(*events, i);
      // The other kinds of event are allocations, and the values of tensors.
      if (event != nullptr) event = buffer.TableIn(*event, kEventOfProfile);
      const std::optional<ProfileEvent> read =
          event == nullptr ? std::nullopt : std::optional(ReadEvent(buffer, *event));
      if (NoteFault(buffer, buffer.OffsetOf(events->data() + i), "an event") || !read) continue;
      Charge(sizeof(ProfileEvent) + read->name.size() + read->delegate_name.size());
      block.events.push_back(*read);
    }
  }

  ProfileEvent ReadEvent(CheckedBuffer& buffer, const Table& table) {
    const auto number = buffer.NumberIn<std::int32_t>(table, kDelegateNumber, -1);
    const ProfileEvent event{buffer.OffsetOf(&table),
                             buffer.TextIn(table, kName),
                             buffer.NumberIn<std::int32_t>(table, kChain, 0),
                             buffer.NumberIn<std::int32_t>(table, kInstruction, -1),
                             number == -1 ? std::nullopt : std::optional(number),
                             buffer.TextIn(table, kDelegateName),
                             buffer.NumberIn<std::uint64_t>(table, kStart, 0),
                             buffer.NumberIn<std::uint64_t>(table, kEnd, 0)};
    if (std::max(event.name.size(), event.delegate_name.size()) > GetLimits().label_bytes) {
      throw LimitError(
          fmt::format("the event at offset {} has a name longer than the limit of {} bytes",
                      event.offset, GetLimits().label_bytes));
    }
    return event;
  }

  bool Visit() {
    if (visits_left_ == 0) {
      Note(Problem::kDamagedProfile, 0, "it lists more events than it has room for");
      return false;
    }
    --visits_left_;
    return true;
  }

  bool NoteFault(CheckedBuffer& buffer, std::size_t offset, std::string_view part) {
    const bool has_fault = buffer.TakeFault();
    if (has_fault && !is_cut_) {
      Note(Problem::kDamagedProfile, offset, fmt::format("{} cannot be read", part));
    }
    return has_fault;
  }

  Dump& dump_;
  std::size_t visits_left_ = 0;
  bool is_cut_ = false;
};

}  // namespace

std::unique_ptr<tables::Reader> NewDumpReader(Dump& dump, const Limits& limits) {
  return std::make_unique<DumpReader>(dump, limits);
}

bool BeginsLikeDump(Bytes head) {
  // No text has a NUL among its first bytes, and the root's offset is small.
  const std::string_view start = AsText(head).substr(0, 3 * kWord);
  return PositionOfRoot(start) && start.find('\0') != std::string_view::npos;
}

}  // namespace inferlap::executorch
