// The witness of a fault in a shader: runs two workgroups of it, instrumented.
//
//   run-shader MODULE.spv RULE [SETTING...]
//
//   NAME=VALUE            a number in the push constants or a uniform buffer
//   constant:ID=VALUE     a specialization constant
//   elements:NAME=COUNT   the length of a storage buffer's array
//   fill:all=WORD         what each word of the storage buffers holds
//
// Each number that no setting names is 1, and each other buffer is large. The
// exit status is 1 for a fault of that rule, 0 for none, and 2 otherwise.
#include "checks/spirv/Interface.h"
#include "runtime/trace/Trace.h"

#include <backend-tidy/Shim.h>

#include <bit>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>

using namespace backend_tidy;
using spirv::Resource;

using Settings = std::map<std::string, uint64_t>;

constexpr size_t LargeBuffer = size_t{1} << 20;
/// The most that every device can bind.
constexpr size_t UniformBuffer = 16'384;

static uint64_t valueOr(const Settings &Given, const std::string &Key,
                        uint64_t Default) {
  const auto Found = Given.find(Key);
  return Found == Given.end() ? Default : Found->second;
}

static void writeParameters(const spirv::Interface &Takes, spirv::Id Variable,
                            const Settings &Given, std::span<uint8_t> Block) {
  constexpr uint64_t HalfOne = 0x3C00;
  for (const spirv::Parameter &One : Takes.Parameters) {
    const uint64_t Bits = One.IsInteger    ? valueOr(Given, One.Name, 1)
                          : One.Bytes == 2 ? HalfOne
                          : One.Bytes == 4 ? std::bit_cast<uint32_t>(1.F)
                                           : std::bit_cast<uint64_t>(1.);
    if (One.Variable == Variable && One.Offset + One.Bytes <= Block.size())
      std::memcpy(&Block[One.Offset], &Bits, One.Bytes);
  }
}

static void dispatch(shim::Device &On, const std::string &Path,
                     const Settings &Given) {
  shim::Dispatch What{std::vector<uint32_t>(std::filesystem::file_size(Path) /
                                            sizeof(uint32_t)),
                      {2, 1, 1}};
  std::ifstream(Path, std::ios::binary)
      .read(reinterpret_cast<char *>(What.Code.data()),
            std::streamsize(std::span(What.Code).size_bytes()));
  const spirv::Module Of(What.Code);
  const spirv::Interface Takes(Of);
  What.PushConstants.resize((size_t{Takes.PushedBytes} + 3) / 4 * 4);
  writeParameters(Takes, Takes.PushConstants, Given, What.PushConstants);
  for (const auto &[Key, Value] : Given)
    if (constexpr std::string_view Prefix = "constant:";
        Key.starts_with(Prefix))
      What.Constants.emplace_back(std::stoul(Key.substr(Prefix.size())), Value);

  std::deque<shim::Buffer> Buffers;
  for (const Resource &One : Takes.Resources) {
    if (One.Kind != Resource::StorageBuffer &&
        One.Kind != Resource::UniformBuffer)
      continue;
    const uint64_t Elements = valueOr(Given, "elements:" + One.Name, 0);
    const shim::Buffer &Made = Buffers.emplace_back(
        On, Elements != 0 ? One.Head + Elements * One.Stride
            : One.Kind == Resource::UniformBuffer ? UniformBuffer
                                                  : LargeBuffer);
    std::fill_n(static_cast<uint32_t *>(Made.data()),
                Made.bytes() / sizeof(uint32_t), valueOr(Given, "fill:all", 1));
    writeParameters(Takes, One.Variable, Given,
                    {static_cast<uint8_t *>(Made.data()), Made.bytes()});
    // Of the variables that share a binding, the first here counts.
    What.Buffers.insert(Elements != 0 ? What.Buffers.begin()
                                      : What.Buffers.end(),
                        {One.Set, One.Binding, &Made});
  }
  shim::run(On, What);
}

int main(int Count, char **Words) {
  trace::Event Failure = trace::Event::Uncaught;
  try {
    const std::vector<std::string> Arguments(Words + 1, Words + Count);
    if (Arguments.size() < 2)
      throw std::runtime_error(
          "usage: run-shader MODULE.spv RULE [SETTING...]");
    Settings Given;
    for (const std::string &One : std::span(Arguments).subspan(2))
      Given[One.substr(0, One.rfind('='))] =
          std::stoull(One.substr(One.rfind('=') + 1), nullptr, /*base=*/0);
    Failure = trace::Event::NoDevice;
    shim::Device &On = shim::Device::shared();
    Failure = trace::Event::Uncaught;
    dispatch(On, Arguments[0], Given);
    int Status = 0;
    for (const shim::Violation &One : shim::takeViolations())
      if (One.Code == Arguments[1]) {
        std::cout << One.Function << ": " << One.Message << '\n';
        Status = 1;
      }
    trace::record(trace::Event::Return);
    return Status;
  } catch (const std::exception &Error) {
    trace::record(Failure, 0, {}, {}, Error.what());
    std::cerr << "run-shader: " << Error.what() << '\n';
    return 2;
  }
}
