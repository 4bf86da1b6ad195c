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
// A record of its own.
void PrintRun(RecordWriter& out, const RunFacts& facts);

// Throws Error if the records gave no network.
Model FinishTables(TableBuilder builder, const Records& records, RecordWriter* out);

// The namespace of `Profile` has Print(profile, out) and Fill(profile, options, builder).
template <typename Profile>
class TableImporter final : public Importer {
 public:
  using NewReader = std::unique_ptr<Reader> (*)(Profile&, const Limits&);

  TableImporter(const Runtime& runtime, NewReader new_reader, const Input& input,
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

inline Recognition YesIf(bool is_sure) { return is_sure ? Recognition::kYes : Recognition::kNo; }

inline bool Mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Only XNNPACK gives the layout in a kernel's name, as in "Convolution (NHWC, F32) IGEMM".
inline bool IsKernelOfXnnpack(std::string_view name) {
  return Mentions(name, " (NC") || Mentions(name, " (NHWC") || Mentions(name, " (ND");
}

// `text` without the digits at its end.
inline std::string_view WithoutNumber(std::string_view text) {
  return text.substr(0, text.find_last_not_of("0123456789") + 1);
}

}  // namespace inferlap::tables
