// PTX's `.alias` gives a second name to a device function, neither name being
// weak, and cannot appear in an initialiser. The back end aborts on other
// aliases. Uses refer to the aliasee instead, and an exported name is kept by
// renaming the aliasee or by copying it.
//
// A copy has an address of its own. That is right if no code can see it, or if
// the alias is unnamed_addr. Otherwise the alias stays in IR output, and is an
// error in PTX that is linked later.

#include "passes/abi/Copies.h"
#include "passes/nvvm/Annotations.h"
#include "passes/support/PassContext.h"
#include "passes/utils/AliasChains.h"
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

namespace {

class Resolver {
public:
  explicit Resolver(PassContext &Context)
      : Context(Context),
        IsWholeProgram(Context.options().Link.RequireDefinitions) {}

  bool resolve(GlobalAlias &Alias);

private:
  bool mayPart(const GlobalAlias &Alias) const;
  bool isNameNeeded(const GlobalAlias &Alias) const;
  bool canRename(const GlobalObject &Object, const GlobalAlias &Alias) const;
  GlobalObject *copyUnderName(GlobalObject &Object, GlobalAlias &Alias);
  Constant *keepName(GlobalAlias &Alias);
  void reportLostName(const GlobalAlias &Alias) const;

  PassContext &Context;
  /// No later link can override a symbol, or refer to one.
  bool IsWholeProgram;
};

} // namespace

/// Whether a later link may override one of the two names and not the other.
bool Resolver::mayPart(const GlobalAlias &Alias) const {
  const GlobalObject *Object = Alias.getAliaseeObject();
  return !IsWholeProgram &&
         (Alias.isInterposable() || (Object && Object->isInterposable()));
}

bool Resolver::isNameNeeded(const GlobalAlias &Alias) const {
  if (!Alias.isDiscardableIfUnused())
    return true;
  if (IsWholeProgram || Alias.use_empty())
    return false;
  // Each module has its own linkonce alias, and all must mean one address.
  const GlobalObject *Object = Alias.getAliaseeObject();
  return mayPart(Alias) ||
         (!Alias.hasLocalLinkage() && !Alias.hasGlobalUnnamedAddr() && Object &&
          Object->hasLocalLinkage());
}

/// If another module overrides a weak alias, that must not redirect the uses of
/// the aliasee's own name. A weak function is not inlined either, so for one a
/// copy is better even then.
bool Resolver::canRename(const GlobalObject &Object,
                         const GlobalAlias &Alias) const {
  if (!Object.hasLocalLinkage())
    return false;
  Object.removeDeadConstantUsers();
  return !Alias.isInterposable() || Object.hasOneUse() ||
         (IsWholeProgram && isa<GlobalVariable>(Object));
}

/// Returns null if a copy would not behave as the original does.
GlobalObject *Resolver::copyUnderName(GlobalObject &Object,
                                      GlobalAlias &Alias) {
  GlobalObject *Copy = nullptr;
  if (auto *F = dyn_cast<Function>(&Object)) {
    Function *Twin = copyOf(*F, "it has the alias " + describe(Alias), Context);
    if (!Twin)
      return nullptr;
    Annotations &Known = Context.annotations();
    for (auto [From, To] : zip(F->args(), Twin->args()))
      if (Known.isHandle(From))
        Known.assign(To, Known.roleOf(From));
    Copy = Twin;
  } else if (auto *Table = dyn_cast<GlobalVariable>(&Object);
             Table && Table->isConstant() &&
             Table->hasDefinitiveInitializer()) {
    auto *Twin = new GlobalVariable(
        *Table->getParent(), Table->getValueType(), /*isConstant=*/true,
        Table->getLinkage(), Table->getInitializer(), "", nullptr,
        Table->getThreadLocalMode(), Table->getAddressSpace());
    Twin->copyAttributesFrom(Table);
    Copy = Twin;
  } else {
    return nullptr;
  }
  Context.remark(Object, "the alias " + describe(Alias) +
                             " becomes a copy of " + describe(Object));
  takeIdentity(*Copy, Alias);
  return Copy;
}

void Resolver::reportLostName(const GlobalAlias &Alias) const {
  if (!IsWholeProgram)
    Context.error("PTX cannot give the alias " + describe(Alias) +
                  " the address of its aliasee in a later link: it has aliases "
                  "only of external device functions, from version 6.3, and "
                  "none that is weak; use the aliasee's name, link the modules "
                  "as IR, or mark an alias of a function or constant "
                  "unnamed_addr");
  else if (!Alias.getValueType()->isFunctionTy())
    Context.warning("PTX has no aliases of variables, so the name " +
                    describe(Alias) +
                    " is not exported; uses in this module are unaffected");
}

/// Returns what the alias's uses should refer to, or null if the alias stays.
Constant *Resolver::keepName(GlobalAlias &Alias) {
  GlobalObject *Object = wholeAliasee(Alias);
  if (Object && canRename(*Object, Alias)) {
    Context.remark(*Object, describe(*Object) +
                                " takes the name of its alias " +
                                describe(Alias));
    takeIdentity(*Object, Alias);
    return Alias.getAliasee();
  }
  // The host can see a variable's address, but not a function's.
  bool MayCopy = Alias.hasGlobalUnnamedAddr() ||
                 (IsWholeProgram && isa_and_present<Function>(Object));
  bool MayPart = mayPart(Alias);
  if (GlobalObject *Copy =
          Object && MayCopy ? copyUnderName(*Object, Alias) : nullptr)
    return MayPart ? ConstantExpr::getPointerCast(Copy, Alias.getType())
                   : Alias.getAliasee();
  if (!Context.options().WritesPtx)
    return nullptr;
  reportLostName(Alias);
  return Alias.getAliasee();
}

bool Resolver::resolve(GlobalAlias &Alias) {
  bool IsExpressible = ptxCanExpress(Alias, Context.target());
  if (IsExpressible && isOnlyCalled(Alias))
    return false;
  Alias.removeDeadConstantUsers();
  Constant *Replacement = IsExpressible         ? nullptr
                          : isNameNeeded(Alias) ? keepName(Alias)
                                                : Alias.getAliasee();
  if (!Replacement && (Alias.use_empty() || mayPart(Alias)))
    return false;
  if (Alias.hasName())
    Context.remark(Alias, "uses of the alias " + describe(Alias) +
                              " refer to its aliasee");
  Alias.replaceAllUsesWith(Replacement ? Replacement : Alias.getAliasee());
  if (Replacement)
    Alias.eraseFromParent();
  return true;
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
  bool Changed = shortenAliasChains(M);
  unlistPartialAliases(M);
  Resolver Aliases(Context);
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    Changed |= Aliases.resolve(Alias);
  return Changed;
}

} // namespace nvptxopt
