#include "inferlap/model/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "import/importer.hpp"
#include "import/overruns.hpp"
#include "import/refusal.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/join.hpp"

namespace inferlap {
namespace {

using Importers = std::vector<std::unique_ptr<Importer>>;

// Starts the importer of the format that the user names, or of the first that recognises the input.
// If there is none, it starts every importer that may find a profile in a log.
Importers BeginImporters(const Input& input, const LoadOptions& options) {
  Importers importers;
  std::vector<const InputFormat*> formats;
  if (options.format.empty()) {
    if (const std::string other = RecogniseOtherKind(input); !other.empty()) {
      throw Error(Refusal(input, other));
    }
  }
  for (const InputFormat& format : InputFormats()) {
    const Recognition named = format.name == options.format ? Recognition::kYes : Recognition::kNo;
    const Recognition answer = options.format.empty() ? format.recognise(input) : named;
    if (answer == Recognition::kYes) formats.clear();
    if (answer != Recognition::kNo) formats.push_back(&format);
    if (answer == Recognition::kYes) break;
  }
  if (formats.empty() && !options.format.empty()) {
    throw Error(fmt::format("cannot be read as \"{}\": there is no such format", options.format));
  }
  if (formats.empty()) throw Error(Refusal(input, {}));
  for (const InputFormat* format : formats) importers.push_back(format->begin(input, options));
  return importers;
}

Importers::iterator FirstToFind(Importers& importers) {
  return std::find_if(importers.begin(), importers.end(),
                      [](const auto& importer) { return importer->Found(); });
}

Model FinishImport(const Input& input, Importers& importers) {
  for (const auto& importer : importers) importer->EndInput();
  if (const auto found = FirstToFind(importers); found != importers.end()) {
    return (*found)->Finish();
  }
  for (const auto& importer : importers) {
    if (importer->FoundScraps()) return importer->Finish();
  }
  std::string hint;
  for (const auto& importer : importers) {
    if (hint.empty()) hint = importer->ExplainAbsence();
  }
  throw Error(Refusal(input, hint));
}

// Puts the input's name before an importer's error.
template <typename Work>
auto WithInputName(const Input& input, Work work) {
  try {
    return work();
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("{}: {}", input.Name(), error.what()));
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}", input.Name(), error.what()));
  }
}

}  // namespace

Model Load(Input& input, const LoadOptions& options) {
  Importers importers = WithInputName(input, [&] { return BeginImporters(input, options); });
  for (Bytes chunk = input.Next(); !chunk.empty(); chunk = input.Next()) {
    for (const auto& importer : importers) WithInputName(input, [&] { importer->Feed(chunk); });
    const auto found = FirstToFind(importers);
    if (found != importers.end()) importers.erase(found + 1, importers.end());
  }
  Model model = WithInputName(input, [&] { return FinishImport(input, importers); });
  model.name = input.Name();
  NoteLayersThatOverrun(model);
  for (const Diagnostic& below : input.Diagnostics()) {
    const auto same = [&](const Diagnostic& known) { return known.problem == below.problem; };
    if (std::none_of(model.diagnostics.begin(), model.diagnostics.end(), same)) model.Note(below);
  }
  return model;
}

Model Load(const std::string& path, const LoadOptions& options) {
  Input input = Input::Open(path, {}, Input::Accept::kAnything);
  return Load(input, options);
}

bool HoldsProfile(Input& input) {
  if (IsOwnOutput(AsText(input.Head()))) return false;
  Importers importers;
  const auto any_found = [&] { return FirstToFind(importers) != importers.end(); };
  try {
    importers = BeginImporters(input, {});
    for (Bytes chunk = input.Next(); !chunk.empty() && !any_found(); chunk = input.Next()) {
      for (const auto& importer : importers) importer->Feed(chunk);
    }
    if (any_found()) return true;
    for (const auto& importer : importers) importer->EndInput();
  } catch (const Error&) {
    return any_found();
  }
  return any_found() || std::any_of(importers.begin(), importers.end(),
                                    [](const auto& importer) { return importer->FoundScraps(); });
}

Model JoinReport(Model capture, const Model& report) {
  const Runtime& runtime = *capture.runtime;
  if (report.runtime != &runtime) {
    throw Error(
        fmt::format("{} is from {} and {} from {}, so they cannot be profiles of one process",
                    capture.name, runtime.name, report.name, report.runtime->name));
  }
  if (runtime.join == nullptr) {
    throw Error(fmt::format("{} cannot be joined to {}: {} writes only one profile for a process",
                            report.name, capture.name, runtime.name));
  }
  return runtime.join(std::move(capture), report);
}

}  // namespace inferlap
