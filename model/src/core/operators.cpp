#include "inferlap/model/operators.hpp"

#include <array>
#include <cctype>
#include <sstream>
#include <string>
#include <unordered_map>

namespace inferlap {
namespace {

struct OperatorWord {
  std::string_view word;
  const char* spellings;  // Besides the word itself, as OperatorLetters gives them.
};

constexpr auto kOperatorWords = std::to_array<OperatorWord>({
    {"Convolution",
     "conv conv1d conv2d conv3d convolution2d convolution3d fusedconv nhwcconv nhwcfusedconv "
     "qlinearconv convinteger mkldnnconvolution cudnnconvolution conv2drelu caskconvolution"},
    {"DepthwiseConvolution",
     "depthwiseconvolution2d depthwiseconv depthwiseconv2d convdepthwise2d groupconvolution"},
    {"TransposeConvolution",
     "transposeconvolution2d transposeconv convtranspose convtranspose1d convtranspose2d "
     "convtranspose3d deconvolution convolutionbackpropdata"},
    {"FullyConnected", "gemm fusedgemm qgemm linear addmm innerproduct"},
    {"MatrixMultiplication",
     "matmul batchmatmul fusedmatmul qlinearmatmul matmulinteger matmulintegertofloat "
     "dynamicquantizematmul matmulnbits matrixmultiply mm bmm"},
    {"Attention",
     "multiheadattention groupqueryattention scaleddotproductattention nativemultiheadattention"},
    {"Activation",
     "relu relu6 leakyrelu prelu elu gelu fastgelu biasgelu quickgelu silu swish hardswish hswish "
     "sigmoid logistic hardsigmoid qlinearsigmoid tanh hardtanh clip clamp clampmin softplus"},
    {"Softmax", "qlinearsoftmax"},
    {"LogSoftmax", ""},
    {"Pooling",
     "pooling2d pooling3d maxpool maxpool2d maxpool2dwithindices nhwcmaxpool averagepool "
     "averagepool2d avgpool avgpool2d globalaveragepool globalmaxpool adaptiveavgpool2d "
     "qlinearaveragepool qlinearglobalaveragepool l2pool2d"},
    {"BatchNormalization", "batchnorm nativebatchnorm cudnnbatchnorm"},
    {"LayerNormalization", "layernorm nativelayernorm skiplayernormalization mvn"},
    {"InstanceNormalization", "instancenorm"},
    {"Normalization", "lrn localresponsenormalization localresponsenorm"},
    {"Addition", "add qlinearadd"},
    {"Subtraction", "sub subtract"},
    {"Multiplication", "mul multiply qlinearmul"},
    {"Division", "div divide"},
    {"Elementwise", "elementwisebinary eltwise"},
    {"Mean", "reducemean"},
    {"Concat", "concatenation cat merger qlinearconcat"},
    {"Split", "splitter splitv chunk splitwithsizes variadicsplit"},
    {"Slice", "stridedslice narrow"},
    {"Gather", "embedding embeddinglookup indexselect"},
    {"Pad", "padv2 mirrorpad constantpadnd"},
    {"Resize",
     "resizebilinear resizenearestneighbor upsample upsamplebilinear2d upsamplenearest2d "
     "interpolate"},
    {"Reshape", "view viewcopy flatten squeeze unsqueeze expanddims"},
    {"Transpose", "permute permutecopy t"},
    {"Reorder", "reorderinput reorderoutput reformat"},
    {"Quantize", "quantizelinear dynamicquantizelinear quantizepertensor"},
    {"Dequantize", "dequantizelinear dequantizepertensor"},
    {"Cast", "convert convertfp16tofp32 convertfp32tofp16 convertbf16tofp32 convertfp32tobf16"},
    {"Copy", "copymemgeneric memcopy memcpyfromhost memcpytohost to"},
    {"Lstm", "unidirectionalsequencelstm lstmsequence qlstm quantizedlstm"},
});

// Case and punctuation are only a runtime's habit: "CONV_2D" is "conv2d", and "relu_" is "relu".
std::string OperatorLetters(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

std::unordered_map<std::string, std::string_view> OperatorWordsBySpelling() {
  std::unordered_map<std::string, std::string_view> words;
  for (const auto& [word, spellings] : kOperatorWords) {
    words.emplace(OperatorLetters(word), word);
    std::istringstream list(spellings);
    for (std::string spelling; list >> spelling;) words.emplace(spelling, word);
  }
  return words;
}

}  // namespace

std::string_view CommonOperator(std::string_view op) {
  static const auto kWords = OperatorWordsBySpelling();
  if (const std::size_t colons = op.rfind("::"); colons != std::string_view::npos) {
    op.remove_prefix(colons + 2);
  }
  // PyTorch puts an overload's name after a dot: "add.Tensor".
  const auto found = kWords.find(OperatorLetters(op.substr(0, op.find('.'))));
  return found == kWords.end() ? op : found->second;
}

}  // namespace inferlap
