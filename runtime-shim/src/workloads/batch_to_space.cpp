// BatchToSpaceNd: batches become blocks of pixels.
#include <algorithm>

#include "elements.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

Size2d BlockShapeOf(const BatchToSpaceNd& op, Operands inputs) {
  if (op.block_shape) return *op.block_shape;
  const ConstTensorView& tensor = inputs[1];
  if (tensor.info != TensorInfo{{2}, DataType::kInt32}) {
    Refuse("expected a block shape of [2] int32, but got {}", tensor.info);
  }
  if (tensor.bytes.empty()) {
    Refuse("the block shape decides the output's, so it must be a Constant or shapes dynamic");
  }
  const double height = tensor.At(0);
  const double width = tensor.At(1);
  if (height < 1 || width < 1) {
    Refuse("expected a block shape of at least 1x1, but got {}x{}", height, width);
  }
  return {static_cast<std::uint32_t>(height), static_cast<std::uint32_t>(width)};
}

std::uint32_t CroppedSide(std::uint64_t side, std::uint64_t block, std::uint64_t before,
                          std::uint64_t after) {
  if (before + after >= side * block) {
    Refuse("crops of {} and {} leave nothing of a side of {}", before, after, side * block);
  }
  return CheckSize(side * block - before - after);
}

}  // namespace

TensorInfo Infer(const BatchToSpaceNd& op, Operands inputs) {
  if (op.block_shape.has_value() == (inputs.size() == 2)) {
    Refuse("expected the block shape either as a parameter or as a second input");
  }
  const TensorInfo& input = RealInput(inputs, op.block_shape ? 1 : 2);
  const Image image = CheckImage(input);
  const Size2d block = BlockShapeOf(op, inputs);
  CheckPositive(block, "block shape");
  const std::uint64_t area = std::uint64_t{block.height} * block.width;
  if (image.batches % area != 0) {
    Refuse("expected a multiple of {} batches for blocks of {}x{}, but got {}", area, block.height,
           block.width, image.batches);
  }
  return Reshaped(input, {CheckSize(image.batches / area),
                          CroppedSide(image.height, block.height, op.crops.top, op.crops.bottom),
                          CroppedSide(image.width, block.width, op.crops.left, op.crops.right),
                          image.channels});
}

Workload Prepare(const BatchToSpaceNd& op) {
  return [&op](Operands inputs, const TensorView& output) {
    const Size2d block = BlockShapeOf(op, inputs);
    const Image from = ImageOf(inputs[0].info);
    const Image to = ImageOf(output.info);
    const ElementReader in(inputs[0], Order::kChannelsLast);
    ElementWriter out(output, Order::kChannelsLast);
    to.ForEachPixel([&](std::size_t batch, std::size_t y, std::size_t x) {
      const std::size_t row = y + op.crops.top;
      const std::size_t column = x + op.crops.left;
      const std::size_t place_in_block = row % block.height * block.width + column % block.width;
      const std::size_t source =
          from.Pixel(place_in_block * to.batches + batch, row / block.height, column / block.width);
      std::copy_n(&in[source], to.channels, &out[to.Pixel(batch, y, x)]);
    });
  };
}

}  // namespace inferlap::runtime::workloads
