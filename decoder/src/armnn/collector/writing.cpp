#include "armnn/collector/writing.hpp"

#include <exception>
#include <map>
#include <utility>

#include "inferlap/decoder/error.hpp"

namespace inferlap::collector {
namespace {

// Counts inferences as they are declared, in constant memory, for a display of progress.
class InferenceTally : RecordSink {
 public:
  std::uint64_t CountIn(Bytes bytes) {
    try {
      if (!past_limit_) reader_.Feed(bytes);
    } catch (const LimitError&) {
      past_limit_ = true;  // The recording goes on; only the count stops.
    }
    return std::exchange(count_, 0);
  }

 private:
  void OnLabel(const Label& label) override {
    if (label.text == wire::LabelOf(wire::Word::kType).text) type_ = label.guid;
    if (label.text == wire::LabelOf(wire::Word::kInference).text) inference_ = label.guid;
  }

  // The attribute tells a type from a layer that is named "inference". Arm NN 20.02 has none.
  void OnRelationship(const Relationship& link) override {
    if (link.kind == LinkKind::kLabel && link.tail == inference_ &&
        (link.attribute == type_ || link.attribute == 0)) {
      ++count_;
    }
  }

  CaptureReader reader_{*this};
  Guid type_ = wire::LabelOf(wire::Word::kType).guid;
  Guid inference_ = wire::LabelOf(wire::Word::kInference).guid;
  std::uint64_t count_ = 0;
  bool past_limit_ = false;
};

struct OpenStream {
  std::unique_ptr<CaptureOutput> output;
  InferenceTally tally;
};

}  // namespace

void WriteSpool(Spool& spool, const Collector::OpenOutput& open) {
  std::map<std::uint64_t, OpenStream> streams;
  while (const std::optional<Parcel> parcel = spool.Take()) {
    OpenStream& stream = streams[parcel->stream];
    std::uint64_t written = 0;
    std::uint64_t inferences = 0;
    try {
      if (parcel->opens) stream.output = open(*parcel->opens);
      if (stream.output && !parcel->bytes.empty()) {
        stream.output->Write(parcel->bytes);
        written = parcel->bytes.size();
        inferences = stream.tally.CountIn(parcel->bytes);
      }
      if (stream.output && parcel->closes) stream.output->Close();
    } catch (const std::exception& error) {
      stream.output.reset();
      spool.Fail(error.what());
    }
    if (parcel->closes) streams.erase(parcel->stream);
    spool.Release(*parcel, written, inferences);
  }
}

}  // namespace inferlap::collector
