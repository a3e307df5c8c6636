#include "checks/tests/ProgramGenerator.h"

namespace backend_tidy::tests {

using std::to_string;

ProgramGenerator::ProgramGenerator(unsigned Seed, bool IsInexact)
    : Random(Seed), IsInexact(IsInexact) {
  Header = R"(#include <algorithm>
#include <memory>
#include <vector>
using Ints = std::vector<int>;
void sink(unsigned id, unsigned size);
unsigned outside();
struct Pair { unsigned first, rest[2]; };
class Box {
public:
  explicit Box(unsigned v) : v_(v) {}
  void set(unsigned v) { v_ = v; }
  unsigned get() const { return v_; }
private:
  unsigned v_;
};
)";
  const std::string Locals =
      "unsigned x = $D, y = 1; Pair p{2, {3}}; Box box(1);\n"
      "auto heap = std::make_unique<Pair>(p); unsigned *at = &x;\n";
  Helpers = Roots = "#include \"program.h\"\n";
  for (unsigned I = 0; I < RootCount; ++I) {
    const std::string Helper =
        "void helper" + to_string(I) + "(unsigned n, unsigned &out, bool flag)";
    Header += Helper + ";\n";
    Inputs = {"n", "n", "out"};
    Callable = I % 3;
    Helpers += Helper + " {\n" + expand(Locals, 0);
    Helpers += block(1, false, 4);
    Helpers += expand("out = $N;\n}\n", 1);

    // Each helper runs at least once, or the engine would assume other callers.
    Inputs = {"unsigned(a.size())", "unsigned(b.size())"};
    Callable = I + 1;
    Roots += "void root" + to_string(I) +
             "(const Ints &a, const Ints &b, bool flag) {\n";
    Roots += "if (std::max(a.size(), b.size()) > " + to_string(MaxSize) +
             ") return;\n";
    Roots += expand(Locals, 0);
    Roots += call(I);
    Roots += block(2, false, 7);
    if (IsInexact)
      Roots += keptAndRead(I);
    Roots += "}\n";
  }
}

std::string ProgramGenerator::keptAndRead(unsigned Root) {
  const std::string Class = "Kept" + to_string(Root);
  Header += expand(
      "class " + Class + " {\nunsigned v_;\npublic:\nexplicit " + Class +
          "(unsigned v) : v_(v) {}\nvoid read() const {\n"
          "sink($S, v_ / (1 + $D));\nif (v_ > $D)\nsink($S, v_ - $D);\n}\n};\n",
      0);
  // The analysis sees only the constructor run.
  return expand(Class + " kept($N);\n#ifdef IS_RUN\nkept.read();\n#endif\n", 1);
}

std::string ProgramGenerator::place() {
  static const std::vector<std::string> Places{
      "x",           "x",    "y", "p.first", "p.rest[0]", "p.rest[x % 2]",
      "heap->first", "(*at)"};
  return Places[pick(Places.size())];
}

std::string ProgramGenerator::number(unsigned Depth) {
  static const std::vector<std::string> Leaves{"$Du", "$P", "$P", "box.get()"};
  static const std::vector<std::string> Forms{"($N + $N)",
                                              "($N + 1)",
                                              "($N - $N)",
                                              "($N * $N)",
                                              "($N / 2)",
                                              "($N % 3)",
                                              "($N >> 1)",
                                              "($N & 6)",
                                              "($C ? $N : $N)",
                                              "std::max<unsigned>($N, $N)",
                                              "std::min<unsigned>($N, $N)",
                                              "(($N + 3) / 4 * 4)"};
  if (Depth != 0 && pick(4) != 0)
    return expand(Forms[pick(Forms.size())], Depth - 1);
  return pick(2) == 0 ? Inputs[pick(Inputs.size())]
                      : expand(Leaves[pick(Leaves.size())], 0);
}

std::string ProgramGenerator::condition(unsigned Depth) {
  static const std::vector<std::string> Tests{
      "flag", "($N == 0)", "($N != 0)", "($N > $D)", "($N < $N)", "($N == $N)"};
  static const std::vector<std::string> Forms{"($C && $C)", "($C || $C)",
                                              "!$C"};
  if (Depth != 0 && pick(3) == 0)
    return expand(Forms[pick(Forms.size())], Depth - 1);
  return expand(Tests[pick(Tests.size())], 0);
}

std::string ProgramGenerator::call(unsigned Helper) {
  return expand("helper" + to_string(Helper) + "($N, y, $C);\n", 1);
}

std::string ProgramGenerator::statement(unsigned Depth, bool InLoop) {
  static const std::vector<std::string> Simple{
      "$P = $N;\n",
      "$P += $N;\n",
      "++$P;\n",
      "box.set($N);\n",
      "*heap = p;\n",
      "at = $C ? &y : &p.first;\n",
      "if ($N == 0) return;\n",
      "if ($C && $C) throw 1;\n",
      "[&, x](unsigned v) { y = v + x; }($N);\n",
      "sink($S, $N);\n",
      "sink($S, $N);\n",
      "sink($S, $P);\n",
      "sink($S, $N + $N);\n"};
  static const std::vector<std::string> Compound{
      "if ($C) {\n$B}\n", "if ($C) {\n$B} else {\n$B}\n",
      "for (unsigned i = 0, end = $N % 4; i < end; ++i) {\n$L}\n",
      "switch ($N) {\ncase 0: {\n$B}\ncase 1: {\n$B} break;\ndefault: "
      "{\n$B}\n}\n"};
  static const std::vector<std::string> Inexact{
      "sink($S, $N * outside());\n",
      "sink($S, ($N + outside() - 1) / (outside() | 1));\n",
      "sink($S, outside() + $P);\n", "if (outside() > 3) $P = $N;\n",
      "{\nunsigned sum = $D;\nfor (unsigned i = 0; i < 200; ++i) sum += "
      "$N;\nsink($S, sum);\n}\n"};
  if (IsInexact && pick(5) == 0)
    return expand(Inexact[pick(Inexact.size())], 1);
  if (InLoop && pick(6) == 0)
    return expand(pick(2) == 0 ? "if ($C) break;\n" : "if ($C) continue;\n", 1);
  if (Callable != 0 && !InLoop && pick(12) == 0)
    return call(pick(Callable));
  if (Depth != 0 && !InLoop && pick(3) == 0)
    return expand(Compound[pick(Compound.size())], Depth - 1);
  return expand(Simple[pick(Simple.size())], 1);
}

std::string ProgramGenerator::block(unsigned Depth, bool InLoop,
                                    unsigned Length) {
  std::string Text;
  for (unsigned I = 0; I < Length; ++I)
    Text += statement(Depth, InLoop);
  return Text;
}

std::string ProgramGenerator::expand(const std::string &Pattern, unsigned Depth,
                                     bool InLoop) {
  std::string Text;
  for (size_t At = 0; At < Pattern.size(); ++At) {
    const char Kind = Pattern[At] == '$' ? Pattern[++At] : '\0';
    if (Kind == 'N')
      Text += number(Depth);
    else if (Kind == 'P')
      Text += place();
    else if (Kind == 'C')
      Text += condition(Depth);
    else if (Kind == 'B' || Kind == 'L')
      Text += block(Depth, InLoop || Kind == 'L', 1 + pick(3));
    else if (Kind == 'D' || Kind == 'S')
      Text += to_string(Kind == 'D' ? pick(4) : Sinks++);
    else
      Text += Pattern[At];
  }
  return Text;
}

} // namespace backend_tidy::tests
