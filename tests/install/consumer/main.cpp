// Prints the slowest layer of a capture, after touching each of inferlap's libraries.
#include <inferlap/decoder/input.hpp>
#include <inferlap/exporters/export.hpp>
#include <inferlap/model/load.hpp>
#include <inferlap/model/summary.hpp>
#include <inferlap/runtime/network_file.hpp>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2 || inferlap::FindExportFormat("chrome") == nullptr ||
      inferlap::runtime::FindBundledNetwork("mobilenet") == nullptr) {
    return 2;
  }
  inferlap::Input input = inferlap::Input::Open(argv[1]);
  const inferlap::Model model = inferlap::Load(input);
  const inferlap::NetworkSummary network = inferlap::Summarize(model).networks.front();
  std::cout << model.layers[network.layers[network.ranking.front()].layer].name << '\n';
}
