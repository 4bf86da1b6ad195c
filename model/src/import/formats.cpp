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
#include "import/tables/table_importer.hpp"
#include "import/tensorrt/tensorrt.hpp"

namespace inferlap {
namespace {

using tables::TableFile;
using tables::TableInLog;

constexpr auto kInputFormats = std::to_array<InputFormat>({
    // These two come first because a capture may lack its beginning, so other binary data can pass
    // for one.
    TableFile<executorch::kRuntime, executorch::NewDumpReader, executorch::BeginsLikeDump>(
        "etdump"),
    TableFile<litert::kRuntime, litert::NewProtoReader, litert::BeginsLikeProto>("litert-proto"),
    {armnn::kCaptureFormat, &armnn::kRuntime, armnn::RecogniseCapture, armnn::BeginCapture},
    {armnn::kReportFormat, &armnn::kRuntime, AnyLog, armnn::BeginReports},
    {"onnxruntime", &onnxruntime::kRuntime, onnxruntime::Recognise, onnxruntime::BeginProfile},
    {"pytorch", &pytorch::kRuntime, pytorch::Recognise, pytorch::BeginTrace},
    {"inferlap-trace", &chrome::kRuntime, chrome::RecogniseOwnTrace, chrome::BeginOwnTrace},
    {"chrome", &chrome::kRuntime, chrome::RecogniseAnyTrace, chrome::BeginAnyTrace},
    TableInLog<litert::kRuntime, litert::NewLogReader>("litert-log"),
    TableInLog<tensorrt::kRuntime, tensorrt::NewLogReader>("tensorrt-log"),
    TableFile<tensorrt::kRuntime, tensorrt::NewJsonReader, tensorrt::BeginsLikeJson>(
        "tensorrt-json"),
    TableInLog<openvino::kRuntime, openvino::NewLogReader>("openvino-log"),
    TableFile<openvino::kRuntime, openvino::NewCsvReader, openvino::BeginsLikeCsv>("openvino-csv"),
    TableFile<openvino::kRuntime, openvino::NewJsonReader, openvino::BeginsLikeJson>(
        "openvino-json"),
    TableFile<qnn::kRuntime, qnn::NewCsvReader, qnn::BeginsLikeCsv>("qnn-csv"),
});

}  // namespace

std::span<const InputFormat> InputFormats() { return kInputFormats; }

const Runtime& DefaultRuntime() { return armnn::kRuntime; }

}  // namespace inferlap
