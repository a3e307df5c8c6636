// What a project's Python does before it calls the kernels of a pybind module.
#include "driver/tests/Project.h"

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace backend_tidy::tests {
namespace {

class Wrappers : public testing::Test {
protected:
  void SetUp() override {
    P.prepare("ls -d ${PYTHON%/bin/*}/include/python3* | sed s/^/-isystem/ "
              "> compile_flags.txt");
    P.write("module.cu", R"(#include <ATen/core/Tensor.h>
#include <pybind11/pybind11.h>
cudaStream_t stream();
__global__ void clear(float *values) { values[threadIdx.x] = 0; }
void clear_(at::Tensor t) {
  float *values = t.data_ptr<float>();
  clear<<<1, 8, 0, stream()>>>(values);
}
PYBIND11_MODULE(_C, m) { m.def("clear_", &clear_); })");
  }

  Strings placesWith(const std::string &Python) {
    P.write("pkg/ops.py", Python);
    return P.check().places();
  }

  static constexpr const char *Pointer = "module.cu:6";
  static constexpr const char *Launch = "module.cu:7";
  Project P;
};

TEST_F(Wrappers, GuardAKernelOnlyIfEachCallDoes) {
  const std::string Careful = R"(def careful(t):
    with torch.cuda.device(t.device):
        _C.clear_(t.contiguous())
)";
  EXPECT_THAT(placesWith(""), ElementsAre(Pointer, Launch));
  EXPECT_THAT(placesWith(Careful), IsEmpty());
  EXPECT_THAT(P.run({"explain", Pointer}).Out,
              HasSubstr("each call of 'clear_' in the project's Python"));
  EXPECT_THAT(placesWith(Careful + "def careless(u):\n    _C.clear_(u.cuda())"),
              ElementsAre(Pointer, Launch));
}

TEST_F(Wrappers, MayPassAnythingToAKernelInAVariable) {
  EXPECT_THAT(placesWith("def clear(t):\n    run = _C.clear_\n    run(t)"),
              ElementsAre(Launch));
}

TEST_F(Wrappers, GiveAnAutogradFunctionWhatItsApplyGets) {
  const std::string Function = R"(class Clear(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        _C.clear_(t)
def clear(values):
)";
  EXPECT_THAT(placesWith(Function + "    Clear.apply(values)"),
              ElementsAre(Pointer, Launch));
  EXPECT_THAT(placesWith(Function + "    Clear.apply(pad(values))"),
              ElementsAre(Launch));
}

} // namespace
} // namespace backend_tidy::tests
