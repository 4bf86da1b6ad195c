#include "inferlap/decoder/onnxruntime/tensors.hpp"

#include "chrome/syntax.hpp"
#include "inferlap/decoder/chrome/events.hpp"

namespace inferlap::onnxruntime {

std::vector<Tensor> ReadTensors(std::string_view json) {
  std::vector<Tensor> tensors;
  for (const std::string_view element : chrome::ElementsOf(json)) {
    const std::string object = chrome::WithoutSpace(element);
    const std::size_t end_of_key = object.find("\":[");
    if (!object.starts_with("{\"") || end_of_key == std::string::npos || end_of_key < 2) continue;
    const std::size_t value = end_of_key + 2;
    tensors.push_back(
        {object.substr(2, end_of_key - 2), object.substr(value, object.size() - value - 1)});
  }
  return tensors;
}

}  // namespace inferlap::onnxruntime
