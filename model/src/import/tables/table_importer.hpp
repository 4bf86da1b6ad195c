// The importer of a format whose reader keeps its records until the input ends.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "import/importer.hpp"
#include "import/tables/table_builder.hpp"

namespace inferlap::tables {

// These add fields to a dump's record. What the input does not give is left out.
void PrintTime(RecordWriter& out, std::string_view key, std::optional<double> time);
void PrintStatistics(RecordWriter& out, const Statistics& series);
// This writes whole records: one for the benchmark, and one for each setting and start-up phase.
void PrintBenchmark(RecordWriter& out, const RunFacts& facts);

// Throws Error if the records gave no network.
Model FinishTables(TableBuilder builder, const Records& records, RecordWriter* out);

// The namespace of `Profile` must have Print(profile, out), which writes the records for `dump`,
// and Fill(profile, options, builder), which turns them into a model.
template <typename Profile>
class TableImporter final : public Importer {
 public:
  TableImporter(const Runtime& runtime,
                std::unique_ptr<Reader> (*new_reader)(Profile&, const Limits&), const Input& input,
                LoadOptions options)
      : options_(std::move(options)),
        builder_(runtime, input.GetLimits()),
        reader_(new_reader(profile_, input.GetLimits())) {}

  void Feed(Bytes chunk) override { reader_->Feed(chunk); }
  void EndInput() override { reader_->Finish(); }
  [[nodiscard]] bool Found() const override { return profile_.found; }
  [[nodiscard]] std::string ExplainAbsence() const override { return profile_.absence; }

  Model Finish() override {
    if (options_.records != nullptr) Print(profile_, *options_.records);
    Fill(profile_, options_, builder_);
    return FinishTables(std::move(builder_), profile_, options_.records);
  }

 private:
  LoadOptions options_;
  TableBuilder builder_;
  Profile profile_;
  std::unique_ptr<Reader> reader_;
};

template <const Runtime& kOwner, auto kNewReader>
std::unique_ptr<Importer> BeginTable(const Input& input, const LoadOptions& options) {
  using Deduced = decltype(TableImporter(kOwner, kNewReader, input, options));
  return std::make_unique<Deduced>(kOwner, kNewReader, input, options);
}

// The row of InputFormats for a table that may be anywhere in a log.
template <const Runtime& kOwner, auto kNewReader>
constexpr InputFormat TableInLog(std::string_view name) {
  return {name, &kOwner, AnyLog, BeginTable<kOwner, kNewReader>};
}

// The row of InputFormats for a file that can be recognised by its first bytes.
template <const Runtime& kOwner, auto kNewReader, bool (*kBeginsLike)(Bytes)>
constexpr InputFormat TableFile(std::string_view name) {
  return {name, &kOwner, [](const Input& input) { return YesIf(kBeginsLike(input.Head())); },
          BeginTable<kOwner, kNewReader>};
}

}  // namespace inferlap::tables
