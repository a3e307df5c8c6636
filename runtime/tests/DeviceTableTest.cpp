// Holds configs/devices.yaml, and the probe that stands in for its devices,
// against the tensors that libtorch can make without hardware.
#include <backend-tidy/Probe.h>

#include <ATen/ATen.h>
#include <ATen/OpaqueTensorImpl.h>
#include <ATen/functorch/BatchedTensorImpl.h>
#include <ATen/functorch/DynamicLayer.h>
#include <ATen/functorch/TensorWrapper.h>
#include <torch/csrc/lazy/ts_backend/ts_backend_impl.h>

#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include <set>

using namespace backend_tidy::shim;

namespace {

at::Tensor dense() { return at::ones({2, 2}); }

/// The Vulkan and Metal backends are off in most builds, but this class is
/// what their tensors derive from.
at::Tensor opaque(c10::DispatchKey Key, c10::DeviceType Type) {
  return at::detail::make_tensor<at::OpaqueTensorImpl<int>>(
      c10::DispatchKeySet(Key), caffe2::TypeMeta::Make<float>(),
      c10::Device(Type), 0, dense().sizes());
}

at::Tensor lazy() {
  [[maybe_unused]] static const bool IsReady =
      (torch::lazy::InitTorchScriptBackend(), true);
  return dense().to(c10::Device(c10::kLazy, 0));
}

at::Tensor gradWrapper() {
  using namespace at::functorch;
  const at::Tensor Plain = dense();
  at::Tensor Wrapped = makeTensorWrapper(
      Plain, initAndPushDynamicLayer(TransformType::Grad, {}, {},
                                     /*prev_grad_mode=*/true));
  popDynamicLayerAndDeleteMetadata();
  return Wrapped;
}

struct Row {
  const char *Table;
  const char *Name;
  at::Tensor (*Make)();
  /// For a device, which a probe can pose as.
  c10::optional<c10::DeviceType> Type = {};
};

const std::vector<Row> &rows() {
  static const std::vector<Row> All{
      {"devices", "CPU", dense, c10::kCPU},
      {"devices", "Lazy", lazy, c10::kLazy},
      {"devices", "Meta", [] { return dense().to(c10::kMeta); }, c10::kMeta},
      {"devices", "Metal",
       [] { return opaque(c10::DispatchKey::Metal, c10::kMetal); },
       c10::kMetal},
      {"devices", "Vulkan",
       [] { return opaque(c10::DispatchKey::Vulkan, c10::kVulkan); },
       c10::kVulkan},
      {"layouts", "Strided", dense},
      {"layouts", "Sparse", [] { return dense().to_sparse(); }},
      {"layouts", "SparseCsr", [] { return dense().to_sparse_csr(); }},
      {"layouts", "SparseCsc", [] { return dense().to_sparse_csc(); }},
      {"layouts", "SparseBsr", [] { return dense().to_sparse_bsr({1, 1}); }},
      {"layouts", "SparseBsc", [] { return dense().to_sparse_bsc({1, 1}); }},
      {"layouts", "Mkldnn",
       [] { return at::hasMKLDNN() ? dense().to_mkldnn() : at::Tensor(); }},
      {"wrappers", "Functorch",
       [] { return at::_add_batch_dim(dense(), 0, 1); }},
      {"wrappers", "Functorch",
       [] { return at::functorch::makeBatched(dense(), 0, 1); }},
      {"wrappers", "Functorch", gradWrapper}};
  return All;
}

YAML::Node table() {
  return YAML::LoadFile(SOURCE_FOLDER "/configs/devices.yaml");
}

std::string storageIn(const YAML::Node &Entry) {
  return Entry["storage"].as<std::string>("real");
}

template <class Action> bool throws(Action Try) {
  try {
    Try();
    return false;
  } catch (const std::exception &) {
    return true;
  }
}

/// In the table's words.
std::string storageOf(const at::Tensor &Tensor) {
  if (throws([&] { Tensor.storage(); }))
    return "none";
  return throws([&] { Tensor.data_ptr(); }) || !Tensor.data_ptr()
             ? "placeholder"
             : "real";
}

/// Which of the accesses that the rule watches throw.
std::vector<bool> failuresOf(const at::Tensor &Tensor) {
  return {throws([&] { Tensor.storage(); }),
          throws([&] { Tensor.is_alias_of(Tensor); }),
          throws([&] { Tensor.data_ptr(); }),
          throws([&] { Tensor.data_ptr<float>(); }), !Tensor.has_storage()};
}

class RealTensor : public testing::TestWithParam<Row> {};

TEST_P(RealTensor, HasTheStorageThatTheTableAndTheProbeGiveIt) {
  const auto &[Table, Name, Make, Type] = GetParam();
  const at::Tensor Real = Make();
  if (!Real.defined())
    GTEST_SKIP() << "this libtorch is built without " << Name;
  const YAML::Node Entry = table()[Table][Name];
  ASSERT_TRUE(Entry.IsMap());
  const std::string Listed = storageIn(Entry);
  EXPECT_EQ(storageOf(Real), Listed);
  if (!Type)
    return;

  EXPECT_EQ(Real.device().type(), *Type);
  const ProbeDevice Posing(*Type, Listed == "none" ? Storage::None
                                  : Listed == "placeholder"
                                      ? Storage::Placeholder
                                      : Storage::Real);
  const at::Tensor Probe = Posing.tensor({2, 2});
  EXPECT_EQ(storageOf(Probe), Listed);
  EXPECT_EQ(failuresOf(Probe), failuresOf(Real));
}

INSTANTIATE_TEST_SUITE_P(Each, RealTensor, testing::ValuesIn(rows()),
                         [](const testing::TestParamInfo<Row> &Info) {
                           return Info.param.Name + std::to_string(Info.index);
                         });

TEST(DeviceTable, SaysWhichDevicesKeepTheStridesThatTheyAreAskedFor) {
  for (const auto &[Name, Real] : {std::pair("CPU", dense()),
                                   {"Meta", dense().to(c10::kMeta)},
                                   {"Lazy", lazy()}}) {
    const at::Tensor Made = at::empty_strided({2, 3}, {1, 2}, Real.options());
    EXPECT_EQ(Made.strides() == at::IntArrayRef({1, 2}),
              table()["devices"][Name]["strides"].as<bool>(true))
        << Name;
  }
}

TEST(DeviceTable, HasAnUntriedRestrictionOnlyForBackendsOutsideLibtorch) {
  std::set<std::string> Untried;
  for (const char *Table : {"devices", "layouts", "wrappers"})
    for (const auto &Entry : table()[Table])
      if (storageIn(Entry.second) != "real" ||
          !Entry.second["strides"].as<bool>(true))
        Untried.insert(Entry.first.as<std::string>());
  for (const Row &Tried : rows())
    Untried.erase(Tried.Name);
  EXPECT_THAT(Untried, testing::ElementsAre("IPU", "XLA"));
}

} // namespace
