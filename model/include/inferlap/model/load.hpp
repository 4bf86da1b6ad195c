// Reads a whole input, of any format, into a model.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "inferlap/decoder/input.hpp"
#include "inferlap/decoder/record_writer.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

struct LoadOptions {
  bool keep_records = false;  // See BuildOptions.
  std::string format;         // The name of an InputFormat. By default the content tells.
  std::string inference;      // In a trace, the name of the slice that is one inference.
  std::optional<double> ticks_per_second;  // Where a profile counts ticks of an unstated length.
  RecordWriter* records = nullptr;         // Is shown each record as it is read.
};

class Importer;

enum class Recognition : std::uint8_t {
  kNo,
  kPerhaps,  // It is a log, so the profile may come anywhere in it.
  kYes,
};

struct InputFormat {
  std::string_view name;
  const Runtime* runtime;
  Recognition (*recognise)(const Input& input);  // From Input::Head alone.
  std::unique_ptr<Importer> (*begin)(const Input& input, const LoadOptions& options);
};

// Where an input fits several, the first is taken.
std::span<const InputFormat> InputFormats();

// Damage ends in Model::diagnostics. Throws Error, naming the input, if nothing can be read.
Model Load(Input& input, const LoadOptions& options = {});
Model Load(const std::string& path, const LoadOptions& options = {});

// Whether a runtime wrote it, damaged or not. It reads no further than it must to tell.
bool HoldsProfile(Input& input);

}  // namespace inferlap
