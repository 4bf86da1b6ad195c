// What PyTorch's record_shapes writes about an operator's inputs. It writes nothing about outputs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace inferlap::pytorch {

// One argument of an operator.
struct OperatorInput {
  // A tensor has one shape, such as "[1,3,224,224]". A list of tensors has one for each of them.
  std::vector<std::string> shapes;
  std::string type;   // The type of a single tensor's elements, such as "float".
  std::string value;  // It is empty unless the argument is a number, a flag or a list of numbers.
};

// Reads the JSON of an event's "Input Dims", "Input type" and "Concrete Inputs". Any may be empty.
std::vector<OperatorInput> ReadInputs(std::string_view shapes, std::string_view types,
                                      std::string_view values);

}  // namespace inferlap::pytorch
