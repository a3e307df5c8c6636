#include <ATen/ATen.h>
#include <ATen/OpaqueTensorImpl.h>

#include <map>
#include <mutex>

using Impl = c10::intrusive_ptr<c10::TensorImpl>;
using Version = c10::VariableVersion;

#define FORWARD_BOTH                                                                                               \
  Impl shallow_copy_and_detach(const Version& version, bool allow) const override { return copy(version, allow); } \
  Impl shallow_copy_and_detach(Version&& version, bool allow) const override { return copy(version, allow); }

template <class Handle>
struct Strided : at::OpaqueTensorImpl<Handle> {  // expect: torch-shallow-copy-override
  using at::OpaqueTensorImpl<Handle>::OpaqueTensorImpl;
  std::vector<int64_t> strides;
};
template struct Strided<int>;

struct NoState : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  mutable int generation = 0;
  std::vector<int64_t> cached_sizes;
  std::mutex guard;
  std::map<c10::DispatchKey, std::shared_ptr<void>> attached;
};

struct GivenAMap : c10::TensorImpl {  // expect: torch-shallow-copy-override
  explicit GivenAMap(std::map<int, int> shards);
  std::map<int, int> shards;
};

struct NeverAssigned : c10::TensorImpl {  // expect: torch-shallow-copy-override
  using TensorImpl::TensorImpl;
  int details = 0;
  Impl copy(const Version& version, bool allow) const {
    auto made = c10::make_intrusive<NeverAssigned>(key_set(), dtype(), device());
    copy_tensor_metadata(this, made.get(), version, allow);
    made->details = details;
    return made;
  }
  FORWARD_BOTH
};

struct Stamped : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  size_t generation = 0;
  Impl copy(const Version& version, bool allow) const {
    auto made = c10::make_intrusive<Stamped>(key_set(), dtype(), device());
    copy_tensor_metadata(this, made.get(), version, allow);
    return made;
  }
  FORWARD_BOTH
  void shallow_copy_from(const Impl& other) override {
    TensorImpl::shallow_copy_from(other);
    generation = 0;
  }
};

// The constructor derives the rank, and the accessor gives the handle.
class ByConstructor : public c10::TensorImpl {
 public:
  explicit ByConstructor(at::Tensor inner)
      : TensorImpl(inner.key_set(), inner.dtype(), inner.device()), inner_(inner), rank_(inner.dim()) {}
  const at::Tensor& inner() const { return inner_; }
  Impl copy(const Version& version, bool allow) const {
    auto made = c10::make_intrusive<ByConstructor>(inner());
    made->set_version_counter(version);
    return made;
  }
  FORWARD_BOTH
  void shallow_copy_from(const Impl& other) override { inner_ = static_cast<ByConstructor&>(*other).inner(); }

 private:
  at::Tensor inner_;
  const int64_t rank_;
};

struct AddsToItsParent : ByConstructor {  // expect: torch-shallow-copy-override
  using ByConstructor::ByConstructor;
  float scale = 1;
};

struct LeavesOneBehind : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  int handle = 0;
  int offset = 0;
  Impl shallow_copy_and_detach(const Version& version, bool allow) const override {  // expect: torch-shallow-copy-override
    auto made = c10::make_intrusive<LeavesOneBehind>(key_set(), dtype(), device());
    copy_tensor_metadata(this, made.get(), version, allow);
    made->handle = handle;
    return made;
  }
  Impl shallow_copy_and_detach(Version&&, bool) const override { throw std::logic_error("no"); }
  void shallow_copy_from(const Impl&) override { AT_ERROR("no"); }
};

struct HelperDropsTheCounter : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  Impl copy(const Version& version) const {
    (void)version;
    return c10::make_intrusive<HelperDropsTheCounter>(key_set(), dtype(), device());
  }
  Impl shallow_copy_and_detach(const Version& version, bool) const override { return copy(version); }        // expect: torch-shallow-copy-override
  Impl shallow_copy_and_detach(Version&& version, bool) const override { return copy(std::move(version)); }  // expect: torch-shallow-copy-override
};

struct HelperOutOfSight : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  int handle = 0;
  Impl copy(const Version&, bool) const;
  void take(const Impl&);
  FORWARD_BOTH
  void shallow_copy_from(const Impl& other) override { take(other); }
};

struct Refuses : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  Impl copy(const Version&, bool) const { TORCH_INTERNAL_ASSERT(false); }
  FORWARD_BOTH
  void shallow_copy_from(const Impl&) override { TORCH_CHECK(false); }
};
struct InheritsTheRefusal : Refuses {
  int level = 0;
};

struct WithHook : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  virtual Impl duplicate() const = 0;
  virtual void take(const Impl&) = 0;
  Impl copy(const Version& version, bool) const {
    Impl made = duplicate();
    made->set_version_counter(version);
    return made;
  }
  FORWARD_BOTH
  void shallow_copy_from(const Impl& other) override { take(other); }
};
struct UsesTheHook : WithHook {
  int handle = 0;
  Impl duplicate() const override;
  void take(const Impl&) override;
};

struct Blocks : c10::TensorImpl {  // expect: torch-shallow-copy-override
  using TensorImpl::TensorImpl;
  size_t block_offset;
};

struct Locks : c10::TensorImpl {
  using TensorImpl::TensorImpl;
  int lock, readLock, write_lock_;
};
