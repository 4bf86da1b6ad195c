// From the files that a command names to a model, with progress and warnings on the way.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/selection.hpp"

namespace inferlap::cli {

using Paths = std::vector<std::string>;

struct Reading {
  Limits limits;
  LoadOptions options;
};

// The runs of one build.
struct RunFiles {
  Paths profiles;
  Paths reports;  // None, or one to join to each profile.
};

struct ModelArguments {
  RunFiles runs;
  std::string model_file;
  Selection selection;
  std::optional<std::uint32_t> warmup;
  bool strict = false;
  Reading reading;

  [[nodiscard]] Paths Files() const;
};

// All of them in one list. Throws Error if more than one is standard input.
Paths AllInputs(std::initializer_list<Paths> lists);
// Throws Error unless `option` gave no `files`, or one for each profile.
void RequireOneForEach(const Paths& files, const Paths& profiles, std::string_view option);

// Reads one input, with a progress bar on a terminal.
Model LoadFile(const std::string& path, const Reading& reading = {});
// Reads the profile at that position, joins its report, and passes it to AcceptProfile.
Model LoadRun(const RunFiles& runs, std::size_t position, const Reading& reading);
// Reads, joins, selects and pools.
Model LoadModel(const ModelArguments& arguments);

// Warns of the model's problems. Throws Error if it is only of use when joined to another profile.
void AcceptProfile(const Model& model);
void WarnOfDiagnostics(const Model& model);

}  // namespace inferlap::cli
