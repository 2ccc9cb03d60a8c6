#ifndef NVPTX_OPT_TOOL_PARALLEL_SPLITOPTIONS_H
#define NVPTX_OPT_TOOL_PARALLEL_SPLITOPTIONS_H

namespace nvptxopt {

struct SplitOptions {
  /// The number of threads; 0 means one for each core.
  unsigned Jobs = 0;
  /// The least work, in instructions, that is worth a piece; 0 means the tuned
  /// default.
  unsigned PieceCost = 0;
  /// Whatever prints or times passes shares its state between all pieces, so
  /// they must then run one after another.
  bool TakeTurns = false;
};

} // namespace nvptxopt

#endif
