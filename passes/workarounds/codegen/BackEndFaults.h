// The repairs that run between the back end's own IR passes, a source file
// each. They return whether they changed anything, and keep the control flow.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_BACKENDFAULTS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_BACKENDFAULTS_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

// Before separate-const-offset-from-gep.
bool guardWrappingIndices(llvm::Function &F, const PassOptions &Options);

// Before and after slsr.
bool hideWrappingStrides(llvm::Function &F, const PassOptions &Options);
bool showStridesAgain(llvm::Function &F, const PassOptions &Options);

// Before nary-reassociate.
bool spellEmptyElementsAsBytes(llvm::Function &F, const PassOptions &Options);

// Before load-store-vectorizer.
bool spellMixedStridesAsBytes(llvm::Function &F, const PassOptions &Options);
bool fenceAcquireLoads(llvm::Function &F, const PassOptions &Options);

// Before instruction selection.
bool keepOrderedLoadsCoherent(llvm::Function &F, const PassOptions &Options);
bool splitThreeByteFragments(llvm::Function &F, const PassOptions &Options);
bool passShortPointersAsIntegers(llvm::Function &F, const PassOptions &Options);
bool keepShiftGuards(llvm::Function &F, const PassOptions &Options);
bool forgetTopBitFlags(llvm::Function &F, const PassOptions &Options);
bool keepNanBits(llvm::Function &F, const PassOptions &Options);
bool keepSelectedZeros(llvm::Function &F, const PassOptions &Options);
bool splitFusablePairs(llvm::Function &F, const PassOptions &Options);

} // namespace nvptxopt

#endif
