// How scripts/setup chooses its packages, with stand-ins for the package
// managers.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Setup : public Test {
protected:
  void SetUp() override {
    P.prepare(R"(cp -r $SOURCE/scripts .; mkdir bin
for tool in bash cat dirname env flock grep ln mkdir nproc sed sh touch; do
  ln -s $(command -v $tool) bin
done)");
    provide("uname", "echo x86_64");
    provide("cmake", "echo cmake $* >>log; [ $1 = --build ] || exit 0\n"
                     "for n in {1..100}; do echo \"[$n/100] x\"; done");
  }

  void provide(StringRef Name, const Twine &Script) const {
    P.write(("bin/" + Name).str(), "#!/usr/bin/env bash\n" + Script + "\n");
    P.prepare("chmod +x bin/" + Name);
  }
  /// An apt with nothing installed, which lacks what \p Lacking matches.
  void provideApt(StringRef Lacking, unsigned User) const {
    provide("id", "echo " + Twine(User));
    provide("dpkg-query", "exit 1");
    provide("apt-get", "echo apt-get $* >>log");
    provide("apt-cache", "[[ $2 =~ " + Lacking + " ]] || echo ' Candidate: 1'");
  }
  void provideConda() const {
    provide("mamba",
            "echo mamba $* >>log\n"
            "mkdir -p $5/{conda-meta,lib/gcc/x86_64-conda-linux-gnu/12.4}");
  }
  [[nodiscard]] Outcome run() const {
    return P.shell("env -i PATH=$PWD/bin scripts/setup run");
  }

  Project P;
};

TEST_F(Setup, TakesLlvm19WhereAptHasNo22AndShowsProgress) {
  provideApt("22|libtorch", 0);
  const Outcome Result = run();
  EXPECT_EQ(Result.Out, P.path("build") + "\n");
  EXPECT_THAT(Result.Err, AllOf(HasSubstr("'pip install torch' will do"),
                                HasSubstr("built 50 of 100"),
                                Not(HasSubstr("built 51 of"))));
  EXPECT_THAT(P.read("log"), AllOf(HasSubstr(" libclang-19-dev "),
                                   HasSubstr("-DBACKEND_TIDY_LLVM=19 "),
                                   Not(HasSubstr("libtorch"))));
}

TEST_F(Setup, TakesCondaWithoutRootAndInstallsOnce) {
  provideApt("nothing", 1000);
  provideConda();
  EXPECT_EQ(run().Out, P.path("build/conda") + "\n");
  EXPECT_THAT(P.read("log"),
              AllOf(HasSubstr("--override-channels -c conda-forge clangxx=22"),
                    Not(HasSubstr("apt-get"))));
  P.remove("log");
  EXPECT_EQ(run().Status, 0);
  EXPECT_THAT(P.read("log"), Not(HasSubstr("mamba")));
}

TEST_F(Setup, TakesCondaWhereAptFallsShort) {
  provideApt("glslc", 0);
  provideConda();
  EXPECT_EQ(run().Out, P.path("build/conda") + "\n");
  EXPECT_THAT(P.read("log"), Not(HasSubstr("apt-get install")));
}

TEST_F(Setup, NamesEachWayOutIfNoneWorks) {
  provideApt("nothing", 1000);
  const Outcome Result = run();
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Err,
              AllOf(HasSubstr("apt: as root, run: apt-get install cmake "),
                    HasSubstr("system: it lacks ninja "),
                    HasSubstr("conda: there is no micromamba")));
}

} // namespace
} // namespace backend_tidy::tests
