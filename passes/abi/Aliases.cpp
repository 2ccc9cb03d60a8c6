// PTX's `.alias` gives a second name to a device function, neither name being
// weak, and cannot appear in an initialiser. The back end aborts on other
// aliases. Uses refer to the aliasee instead, and an exported name is kept by
// renaming the aliasee or, for a function, by copying it.

#include "passes/abi/Copies.h"
#include "passes/nvvm/Annotations.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptxopt {

/// Null if the alias points into the middle of its object.
static GlobalObject *wholeAliasee(GlobalAlias &Alias) {
  return dyn_cast<GlobalObject>(
      const_cast<Value *>(Alias.getAliasee()->stripPointerCastsAndAliases()));
}

/// `.alias` takes its visibility from the aliasee.
static bool ptxCanExpress(GlobalAlias &Alias, const GpuTarget &Target) {
  const auto *F = dyn_cast_or_null<Function>(wholeAliasee(Alias));
  return F && !F->hasKernelCallingConv() && F->hasExternalLinkage() &&
         Alias.hasExternalLinkage() && Target.supports(30, 63);
}

static bool isOnlyCalled(const GlobalAlias &Alias) {
  Alias.removeDeadConstantUsers();
  return all_of(Alias.uses(), isCalleeOfCall);
}

static void takeIdentity(GlobalObject &Object, GlobalAlias &Alias) {
  Object.takeName(&Alias);
  Object.setLinkage(Alias.getLinkage());
  Object.setVisibility(Alias.getVisibility());
  Object.setUnnamedAddr(Alias.getUnnamedAddr());
  Object.setDSOLocal(Alias.isDSOLocal());
}

/// If another module overrides a weak alias, that must not redirect the uses of
/// the aliasee's own name.
static bool canRename(const GlobalObject &Object, const GlobalAlias &Alias) {
  Object.removeDeadConstantUsers();
  return Object.hasLocalLinkage() &&
         (!Alias.isInterposable() || Object.hasOneUse());
}

/// Returns what the alias's uses should refer to.
static Constant *keepExportedName(GlobalAlias &Alias, Annotations &Known,
                                  PassContext &Context) {
  GlobalObject *Object = wholeAliasee(Alias);
  if (Object && canRename(*Object, Alias)) {
    Context.remark(*Object, describe(*Object) +
                                " takes the name of its alias " +
                                describe(Alias));
    takeIdentity(*Object, Alias);
    return Alias.getAliasee();
  }

  auto *F = dyn_cast_or_null<Function>(Object);
  if (!F) {
    Context.warning("PTX has no aliases of variables, so the name " +
                    describe(Alias) +
                    " is not exported; uses in this module are unaffected");
    return Alias.getAliasee();
  }
  Function *Copy = copyOf(*F, "it has the alias " + describe(Alias), Context);
  if (!Copy)
    return Alias.getAliasee();
  Context.remark(*F, "the alias " + describe(Alias) + " becomes a copy of " +
                         describe(*F));
  takeIdentity(*Copy, Alias);
  for (auto [From, To] : zip(F->args(), Copy->args()))
    if (Known.isHandle(From))
      Known.assign(To, Known.roleOf(From));
  return Alias.isInterposable()
             ? ConstantExpr::getPointerCast(Copy, Alias.getType())
             : Alias.getAliasee();
}

/// @llvm.used can list only whole objects.
static void unlistPartialAliases(Module &M) {
  auto IsPartial = [](Constant *Listed) {
    auto *Alias = dyn_cast<GlobalAlias>(Listed);
    return Alias && !wholeAliasee(*Alias);
  };
  if (any_of(make_pointer_range(M.aliases()), IsPartial))
    removeFromUsedLists(M, IsPartial);
}

bool resolveAliases(Module &M, PassContext &Context) {
  if (M.alias_empty())
    return false;
  unlistPartialAliases(M);
  Annotations &Known = Context.annotations();
  bool Changed = false;
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    bool Stays = ptxCanExpress(Alias, Context.target());
    if (Stays && isOnlyCalled(Alias))
      continue;
    Changed = true;
    if (Stays || Alias.isDiscardableIfUnused()) {
      Context.remark(Alias, "uses of the alias " + describe(Alias) +
                                " refer to its aliasee");
      Alias.replaceAllUsesWith(Alias.getAliasee());
    } else {
      Alias.replaceAllUsesWith(keepExportedName(Alias, Known, Context));
    }
    if (!Stays)
      Alias.eraseFromParent();
  }
  return Changed;
}

} // namespace nvptxopt
