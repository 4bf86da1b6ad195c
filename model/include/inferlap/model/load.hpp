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
  RecordWriter* records = nullptr;         // Receives each record as it is read.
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
  Recognition (*recognise)(const Input& input);  // It looks only at Input::Head.
  std::unique_ptr<Importer> (*begin)(const Input& input, const LoadOptions& options);
};

// If an input fits several formats, the first of them is used.
std::span<const InputFormat> InputFormats();

// Damage is reported in Model::diagnostics. Throws Error, naming the input, if nothing can be read.
Model Load(Input& input, const LoadOptions& options = {});
Model Load(const std::string& path, const LoadOptions& options = {});

// Whether the input is a profile that a runtime wrote, even a damaged one. It reads no further than
// it must to tell.
bool HoldsProfile(Input& input);

}  // namespace inferlap
