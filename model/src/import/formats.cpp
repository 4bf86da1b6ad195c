// The table of input formats. Each row points into one runtime's folder.
#include <array>

#include "import/armnn/armnn.hpp"
#include "import/chrome/any_trace.hpp"
#include "import/executorch/executorch.hpp"
#include "import/importer.hpp"
#include "import/litert/litert.hpp"
#include "import/onnxruntime/onnxruntime.hpp"
#include "import/openvino/openvino.hpp"
#include "import/pytorch/pytorch.hpp"
#include "import/qnn/qnn.hpp"
#include "import/tensorrt/tensorrt.hpp"

namespace inferlap {
namespace {

constexpr auto kInputFormats = std::to_array<InputFormat>({
    // A capture may lack its beginning, so other binary data can pass for one.
    {"etdump", &executorch::kRuntime, executorch::RecogniseDump, executorch::BeginDump},
    {"litert-proto", &litert::kRuntime, litert::RecogniseProto, litert::BeginProto},
    {"armnn-capture", &armnn::kRuntime, armnn::RecogniseCapture, armnn::BeginCapture},
    {"armnn-report", &armnn::kRuntime, AnyLog, armnn::BeginReports},
    {"onnxruntime", &onnxruntime::kRuntime, onnxruntime::Recognise, onnxruntime::BeginProfile},
    {"pytorch", &pytorch::kRuntime, pytorch::Recognise, pytorch::BeginTrace},
    {"inferlap-trace", &chrome::kRuntime, chrome::RecogniseExport, chrome::BeginExport},
    {"chrome", &chrome::kRuntime, chrome::RecogniseAnyTrace, chrome::BeginAnyTrace},
    {"litert-log", &litert::kRuntime, AnyLog, litert::BeginLog},
    {"tensorrt-log", &tensorrt::kRuntime, AnyLog, tensorrt::BeginLog},
    {"tensorrt-json", &tensorrt::kRuntime, tensorrt::RecogniseJson, tensorrt::BeginJson},
    {"openvino-log", &openvino::kRuntime, AnyLog, openvino::BeginLog},
    {"openvino-csv", &openvino::kRuntime, openvino::RecogniseCsv, openvino::BeginCsv},
    {"openvino-json", &openvino::kRuntime, openvino::RecogniseJson, openvino::BeginJson},
    {"qnn-csv", &qnn::kRuntime, qnn::RecogniseCsv, qnn::BeginCsv},
});

}  // namespace

std::span<const InputFormat> InputFormats() { return kInputFormats; }

const Runtime& DefaultRuntime() { return armnn::kRuntime; }

}  // namespace inferlap
