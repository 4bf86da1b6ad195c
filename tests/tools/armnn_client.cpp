// A real Arm NN application to profile. Needs libarmnn-dev, 20.08 or 23.08, and its CpuRef back
// end:
//   g++ -O2 -std=c++17 armnn_client.cpp -larmnn -pthread -o armnn_client
//
//   armnn_client NETWORK [key=value ...]
//     NETWORK     simple | mobile | names | chain | seeds
//     out=FILE    write the capture to FILE; without it, connect to the profiling socket
//     runs=N      inferences per thread (3)
//     threads=N   threads, each with its own copy of the network (1)
//     json=FILE   also write the event profiler's report of the first thread's network
//     slow=1      mobile: widen the kernel of block3/depthwise from 3x3 to 9x9
//     timeline=0  start with timeline reporting off
//     pause=MS    sleep between inferences (0)
//     linger=MS   sleep before unloading, so that the sender drains (200)
//     drain=1     with one thread: after each step, wait until Arm NN has sent all that it holds
//     hold=1      before unloading, wait for the end of standard input
//     die=1       exit without unloading or flushing, like a killed process
#include <armnn/ArmNN.hpp>
#include <armnn/Version.hpp>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <map>
#include <mutex>
#include <thread>

using namespace armnn;

// From 22.05 on, weights are layers of their own, and a depthwise filter's are [1, H, W, C].
#define WEIGHTS_ARE_LAYERS (ARMNN_MAJOR_VERSION >= 29)

namespace {

std::map<std::string, std::string> arguments;

int Number(const std::string& key, int fallback) {
  const auto found = arguments.find(key);
  return found == arguments.end() ? fallback : std::stoi(found->second);
}

void Sleep(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

bool AnotherThreadIsBusy() {
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (task.path().filename() == std::to_string(gettid())) continue;
    std::string call;
    std::ifstream(task.path() / "syscall") >> call;
    if (call == "running") return true;
    for (const long sending : {SYS_write, SYS_writev, SYS_sendto}) {
      if (call == std::to_string(sending)) return true;
    }
  }
  return false;
}

// Arm NN has 15 buffers, and drops packets or aborts when its sending thread falls that far behind.
// It offers no way to ask, but the thread sleeps outside a write only when it has nothing to send.
void Drain() {
  if (Number("drain", 0) == 0) return;
  while (AnotherThreadIsBusy()) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

ConstTensor Constant(const TensorInfo& info, const float* data) {
#if WEIGHTS_ARE_LAYERS
  TensorInfo constant = info;
  constant.SetConstant();
  return {constant, data};
#else
  return {info, data};
#endif
}

struct Value {
  IConnectableLayer* layer;
  TensorShape shape;  // NHWC
};

class Builder {
 public:
  INetworkPtr network = INetwork::Create();

  Value Input(const TensorShape& shape) {
    return Add(network->AddInputLayer(0, "input"), {}, shape);
  }

  void Output(const Value& in) {
    in.layer->GetOutputSlot(0).Connect(network->AddOutputLayer(0, "output")->GetInputSlot(0));
  }

  Value Relu(const Value& in, const char* name) {
    ActivationDescriptor d;
    d.m_Function = ActivationFunction::ReLu;
    return Add(network->AddActivationLayer(d, name), {in}, in.shape);
  }

  Value Normalize(const Value& in) {
    NormalizationDescriptor d;
    d.m_DataLayout = DataLayout::NHWC;
    d.m_NormSize = 3;
    d.m_Alpha = d.m_Beta = d.m_K = 1;
    return Add(network->AddNormalizationLayer(d, "normalization"), {in}, in.shape);
  }

  Value Pointwise(const Value& in, unsigned channels, const std::string& name) {
    Convolution2dDescriptor d;
    d.m_StrideX = d.m_StrideY = 1;
    d.m_DataLayout = DataLayout::NHWC;
    const ConstTensor weights = Weights({channels, 1, 1, in.shape[3]});
#if WEIGHTS_ARE_LAYERS
    auto* layer = WithWeights(network->AddConvolution2dLayer(d, name.c_str()), weights);
#else
    auto* layer = network->AddConvolution2dLayer(d, weights, EmptyOptional(), name.c_str());
#endif
    return Add(layer, {in}, {1, in.shape[1], in.shape[2], channels});
  }

  Value Depthwise(const Value& in, unsigned size, const std::string& name) {
    DepthwiseConvolution2dDescriptor d;
    d.m_StrideX = d.m_StrideY = 1;
    d.m_PadLeft = d.m_PadRight = d.m_PadTop = d.m_PadBottom = size / 2;
    d.m_DataLayout = DataLayout::NHWC;
#if WEIGHTS_ARE_LAYERS
    auto* layer = WithWeights(network->AddDepthwiseConvolution2dLayer(d, name.c_str()),
                              Weights({1, size, size, in.shape[3]}));
#else
    auto* layer = network->AddDepthwiseConvolution2dLayer(d, Weights({1, in.shape[3], size, size}),
                                                          EmptyOptional(), name.c_str());
#endif
    return Add(layer, {in}, in.shape);
  }

  Value Sum(const Value& a, const Value& b, const std::string& name) {
    return Add(network->AddAdditionLayer(name.c_str()), {a, b}, a.shape);
  }

  Value Mean(const Value& in) {
    return Add(network->AddMeanLayer(MeanDescriptor({1, 2}, true), "mean"), {in},
               {in.shape[0], 1, 1, in.shape[3]});
  }

  Value BatchToSpace(const Value& in) {
    BatchToSpaceNdDescriptor d({2, 2}, {{0, 0}, {0, 0}});
    d.m_DataLayout = DataLayout::NHWC;
    return Add(network->AddBatchToSpaceNdLayer(d, "batch_to_space"), {in},
               {in.shape[0] / 4, in.shape[1] * 2, in.shape[2] * 2, in.shape[3]});
  }

 private:
  ConstTensor Weights(const TensorShape& shape) {
    weights_.emplace_back(shape.GetNumElements(), 0.05F);
    return Constant(TensorInfo(shape, DataType::Float32), weights_.back().data());
  }

  IConnectableLayer* WithWeights(IConnectableLayer* layer, const ConstTensor& weights) {
    const std::string name = layer->GetName() + std::string("/weights");
    IOutputSlot& slot = network->AddConstantLayer(weights, name.c_str())->GetOutputSlot(0);
    slot.SetTensorInfo(weights.GetInfo());
    slot.Connect(layer->GetInputSlot(1));
    return layer;
  }

  static Value Add(IConnectableLayer* layer, const std::vector<Value>& inputs,
                   const TensorShape& shape) {
    for (unsigned i = 0; i < inputs.size(); ++i) {
      inputs[i].layer->GetOutputSlot(0).Connect(layer->GetInputSlot(i));
    }
    layer->GetOutputSlot(0).SetTensorInfo(TensorInfo(shape, DataType::Float32));
    return {layer, shape};
  }

  std::deque<std::vector<float>> weights_;
};

Value Mobile(Builder& b) {
  Value x = b.Pointwise(b.Input({1, 12, 12, 3}), 8, "stem");
  for (int i = 0; i < 6; ++i) {
    const std::string block = "block" + std::to_string(i) + "/";
    Value y = b.Relu(b.Pointwise(x, 16, block + "expand"), (block + "expand_relu").c_str());
    y = b.Depthwise(y, i == 3 && Number("slow", 0) ? 9 : 3, block + "depthwise");
    y = b.Pointwise(b.Relu(y, (block + "depthwise_relu").c_str()), 8, block + "project");
    x = b.Sum(x, y, block + "add");
  }
  return b.Pointwise(b.Mean(x), 10, "logits");
}

Value Names(Builder& b) {
  Value x = b.Input({1, 8, 8, 4});
  for (const char* name :
       {"relu", "relu", "", "", "name", "type", "connection", "layer", "a,b;c",
        "say \"hi\" \\ back", "</script><b>bold</b>", "=1+2", "a|b `c`", " padded "}) {
    x = b.Relu(x, name);
  }
  return x;
}

Value Chain(Builder& b) {
  Value x = b.Input({1, 8, 8, 4});
  for (int i = 0; i < 100; ++i) x = b.Relu(x, ("relu_" + std::to_string(i)).c_str());
  return x;
}

Value Build(Builder& b, const std::string& name) {
  if (name == "simple") return b.Normalize(b.Input({1, 8, 8, 4}));
  if (name == "seeds") return b.Mean(b.Normalize(b.BatchToSpace(b.Input({4, 8, 8, 4}))));
  if (name == "mobile") return Mobile(b);
  if (name == "names") return Names(b);
  if (name == "chain") return Chain(b);
  throw std::invalid_argument("unknown network: " + name);
}

void Run(IRuntime& runtime, const std::string& name, bool report) {
  static std::mutex loading;
  NetworkId id = 0;
  {
    const std::lock_guard<std::mutex> lock(loading);
    Builder builder;
    builder.Output(Build(builder, name));
    std::string error;
    auto optimized = Optimize(*builder.network, {Compute::CpuRef}, runtime.GetDeviceSpec());
    Drain();
    if (runtime.LoadNetwork(id, std::move(optimized), error) != Status::Success) {
      throw std::runtime_error(error);
    }
  }
  if (report) runtime.GetProfiler(id)->EnableProfiling(true);
  TensorInfo in_info = runtime.GetInputTensorInfo(id, 0);
  const TensorInfo out_info = runtime.GetOutputTensorInfo(id, 0);
  std::vector<float> in(in_info.GetNumElements(), 0.5F), out(out_info.GetNumElements());
  for (int i = Number("runs", 3); i > 0; --i) {
    Drain();
    runtime.EnqueueWorkload(id, {{0, Constant(in_info, in.data())}},
                            {{0, Tensor(out_info, out.data())}});
    Sleep(Number("pause", 0));
  }
  if (report) {
    std::ofstream file(arguments["json"]);
    runtime.GetProfiler(id)->Print(file);
    runtime.GetProfiler(id)->EnableProfiling(false);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return std::cerr << "usage: see the top of armnn_client.cpp\n", 2;
  for (int i = 2; i < argc; ++i) {
    const std::string word = argv[i];
    arguments[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  IRuntime::CreationOptions options;
  options.m_ProfilingOptions.m_EnableProfiling = true;
  options.m_ProfilingOptions.m_TimelineEnabled = Number("timeline", 1) != 0;
  if (arguments.count("out") != 0) {
    options.m_ProfilingOptions.m_FileOnly = true;
    options.m_ProfilingOptions.m_OutgoingCaptureFile = arguments["out"];
  }
  const IRuntimePtr runtime = IRuntime::Create(options);
  std::vector<std::thread> threads;
  for (int i = 0; i < Number("threads", 1); ++i) {
    threads.emplace_back(Run, std::ref(*runtime), argv[1], i == 0 && arguments.count("json") != 0);
  }
  for (auto& thread : threads) thread.join();
  Drain();
  if (Number("hold", 0) != 0) std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  Sleep(Number("linger", 200));
  if (Number("die", 0) != 0) _exit(0);
}
