#include "tool/parallel/Joiner.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

using namespace llvm;

namespace nvptxopt {

bool mayDuplicate(const GlobalValue &Local) {
  assert(Local.hasLocalLinkage() && "a visible symbol has one address");
  if (const auto *F = dyn_cast<Function>(&Local))
    return !F->hasAddressTaken() && !F->hasFnAttribute(Attribute::NoInline);
  return cast<GlobalVariable>(Local).isConstant() &&
         Local.hasGlobalUnnamedAddr();
}

static bool areAlike(const GlobalObject &Kept, const GlobalObject &Copy) {
  if (!Kept.hasLocalLinkage() || Kept.getValueID() != Copy.getValueID() ||
      Kept.getType() != Copy.getType() ||
      Kept.getValueType() != Copy.getValueType() || !mayDuplicate(Kept) ||
      !mayDuplicate(Copy))
    return false;
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Kept))
    return Variable->getInitializer() == Copy.getOperand(0);
  GlobalNumberState Numbers;
  return FunctionComparator(cast<Function>(&Kept), cast<Function>(&Copy),
                            &Numbers)
             .compare() == 0;
}

static bool replaceIfAlike(GlobalObject &Kept, GlobalObject &Copy) {
  if (!areAlike(Kept, Copy))
    return false;
  // A piece may have raised the alignment of its copy, and relies on that.
  if (auto *Variable = dyn_cast<GlobalVariable>(&Kept)) {
    const DataLayout &Layout = Kept.getDataLayout();
    Variable->setAlignment(std::max(Kept.getPointerAlignment(Layout),
                                    Copy.getPointerAlignment(Layout)));
  }
  Copy.replaceAllUsesWith(&Kept);
  Copy.eraseFromParent();
  return true;
}

/// The optimiser marks an address as insignificant if nothing in its piece
/// compares or stores it. That holds for the module only if all pieces agree.
static void agreeOnAddress(GlobalValue &Known, GlobalValue &Copy) {
  auto Agreed = GlobalValue::getMinUnnamedAddr(Known.getUnnamedAddr(),
                                               Copy.getUnnamedAddr());
  Known.setUnnamedAddr(Agreed);
  Copy.setUnnamedAddr(Agreed);
}

void Joiner::add(std::unique_ptr<Module> Piece) {
  cantFail(Piece->materializeMetadata());
  for (NamedMDNode &List : make_early_inc_range(Piece->named_metadata()))
    if (List.getName() != "llvm.dbg.cu")
      List.eraseFromParent();

  Module &M = Mover.getModule();
  std::string Suffix = ".piece" + std::to_string(++PiecesAdded);
  std::vector<GlobalValue *> Missing;
  std::vector<std::string> Repeated;
  for (GlobalObject &Symbol : Piece->global_objects()) {
    GlobalValue *Known = M.getNamedValue(Symbol.getName());
    if (Known && !Known->hasLocalLinkage() && !Symbol.hasLocalLinkage())
      agreeOnAddress(*Known, Symbol);
    if (Symbol.hasLocalLinkage() && Known) {
      Repeated.push_back(Symbol.getName().str());
      Symbol.setName(Repeated.back() + Suffix);
    } else if (!Symbol.isDeclarationForLinker() && !Symbol.hasLocalLinkage() &&
               (!Known || Known->isDeclarationForLinker() ||
                Known->hasLocalLinkage())) {
      Missing.push_back(&Symbol);
    }
  }
  cantFail(Mover.move(std::move(Piece), Missing, nullptr,
                      /*IsPerformingImport=*/false));

  // Callers become alike once their callees and tables are one.
  constexpr unsigned MostRounds = 8;
  for (unsigned Round = 0; Round < MostRounds; ++Round)
    erase_if(Repeated, [&](const std::string &Name) {
      auto *Kept = dyn_cast_if_present<GlobalObject>(M.getNamedValue(Name));
      auto *Copy =
          dyn_cast_if_present<GlobalObject>(M.getNamedValue(Name + Suffix));
      return !Kept || !Copy || !Copy->hasLocalLinkage() ||
             replaceIfAlike(*Kept, *Copy);
    });
}

} // namespace nvptxopt
