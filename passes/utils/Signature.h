#ifndef NVPTX_OPT_PASSES_UTILS_SIGNATURE_H
#define NVPTX_OPT_PASSES_UTILS_SIGNATURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class AttributeList;
class CallBase;
class Function;
class FunctionType;
class IRBuilderBase;
class Type;
class Use;
class Value;
} // namespace llvm

namespace nvptxopt {

/// The types that a function or a call is to have. Start from the present ones
/// and edit them.
struct Signature {
  explicit Signature(const llvm::FunctionType &Present);
  bool operator==(const Signature &) const = default;

  /// Void drops the result; what used it gets zero.
  llvm::Type *Result;
  /// One for each present parameter. Null drops it; what used it gets zero.
  llvm::SmallVector<llvm::Type *> Params;
};

/// Turns a value into the type `To`. It is asked in both directions, and only
/// where the types differ.
using Conversion = llvm::function_ref<llvm::Value *(
    llvm::IRBuilderBase &, llvm::Value *, llvm::Type *To)>;

/// Replaces `F` by a function with the new signature and the same name, place,
/// body, metadata, annotations and debug info, and those attributes that suit
/// the new types. Parameters are converted on entry and results on return.
/// `F` is deleted, so clear any analysis results for it first. Calls now name
/// the new function, but keep their old type until `changeCall`.
llvm::Function &changeSignature(llvm::Function &F, const Signature &New,
                                Conversion Convert);

/// Inserts, before `Call`, a call or invoke of the same callee with another
/// type and other arguments. The caller replaces and erases the old one.
llvm::CallBase *recreateCall(llvm::CallBase &Call, llvm::FunctionType *Type,
                             llvm::ArrayRef<llvm::Value *> Arguments,
                             llvm::AttributeList Attributes);

/// Replaces a direct or indirect call or invoke by one with the new signature.
llvm::CallBase &changeCall(llvm::CallBase &Call, const Signature &New,
                           Conversion Convert);

/// A musttail call must have the signature and the convention of its caller, so
/// it becomes an ordinary tail call when either changes. PTX has no tail calls.
void relaxMustTail(llvm::CallBase &Call);
void relaxMustTailCallsIn(llvm::Function &F);

bool isCalleeOfCall(const llvm::Use &U);

/// The calls that have `F` as their callee, whatever type they give it.
llvm::SmallVector<llvm::CallBase *> directCallsTo(llvm::Function &F);

} // namespace nvptxopt

#endif
