#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_SCOPEDUPDATE_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_SCOPEDUPDATE_H

namespace llvm {
class AtomicRMWInst;
class Value;
} // namespace llvm

namespace nvptxopt {

struct GpuTarget;

/// Where the back end selects one `atom` instruction for an atomicrmw, it drops
/// the scope, which leaves the device's. These replace a monotonic update by a
/// form that keeps its scope, and return whether they did.
bool keepSystemScope(llvm::AtomicRMWInst &Update, const GpuTarget &Target);
/// The device's scope is correct here too, so only the simple forms change.
bool keepBlockScope(llvm::AtomicRMWInst &Update);

/// Only global memory can be reached from outside the device.
bool mayBeGlobal(const llvm::Value &Pointer);

} // namespace nvptxopt

#endif
