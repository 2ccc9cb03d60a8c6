// Branches and calls. `.uni` is a promise that nothing here relies on.

#include "tool/fuzz/executor/Handlers.h"

using namespace llvm;

namespace nvptxopt::executor {

using Inst = const Instruction &;

static Handler decodeBranch(Decoder &D) {
  D.has("uni");
  D.label();
  return [](Interpreter &X, Inst I) { X.jump(I.Op[0]); };
}

static Handler decodeIndexedBranch(Decoder &D) {
  D.require("idx");
  D.has("uni");
  D.source(U32);
  D.I.Offset = D.labelList();
  return [](Interpreter &X, Inst I) {
    auto Index = static_cast<uint32_t>(X.R[I.Op[0]]);
    if (Index >= I.Offset)
      return X.trap("a branch past the end of its table");
    X.jump(I.Op[1 + Index]);
  };
}

static Handler decodeCall(Decoder &D) {
  D.has("uni");
  CallSite Site;
  D.places(Site.Results);
  D.source(U64);
  D.places(Site.Arguments);
  // The prototype or the list of targets.
  D.Tokens.take();
  D.I.Offset = D.Into.Calls.size();
  D.Into.Calls.push_back(std::move(Site));
  return [](Interpreter &X, Inst I) { X.call(X.R[I.Op[0]], I.Offset); };
}

static Handler decodeReturn(Decoder &D) {
  D.has("uni");
  return [](Interpreter &X, Inst) { X.leave(); };
}

static Handler decodeExit(Decoder &) {
  return [](Interpreter &X, Inst) { X.exit(); };
}

static Handler decodeTrap(Decoder &D) {
  return D.trap("the kernel ran '" + D.Name + "'");
}

static Handler decodeSleep(Decoder &D) {
  D.source(D.type());
  return [](Interpreter &X, Inst) { X.Gpu.yield(); };
}

ArrayRef<Opcode> controlOpcodes() {
  static constexpr Opcode Table[] = {
      {"bra", decodeBranch}, {"brx", decodeIndexedBranch}, {"call", decodeCall},
      {"ret", decodeReturn}, {"exit", decodeExit},         {"trap", decodeTrap},
      {"brkpt", decodeTrap}, {"nanosleep", decodeSleep}};
  return Table;
}

} // namespace nvptxopt::executor
