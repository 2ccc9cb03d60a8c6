// ptxas 13.0 miscompiles some right PTX. Each function here is one such bug: it
// gives other instructions for the same value, or an empty string where the bug
// cannot strike.

#include "passes/workarounds/ptxas/Respellings.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/ptxas/FunctionCode.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptxopt {

using ptx::Statement;

static bool isMinOrMax(const Statement *S) {
  return S->opcode() == "min" || S->opcode() == "max";
}

/// The constant that a `setp` compares with, or an empty string.
static StringRef comparedConstant(const Statement &S) {
  if (S.opcode() != "setp")
    return "";
  auto Operands = operandsOf(S);
  return !isRegister(Operands[2])   ? Operands[2]
         : !isRegister(Operands[1]) ? Operands[1]
                                    : "";
}

/// What the instruction negates, or an empty string.
static StringRef negatedBy(const Statement &S) {
  auto Operands = operandsOf(S);
  if (S.opcode() == "neg" ||
      (S.Name.starts_with("mul.lo.") && Operands[2] == "-1"))
    return Operands[1];
  // sub.cc also sets the carry.
  return S.Name.starts_with("sub.s") && Operands[1] == "0" ? Operands[2] : "";
}

/// For sm_90 and sm_100, max(max(-x, y), z) is fused into one instruction,
/// which lacks the negation.
static std::string negatedMinMax(const Statement &S, const FunctionCode &Code) {
  StringRef Negated = S.Name.ends_with(".s32") ? negatedBy(S) : "";
  auto MayBeFused = [&](const Statement *First) {
    return isMinOrMax(First) &&
           (!Code.IsKernel ||
            any_of(Code.readersOf(First->Operands[0]), isMinOrMax));
  };
  if (Negated.empty() || none_of(Code.readersOf(S.Operands[0]), MayBeFused))
    return "";
  return formatv("sub.s32 {0}, {1}, 1; not.b32 {0}, {0};", S.Operands[0],
                 Negated);
}

/// Where a branch has shown that x equals a constant, that constant also takes
/// the place of ~x.
static std::string notAfterEquality(const Statement &S,
                                    const FunctionCode &Code) {
  if (S.opcode() != "not" || S.Name == "not.pred")
    return "";
  auto TestsEquality = [](const Statement *Reader) {
    return (Reader->Name.starts_with("setp.eq.") ||
            Reader->Name.starts_with("setp.ne.")) &&
           !comparedConstant(*Reader).empty();
  };
  auto Operands = operandsOf(S);
  if (none_of(Code.sourcesOf(Operands[1]), [&](StringRef Source) {
        return any_of(Code.readersOf(Source), TestsEquality);
      }))
    return "";
  return formatv("sub.s{0} {1}, -1, {2};", widthOf(S), Operands[0],
                 Operands[1]);
}

/// Each addition of a mul.hi is fused with it, and a row of three is then cut
/// to two. Unrolling makes such a row from one addition in a loop.
static std::string repeatedMulHi(const Statement &S, const FunctionCode &Code) {
  if (S.Name != "mul.hi.s32" && S.Name != "mul.hi.u32")
    return "";
  unsigned Additions = 0;
  for (const Statement *Reader : Code.readersOf(S.Operands[0]))
    if (is_contained({"add", "sub"}, Reader->opcode()))
      Additions += Code.isSameBlock(S, *Reader) ? 1 : 3;
  if (Additions < 3)
    return "";
  auto Operands = operandsOf(S);
  return formatv("{{ .reg .b64 %both; mul.wide{0} %both, {2}, {3}; mov.b64 "
                 "{{_, {1}}, %both; }",
                 S.Name.take_back(4), Operands[0], Operands[1], Operands[2]);
}

/// Does a 16-bit instruction in 32 bits.
static std::string widened(const Statement &S, StringRef Opcode,
                           StringRef Operand, const Twine &Rest = "") {
  char Sign = S.Name.ends_with(".u16") ? 'u' : 's';
  return formatv("{{ .reg .b32 %wide; cvt.{0}32.{0}16 %wide, {1}; {2}.{0}32 "
                 "%wide, %wide{3}; "
                 "cvt.u16.u32 {4}, %wide; }",
                 Sign, Operand, Opcode, Rest, S.Operands[0]);
}

/// The sign extension of such a result is moved to its operand.
static std::string shortNegation(const Statement &S, const FunctionCode &) {
  if (S.Name == "abs.s16")
    return widened(S, "abs", operandsOf(S)[1]);
  StringRef Negated = S.Name.ends_with(".s16") ? negatedBy(S) : "";
  return isRegister(Negated) ? widened(S, "neg", Negated) : "";
}

/// A comparison of the result with the same constant reuses a predicate that
/// the packed instruction writes twice.
static std::string shortMinMax(const Statement &S, const FunctionCode &) {
  if (!isMinOrMax(&S) ||
      (!S.Name.ends_with(".s16") && !S.Name.ends_with(".u16")))
    return "";
  auto Operands = operandsOf(S);
  int64_t Constant = 0;
  if (!isRegister(Operands[1]) || Operands[2].getAsInteger(0, Constant))
    return "";
  // The printer spells every constant as a signed number.
  if (S.Name.ends_with(".u16"))
    Constant = static_cast<uint16_t>(Constant);
  return widened(S, S.opcode(), Operands[1], ", " + Twine(Constant));
}

/// The test of an absolute value's sign, by which programs find the least
/// integer, is folded to false.
static std::string absNeverNegative(const Statement &S,
                                    const FunctionCode &Code) {
  if (S.Name != "abs.s32" && S.Name != "abs.s64")
    return "";
  unsigned Width = widthOf(S);
  auto TestsSign = [&](const Statement *Reader) {
    int64_t Bound = 0;
    return !comparedConstant(*Reader).getAsInteger(0, Bound) &&
           Reader->findModifier(".eq").empty() &&
           Reader->findModifier(".ne").empty() &&
           is_contained<int64_t>({0, -1, minIntN(Width), maxIntN(Width)},
                                 Bound);
  };
  if (none_of(Code.readersOf(S.Operands[0]), TestsSign))
    return "";
  return formatv("{{ .reg .b{0} %sign; shr.s{0} %sign, {2}, {3}; xor.b{0} {1}, "
                 "{2}, %sign; "
                 "sub.s{0} {1}, {1}, %sign; }",
                 Width, S.Operands[0], operandsOf(S)[1], Width - 1);
}

/// When the result is masked, a selector that asks for a sign counts as one of
/// the second source, and the first may be dropped. So each gets a prmt.
static std::string prmtSignBytes(const Statement &S, const FunctionCode &) {
  if (S.Name != "prmt.b32")
    return "";
  auto Operands = operandsOf(S);
  int64_t Selectors = 0;
  if (Operands[2] == "0" || Operands[3].rtrim('U').getAsInteger(0, Selectors) ||
      !(Selectors & 0x8888))
    return "";
  // The selector 4 picks a byte of the second source, which is zero.
  unsigned FromFirst = 0, FromSecond = 0;
  for (unsigned Shift : {0, 4, 8, 12}) {
    unsigned Selector = Selectors >> Shift & 15;
    FromFirst |= (Selector & 4 ? 4 : Selector) << Shift;
    FromSecond |= (Selector & 4 ? Selector ^ 4 : 4) << Shift;
  }
  return formatv("{{ .reg .b32 %part; prmt.b32 %part, {1}, 0, {3}; prmt.b32 "
                 "{0}, {2}, 0, {4}; "
                 "or.b32 {0}, {0}, %part; }",
                 Operands[0], Operands[1], Operands[2], FromFirst, FromSecond);
}

/// If an address is a pointer plus such an index, a constant term of the index
/// moves into the access, and the rest no longer wraps at 16 bits.
static std::string shortIndexWrap(const Statement &S, const FunctionCode &) {
  if (S.Name != "cvt.u64.u16" && S.Name != "cvt.u64.u8")
    return "";
  auto Operands = operandsOf(S);
  return formatv("{{ .reg .b32 %word; cvt.u32{0} %word, {2}; cvt.u64.u32 {1}, "
                 "%word; }",
                 S.Name.substr(S.Name.rfind('.')), Operands[0], Operands[1]);
}

/// In a loop, the high word of a product is taken for the product itself, and a
/// further factor is multiplied into one of its factors.
static std::string highWordOfProduct(const Statement &S, const FunctionCode &) {
  auto Operands = operandsOf(S);
  if (S.Name != "mov.b64" || Operands.size() != 3 ||
      !Operands[0].consume_front("{") || !Operands[1].consume_back("}") ||
      Operands[1] == "_")
    return "";
  std::string Low =
      Operands[0] == "_"
          ? ""
          : formatv("cvt.u32.u64 {0}, {1}; ", Operands[0], Operands[2]).str();
  return formatv("{{ .reg .b64 %high; {0}shr.u64 %high, {2}, 32; cvt.u32.u64 "
                 "{1}, %high; }",
                 Low, Operands[1], Operands[2]);
}

namespace {

struct Respelling {
  StringRef Id;
  std::string (*For)(const Statement &, const FunctionCode &);
  /// A function with none of these is not even read.
  std::vector<StringRef> Signs;
};

} // namespace

void respellForPtxas(const ptx::Module &M, const PassOptions &Options,
                     ptx::Edits &Changes) {
  static const Respelling All[] = {
      {"negated-min-max",
       negatedMinMax,
       {"\tmin.s32", "\tmax.s32", "\tmin.u32", "\tmax.u32"}},
      {"not-after-equality", notAfterEquality, {"\tnot.b"}},
      {"repeated-mul-hi", repeatedMulHi, {"\tmul.hi."}},
      {"short-negation",
       shortNegation,
       {"\tneg.s16", "\tabs.s16", "\tsub.s16", "\tmul.lo.s16"}},
      {"short-min-max",
       shortMinMax,
       {"\tmin.s16", "\tmax.s16", "\tmin.u16", "\tmax.u16"}},
      {"abs-never-negative", absNeverNegative, {"\tabs.s"}},
      {"prmt-sign-bytes", prmtSignBytes, {"\tprmt.b32"}},
      {"high-word-of-product",
       highWordOfProduct,
       {"\tmov.b64 \t{", " mov.b64 {"}},
      {"short-index-wrap", shortIndexWrap, {"\tcvt.u64.u16", "\tcvt.u64.u8"}}};
  for (const ptx::Function &F : M.Functions) {
    SmallVector<const Respelling *> Needed;
    for (const Respelling &Each : All)
      if (F.Body && isWorkaroundOn(Options, Each.Id) &&
          any_of(Each.Signs,
                 [&](StringRef Sign) { return F.Body->contains(Sign); }))
        Needed.push_back(&Each);
    if (Needed.empty())
      continue;
    FunctionCode Code(M, F);
    for (const Statement &S : Code.statements())
      for (const Respelling *Each : Needed)
        if (std::string Text = S.Guard.empty() ? Each->For(S, Code) : "";
            !Text.empty()) {
          replaceInstruction(S, Text, Changes);
          break;
        }
  }
}

} // namespace nvptxopt
