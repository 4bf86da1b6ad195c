// Tests a graph with GoogleTest. Only code that includes this header needs GoogleTest.
//
//   TestEngine engine(graph);
//   engine.AddInput({1, 2, 3, 4});
//   engine.AddExpectedOutput({1}, {2.5F});
//   ASSERT_TRUE(engine.Infer());
//   EXPECT_TRUE(engine.Compare(Tolerance::MantissaBits(2)));
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <utility>
#include <vector>

#include "inferlap/decoder/error.hpp"
#include "inferlap/runtime/compare.hpp"
#include "inferlap/runtime/interpreter.hpp"

namespace inferlap::runtime {

class TestEngine {
 public:
  explicit TestEngine(Graph graph, Shapes shapes = Shapes::kStatic)
      : interpreter_(std::move(graph), {.shapes = shapes}) {}

  // Inputs follow the graph's Input layers, which give all that is left out here.
  void AddInput(const std::vector<float>& values) { AddInput(NextInput().shape, values); }
  void AddInput(const Shape& shape, const std::vector<float>& values) {
    TensorInfo info = NextInput();
    info.shape = shape;
    AddInputTensor(Tensor(info, values));
  }
  void AddInputTensor(Tensor tensor) { inputs_.push_back(std::move(tensor)); }

  // Outputs follow the graph's Output layers. Plain values are float32, of any layout.
  void AddExpectedOutput(const Shape& shape, const std::vector<float>& values) {
    AddExpectedOutput(Tensor({shape}, values));
  }
  void AddExpectedOutput(Tensor tensor) { expected_.push_back(std::move(tensor)); }

  [[nodiscard]] ::testing::AssertionResult Infer() {
    outputs_.reset();
    try {
      outputs_ = interpreter_.Run(std::vector<ConstTensorView>(inputs_.begin(), inputs_.end()));
    } catch (const Error& error) {
      return ::testing::AssertionFailure() << error.what();
    }
    return ::testing::AssertionSuccess();
  }

  // A failure names the output and its first wrong element.
  [[nodiscard]] ::testing::AssertionResult Compare(
      Tolerance tolerance = Tolerance::MantissaBits(2)) const {
    if (!outputs_) return ::testing::AssertionFailure() << "nothing was inferred";
    if (outputs_->size() != expected_.size()) {
      return ::testing::AssertionFailure()
             << "expected " << expected_.size() << " outputs, but got " << outputs_->size();
    }
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      if (const auto difference = FindDifference((*outputs_)[i], expected_[i], tolerance)) {
        return ::testing::AssertionFailure() << "output " << i << ": " << *difference;
      }
    }
    return ::testing::AssertionSuccess();
  }

  // Forgets inputs, expectations and results, and keeps the graph.
  void Reset() {
    inputs_.clear();
    expected_.clear();
    outputs_.reset();
  }

 private:
  [[nodiscard]] TensorInfo NextInput() const {
    const std::vector<TensorInfo> declared = interpreter_.Inputs();
    if (inputs_.size() >= declared.size()) throw Error("the graph has no further input");
    return declared[inputs_.size()];
  }

  Interpreter interpreter_;
  std::vector<Tensor> inputs_;
  std::vector<Tensor> expected_;
  std::optional<std::vector<ConstTensorView>> outputs_;
};

}  // namespace inferlap::runtime
