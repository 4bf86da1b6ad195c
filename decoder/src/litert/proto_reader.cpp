// Reads the file that --op_profiling_output_mode=proto writes.
#include <protozero/pbf_reader.hpp>

#include "inferlap/decoder/litert/profile.hpp"
#include "litert/message.hpp"
#include "tables/readers.hpp"

namespace inferlap::litert {
namespace {

using protozero::pbf_reader;

constexpr std::uint32_t NestedField(std::uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::length_delimited);
}
constexpr std::uint32_t NumberField(std::uint32_t number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::varint);
}

void ReadTimes(pbf_reader times, Row& row) {
  while (times.next()) {
    const auto field = static_cast<TimeField>(std::min(times.tag(), 255U));
    if (times.wire_type() == protozero::pbf_wire_type::varint) {
      SetTimeField(row, field, static_cast<double>(times.get_int64()));
    } else if (times.wire_type() == protozero::pbf_wire_type::fixed32) {
      SetTimeField(row, field, times.get_float());
    } else {
      times.skip();
    }
  }
}

class ProtoReader final : public tables::WholeReader {
 public:
  ProtoReader(Profile& profile, const Limits& limits)
      : WholeReader(profile, limits), profile_(profile) {}

 private:
  void Read(std::string content) override {
    start_ = content.data();
    Benchmark& benchmark = profile_.benchmarks.emplace_back(Benchmark{.has_runs_title = true});
    try {
      for (pbf_reader message(content); message.next();) {
        switch (message.tag_and_type()) {
          case NestedField(2):
            ReadSection(Enter(message), benchmark.initialisation);
            break;
          case NestedField(3):
            ReadSection(Enter(message), benchmark.runs);
            break;
          default:
            message.skip();
        }
      }
    } catch (const protozero::exception&) {
      if (!cut_)
        Note(Problem::kDamagedProfile, reached_, "the message cannot be read from there on");
    }
    if (cut_) Note(Problem::kCutOff, content.size(), "it ends in the middle of the message");
  }

  // The field's message, or as much of it as is there.
  pbf_reader Enter(pbf_reader& outer) {
    const char* at = outer.data().data();
    const char* const end = at + outer.length();
    reached_ = at - start_;
    const std::uint64_t length = protozero::decode_varint(&at, end);
    const auto rest = static_cast<std::size_t>(end - at);
    if (length <= rest) return outer.get_message();
    cut_ = true;
    outer = {};
    return {at, rest};
  }

  void ReadSection(pbf_reader section, std::vector<Block>& blocks) {
    while (section.next()) {
      const bool is_graph = section.tag_and_type() == NestedField(1);
      if (!is_graph && section.tag_and_type() != NestedField(2)) {
        section.skip();
        continue;
      }
      const pbf_reader message = Enter(section);
      ChargeRow(sizeof(Block));
      blocks.push_back(
          {reached_, is_graph ? BlockKind::kPrimaryGraph : BlockKind::kDelegateInternal});
      ReadBlock(message, NestedField(is_graph ? 3 : 2), blocks.back());
    }
  }

  void ReadBlock(pbf_reader message, std::uint32_t row_field, Block& block) {
    while (message.next()) {
      if (message.tag_and_type() == row_field) {
        reached_ = message.data().data() - start_;
        ReadRow(message.get_message(), block);
      } else if (message.tag_and_type() == NestedField(1)) {
        block.name = message.get_string();
      } else if (message.tag_and_type() == NumberField(2)) {
        block.index = message.get_uint32();
        if (block.index > 0) block.kind = BlockKind::kSubgraph;
      } else {
        message.skip();
      }
    }
  }

  void ReadRow(pbf_reader message, Block& block) {
    Row row{.offset = reached_};
    ChargeRow(sizeof(Row) + message.length());
    while (message.next()) {
      switch (message.tag_and_type()) {
        case NestedField(1):
          row.type = message.get_string();
          break;
        case NestedField(2):
          ReadTimes(message.get_message(), row);
          break;
        case NumberField(4):
          row.times_called = message.get_uint32();
          break;
        case NestedField(5):
          row.name = message.get_string();
          break;
        case NumberField(6):
          row.run_order = message.get_uint64();
          break;
        default:
          message.skip();
      }
    }
    if (CompleteRow(row)) {
      block.rows.push_back(std::move(row));
    } else {
      Note(Problem::kDamagedProfile, row.offset, "a row has no time");
    }
  }

  Profile& profile_;
  const char* start_ = nullptr;
  std::uint64_t reached_ = 0;
  bool cut_ = false;
};

}  // namespace

std::unique_ptr<tables::Reader> NewProtoReader(Profile& profile, const Limits& limits) {
  return std::make_unique<ProtoReader>(profile, limits);
}

bool BeginsLikeProto(Bytes head) {
  // The tags of the initialisation and of the measured runs.
  if (!AsText(head).starts_with('\x12') && !AsText(head).starts_with('\x1A')) return false;
  Profile profile;
  ProtoReader reader(profile, {});
  reader.Feed(head);
  reader.Finish();
  const auto begins_with_row = [](const std::vector<Block>& blocks) {
    return !blocks.empty() && !blocks[0].rows.empty() && !blocks[0].rows[0].type.empty();
  };
  const Benchmark& benchmark = profile.benchmarks.front();
  return begins_with_row(benchmark.initialisation) || begins_with_row(benchmark.runs);
}

}  // namespace inferlap::litert
