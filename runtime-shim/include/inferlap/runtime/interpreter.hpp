// Runs a graph with the reference workloads, and can record its timeline.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "inferlap/runtime/graph.hpp"
#include "inferlap/runtime/tensor.hpp"
#include "inferlap/writer/timeline_writer.hpp"

namespace inferlap::runtime {

inline constexpr std::string_view kBackend = "CpuRef";
inline constexpr std::uint64_t kDefaultMaxTensorBytes = std::uint64_t{1} << 30;

enum class Shapes : std::uint8_t {
  kStatic,   // Inferred once, from the Input layers.
  kDynamic,  // Inferred in each run, from its inputs. Declared shapes are ignored.
};

struct InterpreterOptions {
  Shapes shapes = Shapes::kStatic;
  // For all weights and layers' outputs together. More throws LimitError.
  std::uint64_t max_tensor_bytes = kDefaultMaxTensorBytes;
  writer::TimelineWriter* timeline = nullptr;  // Must outlive the interpreter.
};

// One thread at a time may use an interpreter. Errors are of type Error, and name the layer.
class Interpreter {
 public:
  explicit Interpreter(Graph graph, const InterpreterOptions& options = {});
  Interpreter(Interpreter&&) noexcept;
  Interpreter& operator=(Interpreter&&) noexcept;
  ~Interpreter();

  // As the Input layers declare them.
  [[nodiscard]] std::vector<TensorInfo> Inputs() const;
  // What counts towards max_tensor_bytes now.
  [[nodiscard]] std::uint64_t TensorBytes() const;

  // Takes a tensor for each Input layer, and gives one for each Output layer. They are valid until
  // the next run.
  std::vector<ConstTensorView> Run(Operands inputs);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace inferlap::runtime
